"""Every warning about a configuration. It needs no Django, so that `remit config check` starts quickly."""

from remit.capabilities.lints import breaking_changes, lint
from remit.capabilities.plugins import installed
from remit.policy import lints as policy_lints
from remit.policy.compiled import Policy
from remit.policy.problems import Problem
from remit.policy.schema import Config, Controller, Offer, Suite


def warnings(policy: Policy) -> list[Problem]:
    return [*policy_lints.warnings(policy), *lint(policy)]


def about(policy: Policy, section: str, key: str, live: Config) -> list[Problem]:
    """The warnings about one part. Only its neighbours are compared with it, so that saving stays quick."""
    suite, _, case = key.partition("/")
    cases = [each.key for each in policy.config.suites.get(suite, Suite()).cases]
    if not (case in cases if section == "cases" else key in getattr(policy.config, section)):
        return []  # it was deleted a moment ago
    if section in ("business_systems", "controllers", "workflows"):
        near = _neighbourhood(policy, section, key)
        found = [*warnings(Policy(near, installed)), *breaking_changes(live, near)]
    else:
        found = policy_lints.warnings(policy)
    place = ("suites", suite, "cases", cases.index(case)) if section == "cases" else (section, key)
    return [problem for problem in found if problem.path[: len(place)] == place]


def _neighbourhood(policy: Policy, section: str, key: str) -> Config:
    config = policy.config
    part = getattr(config, section)[key]
    workflows = {key: part} if section == "workflows" else {}
    wanted = {step.call for workflow in workflows.values() for step in workflow.calls()}
    if isinstance(part, Offer):
        wanted.update(name for system in part.allowed_business_systems for name in policy.controllers_naming(system))
        wanted.add(key)
    else:
        wanted.update(part.controllers)
    controllers: dict[str, Controller] = {}
    while wanted := (wanted & config.controllers.keys()) - controllers.keys():
        controllers |= {name: config.controllers[name] for name in wanted}
        wanted = {needed for name in wanted for needed in config.controllers[name].depends_on}
    systems = {
        name: system if system is part and name == key else system.model_copy(update={"controllers": []})
        for name, system in policy.systems.items()
    }
    # A confusable pair is reported at the later of the two, so the part itself goes last.
    ordered = dict(sorted(controllers.items(), key=lambda item: (item[0] == key, item[0])))
    return config.model_copy(
        update={"business_systems": systems, "controllers": ordered, "workflows": workflows, "suites": {}}
    )
