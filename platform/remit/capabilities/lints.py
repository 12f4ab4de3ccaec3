"""Warnings about controllers and workflows that are valid, but will be hard to choose, own or upgrade."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from remit.capabilities.compatibility import losses, narrowings
from remit.capabilities.parameters import properties, required
from remit.capabilities.templates import placeholders
from remit.capabilities.words import purpose, words
from remit.language import gettext as _
from remit.policy.compiled import Policy
from remit.policy.problems import Place, Problem
from remit.policy.schema import BROWSER_CORE, EVERY, Config, Controller, Offer, System, dump

MOST_TOOLS = 30
ALIKE = 0.85
_VERSION = re.compile(r"v?(\d+)\.\d+\.\d+(?:[-+][\w.+-]+)?")


def lint(policy: Policy) -> list[Problem]:
    offers = _offers(policy.config)
    found = [problem for at, offer in offers.items() for problem in _of_offer(policy, at, offer)]
    for key, system in policy.systems.items():
        found += _too_many(policy, key, system)
    return [*found, *_confusable(offers), *_of_steps(policy)]


def breaking_changes(old: Config, new: Config) -> list[Problem]:
    """Contracts that callers can no longer rely on, and whose major version does not say so."""
    before, found = _offers(old), []
    for at, offer in _offers(new).items():
        was = before.get(at)
        if was and was != offer and _major(offer) <= _major(was) and (changes := list(_breaks(was, offer))):
            message = _("This breaks its callers ({changes}), so raise its version to {major}.0.0.")
            major = max(_major(was), 0) + 1
            found.append(Problem((*at, "version"), message.format(changes="; ".join(changes), major=major)))
    return found


def _offers(config: Config) -> dict[Place, Offer]:
    offers: dict[Place, Offer] = {("controllers", key): offer for key, offer in config.controllers.items()}
    offers.pop(("controllers", BROWSER_CORE), None)
    return offers | {("workflows", key): offer for key, offer in config.workflows.items()}


def _of_offer(policy: Policy, at: Place, offer: Offer) -> Iterator[Problem]:
    if not offer.owner:
        yield Problem(at, _("It has no owner."))
    if offer.version and not _VERSION.fullmatch(offer.version):
        yield Problem((*at, "version"), _("Write the version as major.minor.patch, such as 1.2.0."))
    if len(systems := offer.allowed_business_systems) == 1 and (system := policy.systems.get(systems[0])):
        opening = offer.description[:80].casefold()
        if not any(name.casefold() in opening for name in (systems[0], system.display_name, *system.aliases) if name):
            message = _('Start its description with its system, such as "Only in {system}."')
            yield Problem((*at, "description"), message.format(system=system.display_name or systems[0]))
        if not str(at[1]).startswith(systems[0]) and at[0] == "controllers":
            yield Problem(at, _('Start its key with its system: "{system}_".').format(system=systems[0]))
    if isinstance(offer, Controller):
        known = {*properties(offer), *offer.required_context, *offer.context.reads, "secret"}
        used = placeholders([dump(part) for part in (offer.http, *(offer.browser or ())) if part])
        for name in sorted({name for name in used if not {name, name.partition(".")[0]} & known}):
            message = _("It uses {name}, which is neither one of its parameters nor context that it declares.")
            yield Problem(at, message.format(name=name))


def _too_many(policy: Policy, key: str, system: System) -> Iterator[Problem]:
    if len(system.controllers) <= MOST_TOOLS:
        return
    roles = policy.config.roles if system.roles == [EVERY] else system.roles
    counts = {role: len(policy.assembly_of(key, frozenset([role])).controllers) for role in roles}
    if crowded := [role for role, count in counts.items() if count > MOST_TOOLS]:
        message = _("{roles} hold up to {count} controllers here. Over {limit} are hard to choose from and to review.")
        values = {"roles": ", ".join(crowded), "count": max(counts.values()), "limit": MOST_TOOLS}
        yield Problem(("business_systems", key, "controllers"), message.format(**values))


def _confusable(offers: Mapping[Place, Offer]) -> Iterator[Problem]:
    """Texts are compared only if they share one of their rarest words, so that thousands stay quick."""
    by_system: dict[str, list[tuple[Place, str]]] = defaultdict(list)
    for at, offer in offers.items():
        for system in offer.allowed_business_systems:
            by_system[system] += [(at, text) for text in (purpose(offer.description), *offer.examples)]
    pairs = {pair: text for texts in by_system.values() for pair, text in _alike(texts)}
    for at, (other, text) in {second: (first, text) for (first, second), text in pairs.items()}.items():
        message = _('"{text}" is so like the wording of {other} that requests will be confused between them.')
        yield Problem(at, message.format(text=text, other=other[1]))


def _alike(texts: list[tuple[Place, str]]) -> Iterator[tuple[tuple[Place, Place], str]]:
    bags = [frozenset(words(text)) for _at, text in texts]
    frequency = Counter(word for bag in bags for word in bag)
    sharing = defaultdict(list)
    for number, bag in enumerate(bags):
        for word in sorted(bag, key=lambda word: (frequency[word], word))[: int(len(bag) * (1 - ALIKE)) + 1]:
            sharing[word].append(number)
    for numbers in sharing.values():
        for position, second in enumerate(numbers):
            (at, text), bag = texts[second], bags[second]
            least = int(ALIKE * len(bag))
            for first in numbers[max(position - 50, 0) : position]:
                shared = len(bags[first] & bag)
                if shared >= least and texts[first][0] != at and shared / len(bags[first] | bag) >= ALIKE:
                    yield (texts[first][0], at), text


def _of_steps(policy: Policy) -> Iterator[Problem]:
    for key, workflow in policy.config.workflows.items():
        for step in workflow.calls():
            controller = policy.controllers[step.call or ""]
            given = {*step.arguments, *(name for name, schema in properties(controller).items() if "default" in schema)}
            if controller.implementation is None:
                message = _("It calls {key}, which has no implementation.")
                yield Problem(("workflows", key, "steps"), message.format(key=step.call))
            if missing := [name for name in required(controller) if name not in given]:
                message = _("It calls {key} without {names}.")
                yield Problem(("workflows", key, "steps"), message.format(key=step.call, names=", ".join(missing)))


def _major(offer: Offer) -> int:
    number = re.match(r"v?(\d{1,9})", offer.version)
    return int(number[1]) if number else -1


def _breaks(old: Offer, new: Offer) -> Iterator[str]:
    yield from narrowings(old.parameters, new.parameters)
    if isinstance(old, Controller) and isinstance(new, Controller):
        yield from losses(old.output_schema, new.output_schema)
