"""Works out which system a page belongs to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from remit.language import Reason
from remit.policy import urls
from remit.policy.page import PageContent
from remit.policy.patterns import tidy
from remit.policy.schema import EVERY, PageMarker, System, UrlRule
from remit.policy.schema.base import compile_regex


class Route(NamedTuple):
    system: str | None
    reason: Reason
    only: frozenset[str] | None = None  # the controllers that this page is narrowed to
    origin: str | None = None


def admits(allowed: list[str] | None, roles: frozenset[str]) -> bool:
    """Whether a list of roles lets in someone who holds `roles`. None is no limit; an empty list admits nobody."""
    return allowed is None or allowed == [EVERY] or not roles.isdisjoint(allowed)


class Rule:
    """A URL rule, ready to match."""

    def __init__(self, system: str, spec: UrlRule) -> None:
        address = urls.parse(spec.url)
        assert address is not None
        self.system, self.spec, self.segments = system, spec, address.segments
        self.origin = address.origin.replace("%2A", "*")
        self.regex = compile_regex(spec.regex) if spec.regex else None
        self.by_fragment = "#" in (spec.regex or "")
        self._folder = tidy(unquote(address.path)).rstrip("/") + "/"
        self.only = None if spec.only is None else frozenset(spec.only)
        self.rank = (self.regex is not None, len(self.segments), spec.roles is not None, spec.page is not None)
        self.reason = Reason("The page matches the rule {url} of {system}.", url=spec.url, system=system)

    def covers_path(self, segments: tuple[str, ...]) -> bool:
        start = segments[: len(self.segments)]
        if self.only is None:
            return start == self.segments
        # A server may forgive /REPORTS;x for /reports, and that must not undo the narrowing.
        return [part.partition(";")[0].casefold() for part in start] == [part.casefold() for part in self.segments]

    def receives(self, address: urls.Address, segments: tuple[str, ...], tidy_path: str | None) -> bool:
        """Whether a request may be for this rule: as it is spelt, or as a forgiving server reads its path."""
        if tidy_path is None:
            return self.covers_path(segments) and (self.by_fragment or self.matches_regex(address))
        spellings = (address, address._replace(path=tidy_path))
        return f"{tidy_path}/".startswith(self._folder) and (
            self.by_fragment or any(map(self.matches_regex, spellings))
        )

    def matches_regex(self, address: urls.Address) -> bool:
        if self.regex is None:
            return True
        rest = address.path + address.query + address.fragment
        return bool(self.regex.search(rest) or self.regex.search(unquote(rest)))


class Router:
    def __init__(self, systems: Mapping[str, System]) -> None:
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        for key, system in systems.items():
            for spec in system.url_rules:
                rule = Rule(key, spec)
                self._rules[rule.origin].append(rule)
        for rules in self._rules.values():
            rules.sort(key=lambda rule: rule.rank, reverse=True)

    def route(self, url: str, roles: frozenset[str], content: PageContent | None = None) -> Route:
        """Without `content`, no page marker matches."""
        address = urls.parse(url)
        if address is None:
            return Route(None, Reason("This is not the address of a web page."))
        segments = address.segments
        for rules in self._by_host(address.origin):
            best: list[Rule] = []
            for rule in rules:
                if best and rule.rank < best[0].rank:
                    break
                marker = rule.spec.page
                if (
                    rule.covers_path(segments)
                    and rule.matches_regex(address)
                    and admits(rule.spec.roles, roles)
                    and (marker is None or (content is not None and content.shows(marker)))
                ):
                    best.append(rule)
            if best:
                return _settle(best, address.origin)
        return Route(None, Reason("No system has a URL rule for this page."), origin=address.origin)

    def markers(self, url: str) -> list[PageMarker]:
        """What must be looked for in the page before this address can be placed."""
        address = urls.parse(url)
        rules = self.rules_on(address.origin) if address else []
        return [rule.spec.page for rule in rules if rule.spec.page and address and rule.covers_path(address.segments)]

    def rules_on(self, origin: str) -> list[Rule]:
        return [rule for rules in self._by_host(origin) for rule in rules]

    def receivers(self, address: urls.Address, roles: frozenset[str], tidy_path: str | None = None) -> frozenset[str]:
        """The systems that a request may be going to.

        A request shows no fragment or page, so systems that only those tell apart all count.
        """
        segments = address.segments
        for rules in self._by_host(address.origin):
            ranked = [
                ((rule.regex is not None and not rule.by_fragment, len(rule.segments)), rule.system)
                for rule in rules
                if admits(rule.spec.roles, roles) and rule.receives(address, segments, tidy_path)
            ]
            if ranked:
                best = max(ranked)[0]
                return frozenset(system for rank, system in ranked if rank == best)
        return frozenset()

    def _by_host(self, origin: str) -> Iterator[list[Rule]]:
        return (self._rules[pattern] for pattern in urls.origin_patterns(origin) if pattern in self._rules)


def _settle(rules: list[Rule], origin: str) -> Route:
    first = rules[0]
    if len(rules) == 1:
        return Route(first.system, first.reason, first.only, origin)
    systems = sorted({rule.system for rule in rules})
    if len(systems) > 1:
        return Route(None, Reason("The page matches {systems} equally.", systems=", ".join(systems)), origin=origin)
    limits = [rule.only for rule in rules if rule.only is not None]
    return Route(first.system, first.reason, frozenset.intersection(*limits) if limits else None, origin)
