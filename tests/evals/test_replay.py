import random
from unittest.mock import patch

import pytest
import yaml

from apps.evals import replay
from apps.runs.models import Session

ORIGINS = ["https://a.test", "https://b.test", "https://x.b.test", "https://c.test", "https://d.test"]
SYSTEMS, CONTROLLERS, ROLES, PATHS = "pqrs", ["one", "two", "three", "four"], ["rep", "boss"], ["", "/x", "/y"]


def some(chance, values):
    return [value for value in values if chance.random() < 0.6]


def system(chance):
    rule = {"url": chance.choice([*ORIGINS, "https://*.b.test"]) + chance.choice(PATHS)}
    if chance.random() < 0.3:
        rule["only"] = some(chance, CONTROLLERS)
    writes = chance.choice(["allow", "ask", "deny"])
    return {
        "roles": some(chance, ROLES),
        "url_rules": [rule],
        "controllers": some(chance, CONTROLLERS),
        "other_writes": writes,
    }


def controller(chance):
    claim = {"method": "POST", "path": chance.choice(PATHS[1:]), "origin": chance.choice([None, None, *ORIGINS])}
    limits = {"allowed_roles": some(chance, ROLES), "danger_level": chance.choice(["low", "high"])}
    return {"allowed_business_systems": [chance.choice(SYSTEMS)], "requests": [claim], **limits}


@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_what_a_change_cannot_reach_loses_no_flip(publish, seed):
    chance, found, skipped = random.Random(seed), 0, 0
    session = Session.objects.create(person="ada", task="Anything")
    for number, role in enumerate(ROLES):
        exchange = session.exchanges.create(number=number, task="Anything", roles=[role])
        for _step in range(150):
            made = {"kind": chance.choice(["call", "request"]), "url": chance.choice(ORIGINS) + chance.choice(PATHS)}
            made |= {
                "system": chance.choice(SYSTEMS),
                "action": chance.choice(CONTROLLERS),
                "input": {"method": "POST"},
            }
            session.steps.create(exchange=exchange, **made)
    makers = {"business_systems": (SYSTEMS, system), "controllers": (CONTROLLERS, controller)}
    data = {section: {key: make(chance) for key in keys} for section, (keys, make) in makers.items()}
    old = publish(yaml.dump(data))
    for _change in range(25):
        section, (keys, make) = chance.choice(list(makers.items()))
        data[section][chance.choice(keys)] = make(chance)
        new = publish(yaml.dump(data))
        with patch.object(replay, "Recorded", wraps=replay.Recorded) as judged:
            quick = replay.flipped_calls(old, new)
        assert quick == replay.flipped_calls(old, new)  # now from memory
        replay._judge.cache_clear()
        with patch.object(replay._Judge, "may_differ", return_value=True):
            assert quick == replay.flipped_calls(old, new)
        found, skipped, old = found + len(quick.flips), skipped + quick.examined - judged.call_count, new
    assert min(found, skipped) > 0
