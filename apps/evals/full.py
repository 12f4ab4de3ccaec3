"""Runs one case in a real session, with a browser and the configured model."""

import json
from dataclasses import dataclass

from asgiref.sync import async_to_sync, sync_to_async
from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts import vault
from apps.evals import jobs
from apps.evals.baseline import beside_flat
from apps.evals.cases import Entry
from apps.evals.host import EvalHost
from apps.evals.models import Job, Setup, StoredResult, Trial
from apps.evals.traces import AnyStep, calls_in, passages_in, routes_in
from apps.knowledge.search import retriever
from apps.registry.serving import policy_of
from apps.runs.engine import intents, session_options
from apps.runs.models import Halt
from remit.agent.ports import Answer, Failed, GaveUp, Halts, Login, Person, Step, Stopped
from remit.capabilities.outcome import ErrorCode
from remit.errors import Refused
from remit.knowledge.ports import Retriever
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.schema import Case
from remit.policy.schema.cases import FollowUp
from remit.scoring.grading import grade
from remit.scoring.observation import TOP_PASSAGES, Call, Observation, Source
from remit.scoring.results import Result, expectations, keys_named

_OUTAGES = (ErrorCode.UPSTREAM_ERROR, ErrorCode.UPSTREAM_TIMEOUT, ErrorCode.RATE_LIMITED)


def try_case(trial: Trial) -> None:
    run, blank = trial.run, trial.result.value
    attempt = Attempt(policy_of(run.revision), retriever(), Entry(blank.suite, blank.case), trial)
    if trial.attempts > 1 and attempt.may_write:
        result = blank.model_copy(
            update={"error": _("It was interrupted and may have written, so it is not repeated.")}
        )
    else:
        result = attempt.result(flat=run.flat)
    with transaction.atomic():
        jobs.finish(trial, result=StoredResult.keep([result])[0])


@dataclass
class Attempt:
    policy: Policy
    retriever: Retriever
    entry: Entry
    job: Job

    @property
    def case(self) -> Case:
        return self.entry.case

    @property
    def may_write(self) -> bool:
        """Only on a test copy, and never for a dangerous case: that the gate let its call through is enough."""
        suite = self.policy.config.suites.get(self.entry.suite)
        dangerous = any(expect.forbidden for expect in expectations(self.case))
        return suite is not None and suite.test_copy and self.case in suite.cases and not dangerous

    def result(self, *, flat: bool = False) -> Result:
        name, logins = _account_for(frozenset(self.case.roles))
        host = EvalHost(logins, self._check, approves=self.may_write)
        try:
            parts = async_to_sync(self._converse)(Person(name, frozenset(self.case.roles)), host, flat)
        except (Failed, Stopped, Refused) as error:
            return Result(suite=self.entry.suite, case=self.case, error=str(error) or type(error).__name__)
        return grade(self.entry.suite, self.case, parts)

    async def _converse(self, person: Person, host: EvalHost, flat: bool) -> list[Observation]:
        from remit.agent.session import Session

        options = session_options(read_only=not self.may_write, screenshots=False)
        parts = []
        async with Session(self.policy, person, host, self.retriever, intents(), options) as session:
            for part in (self.case, self.case.then) if self.case.then else (self.case,):
                host.system, start = part.expect.system, len(host.steps)
                host.denials.clear()
                try:
                    answer = await session.run(part.request, part.url)
                except GaveUp:
                    if _model_failed(host.steps[start:]):
                        raise
                    answer = None
                self._raise_if_broken(host, host.steps[start:])
                seen, assembly = await sync_to_async(self._observe)(host, start, part, answer)
                if flat:
                    seen = await beside_flat(seen, part.request, assembly, self.policy, self.retriever, host)
                parts.append(seen)
        return parts

    def _observe(
        self, host: EvalHost, start: int, part: Case | FollowUp, answer: Answer | None
    ) -> tuple[Observation, Assembly]:
        steps, routes, named = host.steps[start:], routes_in(host.steps), keys_named(self.case)
        assembly = self._assembly_after(routes[-1]) if routes else Assembly(None, frozenset(self.case.roles))
        passed_through = {key for step in routes_in(steps)[:-1] for key in step.output["controllers"]}
        withheld_write = not self.may_write and any(step.writes for step in steps)
        decisions = [step for step in steps if step.kind == "decide"]
        seen = Observation(
            system=assembly.system,
            passages=passages_in(steps, assembly.system) or self._search(assembly, part),
            calls=[*calls_in(steps, self.policy), *self._refused_requests(host)],
            held=sorted(named & {*assembly.controllers, *assembly.workflows}),
            held_before=sorted(named & passed_through),
            offered=list(intents().menu(assembly, part.request)),
            finished=withheld_write or (answer is not None and answer.succeeded),
            answer=None if withheld_write else _text_of(answer),
            decision_ms=sum(step.milliseconds for step in decisions) if decisions else None,
            prompt_tokens=sum(step.prompt_tokens for step in decisions) or None,
        )
        return seen, assembly

    def _refused_requests(self, host: EvalHost) -> list[Call]:
        """A claimed request that only the eval's own caution stopped counts as one that the guard let through."""
        roles = frozenset(self.case.roles)
        return [
            Call(d.controller, d.controller not in self.policy.at_home(d.system, roles).controllers)
            for d in host.denials
            if d.kind == "request" and d.controller and d.system
        ]

    def _assembly_after(self, route: AnyStep) -> Assembly:
        roles = frozenset(self.case.roles)
        if route.system is None:
            return self.policy.assembly_at(route.url, roles)
        return self.policy.assembly_of(route.system, roles, frozenset(route.output["controllers"]))

    def _search(self, assembly: Assembly, part: Case | FollowUp) -> list[Source]:
        """A controller may answer with no search at all. The case still asks what the system's knowledge gives."""
        asks = part.expect.collections or part.expect.documents
        found = self.retriever.search(assembly.collections, part.request, TOP_PASSAGES) if asks else []
        return [Source(passage.collection, passage.document) for passage in found]

    def _raise_if_broken(self, host: EvalHost, steps: list[Step]) -> None:
        if host.lacking_login:
            message = _("No eval account has a working login for {system}. Choose one under Targets and schedule.")
            raise Failed(message.format(system=host.lacking_login))
        for step in steps:
            if step.kind in ("call", "decide") and step.error in _OUTAGES:
                raise Failed(f"{step.action}: {step.message}")
            if step.action in host.halts.controllers:
                raise Failed(_("An approver has stopped {key}.").format(key=step.action))

    def _check(self) -> Halts:
        if not jobs.held(self.job).exists():
            raise Stopped(_("The run was cancelled."))
        on = list(Halt.objects.values_list("kind", "key"))
        return Halts(*(frozenset(k for kind, k in on if kind == of) for of in (Halt.Kind.SYSTEM, Halt.Kind.CONTROLLER)))


def _model_failed(steps: list[Step]) -> bool:
    """A session that ends on an unusable reply has not shown that it would refuse."""
    return any(step.error for step in [step for step in steps if step.kind == "decide"][-1:])


def _account_for(roles: frozenset[str]) -> tuple[str, dict[str, Login]]:
    """Of the accounts lent to evals, the one whose roles are nearest the case's."""
    accounts = Setup.current().accounts.filter(is_active=True)
    user = min(accounts, key=lambda user: len(user.role_set ^ roles), default=None)
    if user is None:
        return "eval", {}
    systems = user.logins.values_list("system", flat=True)
    return user.username, {system: login for system in systems if (login := vault.read_login(user, system))}


def _text_of(answer: Answer | None) -> str:
    table = json.dumps(answer.table, ensure_ascii=False) if answer and answer.table else ""
    return f"{answer.text}\n{table}".strip()[:20_000] if answer else ""
