"""Every warning about a configuration. It needs no Django, so that `remit config check` starts quickly."""

from collections.abc import Set

from remit.capabilities.lints import breaking_changes, lint
from remit.capabilities.plugins import installed
from remit.policy import lints as policy_lints
from remit.policy.compiled import Policy
from remit.policy.problems import Problem
from remit.policy.schema import Config, Controller, Offer, Suite, System

Name = tuple[str, str]  # section, key


def warnings(policy: Policy) -> list[Problem]:
    return [*policy_lints.warnings(policy), *lint(policy)]


def about(policy: Policy, section: str, key: str, live: Config) -> list[Problem]:
    """The warnings about one part."""
    suite, _, case = key.partition("/")
    cases = [each.key for each in policy.config.suites.get(suite, Suite()).cases]
    if not (case in cases if section == "cases" else key in getattr(policy.config, section)):
        return []  # it was deleted a moment ago
    place = ("suites", suite, "cases", cases.index(case)) if section == "cases" else (section, key)
    found = about_all(policy, {("suites", suite) if section == "cases" else (section, key)}, live)
    return [problem for problem in found if problem.path[: len(place)] == place]


def about_all(policy: Policy, names: Set[Name], live: Config) -> list[Problem]:
    """Only the parts' neighbours are compared with them, so that saving and reviewing stay quick."""
    near = _neighbourhood(policy, names)
    found = [*warnings(Policy(near, installed)), *breaking_changes(live, near), *policy_lints.of_cases(policy)]
    return [problem for problem in found if problem.path[:2] in names]


def _neighbourhood(policy: Policy, names: Set[Name]) -> Config:
    config = policy.config
    workflows = {key: config.workflows[key] for section, key in sorted(names) if section == "workflows"}
    wanted = {str(step.call) for workflow in workflows.values() for step in workflow.calls()}
    around: set[str] = set()
    for section, key in names:
        if isinstance(part := getattr(config, section)[key], Offer):
            around.update(part.allowed_business_systems)
            wanted.add(key)
        elif isinstance(part, System):
            wanted.update(part.controllers)
    wanted.update(name for system in around for name in policy.controllers_naming(system))
    controllers: dict[str, Controller] = {}
    while wanted := (wanted & config.controllers.keys()) - controllers.keys():
        controllers |= {name: config.controllers[name] for name in wanted}
        wanted = {needed for name in wanted for needed in config.controllers[name].depends_on}
    systems = {
        name: system if ("business_systems", name) in names else system.model_copy(update={"controllers": []})
        for name, system in policy.systems.items()
    }
    # A confusable pair is reported at the later of the two, so the parts themselves go last.
    ordered = dict(sorted(controllers.items(), key=lambda item: (("controllers", item[0]) in names, item[0])))
    return config.model_copy(
        update={"business_systems": systems, "controllers": ordered, "workflows": workflows, "suites": {}}
    )
