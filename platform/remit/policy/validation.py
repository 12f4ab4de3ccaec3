"""Turns plain data into a configuration, or says everything that is wrong with it."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from remit.language import gettext as _
from remit.policy.problems import InvalidConfig, Problem
from remit.policy.references import references
from remit.policy.schema import BROWSER_CORE, SECTIONS, Config, Offer, Spec

__all__ = ["InvalidConfig", "Problem", "problems_of", "validate"]

MAX_DEPENDENCY_DEPTH = 50
_CREATED_ON_MENTION = ("roles", "collections")


def validate(data: Any) -> Config:
    """A part may be given as an already validated Spec, which is then not checked again by itself."""
    try:
        config = Config.model_validate(data)
    except ValidationError as error:
        raise InvalidConfig(problems_of(error)) from None
    config, dangling = _resolve(config)
    if problems := [*dangling, *_clashes(config), *_cycles(config)]:
        raise InvalidConfig(problems)
    return config


def problems_of(error: ValidationError) -> list[Problem]:
    return [Problem(tuple(p for p in detail["loc"] if p != "[key]"), _word(detail)) for detail in error.errors()]


def _word(detail: ErrorDetails) -> str:
    match detail["type"]:
        case "extra_forbidden":
            known = {field.alias or name for spec in _subclasses(Spec) for name, field in spec.model_fields.items()}
            name = str(detail["loc"][-1])
            return _("Unknown key.") + _suggestion(name, () if name in known else known)
        case "missing":
            return _("This is required.")
        case "model_type" | "dict_type":
            return _("This should be a mapping of keys to values.")
        case "list_type":
            return _("This should be a list.")
        case "string_type":
            return _("This should be text. Put it in quotes.")
        case "literal_error":
            return _("This should be one of: {choices}.").format(
                choices=detail["ctx"]["expected"].replace(" or ", ", ")
            )
    return detail["msg"].removeprefix("Value error, ")


def _subclasses(base: type[Spec]) -> Iterator[type[Spec]]:
    for spec in base.__subclasses__():
        yield spec
        yield from _subclasses(spec)


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name.lower(), list(known), n=1, cutoff=0.75)
    return " " + _('Did you mean "{name}"?').format(name=close[0]) if close else ""


def _resolve(config: Config) -> tuple[Config, list[Problem]]:
    """Creates the roles and collections that are only mentioned, and reports other dangling references."""
    grown = {section: dict(getattr(config, section)) for section in _CREATED_ON_MENTION}
    problems: list[Problem] = []
    for path, section, key in references(config):
        declared = getattr(config, section)
        if key in declared or (section, key) == ("controllers", BROWSER_CORE):
            continue
        if section in grown:
            grown[section].setdefault(key, SECTIONS[section]())
        else:
            message = _('"{key}" is not declared under {section}.').format(key=key, section=section)
            problems.append(Problem(path, message + _suggestion(key, declared if len(problems) < 10 else ())))
    return config.model_copy(update=grown), problems


def _clashes(config: Config) -> Iterator[Problem]:
    for section in SECTIONS:
        folded: dict[str, str] = {}
        for key, spec in getattr(config, section).items():
            # Keys become file names, which some file systems compare without case.
            if (twin := folded.setdefault(key.casefold(), key)) != key:
                yield Problem((section, key), _('It differs from "{key}" only in letter case.').format(key=twin))
            if isinstance(spec, Offer) and spec.name not in (None, key):
                yield Problem((section, key, "name"), _('The name must repeat the key, "{key}".').format(key=key))
    for key in config.workflows.keys() & {BROWSER_CORE, *config.controllers}:
        yield Problem(("workflows", key), _("A controller has this key too."))
    core = config.controllers.get(BROWSER_CORE)
    if core and core.implementation:
        yield Problem(("controllers", BROWSER_CORE), _("browser_core is built in, and takes no implementation."))


def _cycles(config: Config) -> Iterator[Problem]:
    graph = {key: controller.depends_on for key, controller in config.controllers.items() if controller.depends_on}
    depth: dict[str, int] = {}
    try:
        for key in TopologicalSorter(graph).static_order():
            depth[key] = max((depth[needed] + 1 for needed in graph.get(key, ())), default=0)
            if depth[key] > MAX_DEPENDENCY_DEPTH:
                message = _("Dependencies may go {limit} deep at most.").format(limit=MAX_DEPENDENCY_DEPTH)
                yield Problem(("controllers", key, "depends_on"), message)
                return
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = _("These controllers depend on each other in a cycle: {cycle}").format(cycle=" → ".join(cycle))
        yield Problem(("controllers", cycle[0], "depends_on"), message)
