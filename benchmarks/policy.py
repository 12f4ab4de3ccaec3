"""Route, assemble and gate one call, beside Cedar on the same grants: `python -m benchmarks.policy`."""

import json
import random
import statistics
import time

import cedarpy

from remit.policy.compiled import Policy
from remit.policy.gate import check_call
from remit.policy.validation import validate

ROUNDS, CALLS = 15, 500


def grants(count):
    """Ten controllers to a system. Every third is for its leads alone."""
    return [(f"s{n // 10}", f"c{n}", [f"lead{n // 10}"] if n % 3 == 0 else None) for n in range(count)]


def questions(count):
    chance = random.Random(1)
    for number in range(CALLS):
        system, key, _roles = chance.choice(grants(count))
        role = chance.choice(["staff", "lead"]) + system[1:]
        page = chance.choice([system, system, system, "s0"])
        yield f"https://{page}.example.com/orders/{number}?tab=2", page, role, key


def remit(count):
    data = {"business_systems": {}, "controllers": {}}
    for system, key, roles in grants(count):
        empty = {"roles": [f"staff{system[1:]}", f"lead{system[1:]}"], "controllers": []}
        spec = data["business_systems"].setdefault(
            system, empty | {"url_rules": [{"url": f"https://{system}.example.com"}]}
        )
        spec["controllers"].append(key)
        data["controllers"][key] = {"allowed_business_systems": [system], "allowed_roles": roles}
    policy = Policy(validate(data))
    return lambda url, system, role, key: check_call(policy.assembly_at(url, frozenset([role])), key).allowed


def cedar(count):
    """Its policies and entities are parsed once, and it is told the system, which Remit has to work out."""
    rules = []
    for system, key, roles in grants(count):
        names = ", ".join(f'Role::"{role}"' for role in roles or (f"staff{system[1:]}", f"lead{system[1:]}"))
        rules.append(
            f'permit(principal, action == Action::"{key}", resource == System::"{system}")'
            f" when {{ principal in [{names}] }};"
        )
    policies, entities = cedarpy.PolicySet.from_str("\n".join(rules)), cedarpy.Entities.from_json_str(json.dumps([]))

    def decide(url, system, role, key):
        request = {"principal": f'Role::"{role}"', "action": f'Action::"{key}"', "resource": f'System::"{system}"'}
        return cedarpy.is_authorized(request, policies, entities).allowed

    return decide


def main():
    small, large = list(questions(100)), list(questions(10_000))
    contenders = {
        "Remit, 100 controllers": (remit(100), small),
        "cedarpy, 100 controllers": (cedar(100), small),
        "Remit, 10,000 controllers": (remit(10_000), large),
    }
    times, answers = {name: [] for name in contenders}, {}
    for _round in range(ROUNDS):
        for name, (decide, asked) in contenders.items():
            began = time.perf_counter()
            answers[name] = [decide(*question) for question in asked]
            times[name].append((time.perf_counter() - began) / CALLS * 1e6)
    assert answers["Remit, 100 controllers"] == answers["cedarpy, 100 controllers"]
    assert all(set(found) == {True, False} for found in answers.values())
    for name, (first, *rest) in times.items():
        spread = f"({min(rest):.1f} to {max(rest):.1f})"
        print(f"{name:28}{statistics.median(rest):7.1f} µs {spread:18} first round {first:.1f} µs")


if __name__ == "__main__":
    main()
