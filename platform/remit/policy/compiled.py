"""A configuration made ready to answer questions quickly."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from remit.language import Reason
from remit.policy import urls
from remit.policy.assembly import Assembly, Selection, names_system, objection
from remit.policy.page import PageContent
from remit.policy.routing import Route, Router, admits
from remit.policy.schema import EVERY, Config, Controller, Model, Workflow
from remit.policy.schema.controllers import BUILT_IN
from remit.policy.schema.models import DEFAULT_MODEL

Only = frozenset[str] | None


class Policy:
    """Immutable. Assemblies are worked out when first asked for, and kept."""

    def __init__(self, config: Config, installed: Callable[[str], bool] = lambda module: False) -> None:
        """`installed` tells whether a module belongs to an installed plugin."""
        self.config = config
        self.systems = config.business_systems
        self.controllers: Mapping[str, Controller] = BUILT_IN | config.controllers
        self.router = Router(self.systems)
        self.uninstalled = frozenset(
            key for key, spec in config.controllers.items() if spec.module and not installed(spec.module)
        )
        self._assemblies: dict[tuple[object, ...], Assembly] = {}

    def assembly_at(self, url: str, roles: frozenset[str], content: PageContent | None = None) -> Assembly:
        return self.assemble(self.router.route(url, roles, content), roles)

    def assemble(self, route: Route, roles: frozenset[str]) -> Assembly:
        if route.system is not None:
            return self.assembly_of(route.system, roles, route.only)
        choices = self.systems_on(route.origin, roles) if route.origin else []
        fallback = tuple(sorted({kb for key in choices if (kb := self.systems[key].fallback_kb)}))
        unplaced = Assembly(None, roles, collections=fallback, refusal=route.reason)
        return self._assemblies.setdefault((None, roles, fallback, str(route.reason)), unplaced)

    def assembly_of(self, system: str, roles: frozenset[str], only: Only = None) -> Assembly:
        """All that these roles may hold in a system, unless `only` narrows it."""
        grant = (system, roles, only)
        return self._assemblies.get(grant) or self._assemblies.setdefault(grant, self._build(system, roles, only))

    def at_home(self, system: str, roles: frozenset[str]) -> Assembly:
        """The assembly with the system's `base_url` on screen: for workflow steps, and calls with no browser."""
        return self.assembly_of(system, roles, self._only_at_home(system, roles))

    def may_use(self, system: str, roles: frozenset[str]) -> bool:
        spec = self.systems.get(system)
        return spec is not None and bool(spec.url_rules) and admits(spec.roles, roles)

    def usable_systems(self, roles: frozenset[str]) -> list[str]:
        return [key for key in self.systems if self.may_use(key, roles)]

    def systems_on(self, origin: str, roles: frozenset[str]) -> list[str]:
        """The systems that a person may say an unplaced page on this origin belongs to."""
        rules = self.router.rules_on(origin)
        return sorted({r.system for r in rules if self.may_use(r.system, roles) and admits(r.spec.roles, roles)})

    def origins_of(self, system: str) -> set[str]:
        """A system's own origins, which may have a `*.` host."""
        spec = self.systems[system]
        addresses = [urls.parse(url) for url in (spec.home, *(rule.url for rule in spec.url_rules))]
        return {address.origin.replace("%2A", "*") for address in addresses if address and spec.url_rules}

    def origins_named_by(self, system: str) -> set[str]:
        """Its own and extra origins, and those of its reads and of its controllers' claims."""
        spec = self.systems[system]
        claims = (claim for key in self.controllers_around(system) for claim in self.controllers[key].requests or [])
        named = {pattern.origin for pattern in (*spec.reads, *claims) if pattern.origin}
        return {*self.origins_of(system), *spec.extra_origins, *named}

    def reachable_origins(self, roles: frozenset[str]) -> set[str]:
        """Every origin that a browser working for these roles may connect to."""
        origins: set[str] = set()
        for key in self.usable_systems(roles):
            system = self.systems[key]
            origins |= {*self.origins_of(key), *system.extra_origins, *(r.origin for r in system.reads if r.origin)}
        return origins

    def model_for(self, system: str | None) -> Model | None:
        chosen = self.systems[system].model if system else None
        return self.config.models.get(chosen or DEFAULT_MODEL)

    def controllers_naming(self, system: str) -> list[str]:
        return self._by_system.get(system, []) + self._by_system.get(EVERY, [])

    def controllers_around(self, system: str) -> list[str]:
        """Those that name the system, and those that it switches on."""
        return sorted({*self.systems[system].controllers, *self.controllers_naming(system)})

    def system_for_step(self, controller: str, named: str | None, current: str) -> str:
        """Where a workflow step runs: the system that it names, else the current one, else its controller's own."""
        spec = self.controllers[controller]
        if named or names_system(spec, current):
            return named or current
        return next(iter(spec.allowed_business_systems), current)

    @cached_property
    def _by_system(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, controller in self.controllers.items():
            for system in controller.allowed_business_systems:
                found[system].append(key)
        return found

    def _only_at_home(self, system: str, roles: frozenset[str]) -> Only:
        route = self.router.route(self.systems[system].home, roles)
        return route.only if route.system == system else None

    def _select(self, system: str, roles: frozenset[str], only: Only) -> Selection:
        return Selection(system, self.systems[system], roles, only, self.controllers, self.uninstalled)

    def _build(self, key: str, roles: frozenset[str], only: Only) -> Assembly:
        system = self.systems[key]
        related = self.controllers_around(key)
        if not self.may_use(key, roles):
            refusal = Reason("None of this person's roles may use {system}.", system=key)
            return Assembly(key, roles, withheld=dict.fromkeys(related, refusal), refusal=refusal)
        selection = self._select(key, roles, only)
        held = selection.held()
        withheld = {other: selection.why_not(other) for other in related if other not in held}
        workflows = {}
        for name, workflow in self.config.workflows.items():
            if not names_system(workflow, key):
                continue
            if reason := objection(name, workflow, key, roles) or self._missing_step(name, workflow, key, roles, held):
                withheld[name] = reason
            else:
                workflows[name] = workflow
        return Assembly(key, roles, held, workflows, tuple(system.kb_collections), withheld)

    def _missing_step(
        self, name: str, workflow: Workflow, current: str, roles: frozenset[str], held: Mapping[str, Controller]
    ) -> Reason | None:
        """A workflow grants nothing: it is offered only to someone who holds every controller that it calls."""
        for step in workflow.calls():
            assert step.call is not None
            system = self.system_for_step(step.call, step.system, current)
            if system == current:
                holds = step.call in held
            else:
                there = self._select(system, roles, self._only_at_home(system, roles))
                holds = self.may_use(system, roles) and step.call in there.held()
            if not holds:
                return Reason(
                    "{key} calls {needed}, which is withheld in {system}.", key=name, needed=step.call, system=system
                )
        return None
