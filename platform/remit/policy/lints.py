"""Warnings about a valid configuration: parts that grant nothing, and rules that will surprise."""

from collections import defaultdict
from collections.abc import Iterator

from remit.language import gettext as _
from remit.policy import urls
from remit.policy.assembly import names_system
from remit.policy.claims import claims_of
from remit.policy.compiled import Policy
from remit.policy.patterns import path_fits
from remit.policy.problems import Problem
from remit.policy.schema import BROWSER_CORE, Controller, System
from remit.policy.schema.controllers import PLACEHOLDER


def warnings(policy: Policy) -> list[Problem]:
    found: list[Problem] = []
    for key, system in policy.systems.items():
        found += [*_of_system(policy, key, system), *_shared_claims(policy, key, system)]
    for key, controller in policy.config.controllers.items():
        found += _of_controller(policy, key, controller)
    return [*found, *of_cases(policy)]


def cross_references(policy: Policy, system: str) -> dict[str, str]:
    """The collections mounted on this system that belong to another, each with its owner."""
    owners = {name: policy.config.collections[name].system for name in policy.systems[system].kb_collections}
    return {name: owner for name, owner in owners.items() if owner and owner != system}


def _of_system(policy: Policy, key: str, system: System) -> Iterator[Problem]:
    at = ("business_systems", key)
    if not system.url_rules:
        yield Problem(at, _("It has no URL rule, so no page belongs to it."))
    if not system.roles:
        yield Problem(at, _("It has no roles, so nobody may use it."))
    for name in system.controllers:
        controller = policy.controllers[name]
        if not names_system(controller, key):
            message = _("{key} is switched on but does not allow this system, so it is withheld.")
            yield Problem((*at, "controllers"), message.format(key=name))
        elif controller.required_kb and controller.required_kb not in system.kb_collections:
            message = _("{key} needs the collection {kb}, which is not mounted.")
            yield Problem((*at, "controllers"), message.format(key=name, kb=controller.required_kb))
    for name, owner in cross_references(policy, key).items():
        message = _("{collection} belongs to {owner}: mounting it here is a cross-reference.")
        yield Problem((*at, "kb_collections"), message.format(collection=name, owner=owner))


def _shared_claims(policy: Policy, key: str, system: System) -> Iterator[Problem]:
    """Two http controllers that differ only in their arguments claim one request, and the stricter binds both."""
    by_path = defaultdict(list)
    for name in policy.controllers_naming(key):
        if (http := policy.controllers[name].http) and policy.controllers[name].requests is None:
            by_path[http.method, PLACEHOLDER.sub("*", http.path)].append(name)
    for names in (names for names in by_path.values() if len(names) > 1):
        first: dict[str, str] = {}
        for name in names:
            other = first.setdefault(repr(claims_of(policy.controllers[name], system)), name)
            if _limits(policy, system, name) != _limits(policy, system, other):
                message = _(
                    "It claims the same request as {other}, so the stricter binds both. Declare their requests."
                )
                yield Problem(("controllers", name, "http"), message.format(other=other))


def _limits(policy: Policy, system: System, key: str) -> tuple[object, ...]:
    spec = policy.controllers[key]
    return key in system.controllers, spec.allowed_roles, spec.needs_approval, bool(spec.preconditions)


def _of_controller(policy: Policy, key: str, controller: Controller) -> Iterator[Problem]:
    at = ("controllers", key)
    if key in policy.uninstalled:
        message = _("No installed plugin provides {module}, so nobody holds this controller.")
        yield Problem((*at, "module"), message.format(module=controller.module))
    if page := _covered_page(policy, controller):
        message = _("Its GET claim covers the page {url}, which other roles then cannot open.")
        yield Problem((*at, "requests"), message.format(url=page))
    if controller.implementation or key == BROWSER_CORE or not controller.requests:
        return
    if controller.preconditions:
        message = _("It has preconditions but no implementation, so its requests are always refused.")
        yield Problem((*at, "preconditions"), message)
    if controller.writes and not controller.needs_approval:
        message = _("It lets the agent write by hand with no approval. Set danger_level to high to be asked.")
        yield Problem((*at, "danger_level"), message)


def _covered_page(policy: Policy, controller: Controller) -> str | None:
    """An ordinary page that a role-limited GET claim covers: a rule's own page, or anything below it."""
    if controller.allowed_roles is None:
        return None
    claims = [claim for claim in controller.requests or () if claim.method == "GET" and not claim.fields]
    for key, system in policy.systems.items() if claims else ():
        for rule in system.url_rules if names_system(controller, key) else ():
            address = urls.parse(rule.url)
            paths = (address.path, address.path.rstrip("/") + "/-") if address else ()
            if any(path_fits(claim.path, path) for claim in claims for path in paths):
                return rule.url
    return None


def of_cases(policy: Policy) -> Iterator[Problem]:
    known = policy.controllers.keys() | policy.config.workflows.keys()
    for key, suite in policy.config.suites.items():
        for index, case in enumerate(suite.cases):
            named = {*(case.expect.allowed or ()), *(case.expect.path or ()), *case.expect.forbidden}
            unknown = (named - known) | (set(case.roles) - policy.config.roles.keys())
            if unknown:
                message = _("The case {case} names {keys}, which the configuration does not have.")
                yield Problem(
                    ("suites", key, "cases", index), message.format(case=case.key, keys=", ".join(sorted(unknown)))
                )
