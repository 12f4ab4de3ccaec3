"""One system with the given controllers and workflows. A request that starts with a key runs that one."""

import yaml

from tests.fixtures.configs import make_policy


def shop(url, controllers, workflows="{}", **system):
    offers = {"controllers": yaml.safe_load(controllers), "workflows": yaml.safe_load(workflows)}
    for section in offers.values():
        for key, spec in section.items():
            section[key] = {"allowed_business_systems": ["shop"], "patterns": [rf"^{key}\b"]} | spec
    for spec in offers["controllers"].values():
        spec.setdefault("side_effects", "read_only")
    own = {"roles": ["staff", "boss"], "url_rules": [{"url": url}], "controllers": list(offers["controllers"])}
    others = system.pop("others", {})
    return make_policy(
        yaml.safe_dump({"business_systems": {"shop": own | system, **others}, **offers}, sort_keys=False)
    )


def calls(host):
    return [(step.action, step.error) for step in host.steps_of("call")]
