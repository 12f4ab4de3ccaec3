"""Every warning about a configuration. It needs no Django, so that `remit config check` starts quickly."""

from remit.policy import lints as policy_lints
from remit.policy.compiled import Policy
from remit.policy.problems import Problem


def warnings(policy: Policy) -> list[Problem]:
    from remit.capabilities.lints import lint

    return [*policy_lints.warnings(policy), *lint(policy)]
