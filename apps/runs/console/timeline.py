"""A session as its person sees it: each request with what happened on the way, and what is on screen now."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Max

from apps.runs import spreadsheets
from apps.runs.models import Denial, Exchange, Question, Session, Step
from apps.runs.revisions import policy_numbered, system_name
from remit.capabilities.presenting import for_people
from remit.policy.compiled import Policy

SHOWN_ROWS = 100


@dataclass
class Event:
    kind: str  # a step's kind, or "switch", "denial" or "question"
    row: Step | Denial | Question
    system: str  # its display name


@dataclass
class Chapter:
    exchange: Exchange
    events: list[Event] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The answer, without the lines that only spell out the table that is shown below it."""
        bars = len(self.exchange.columns) - 1
        lines = self.exchange.answer.split("\n")
        return "\n".join(line for line in lines if bars < 1 or line.count(" | ") != bars).strip()

    @property
    def rows(self) -> spreadsheets.Rows:
        return spreadsheets.rows_of(self.exchange)[:SHOWN_ROWS]

    @property
    def switches(self) -> list[Event]:
        return [event for event in self.events if event.kind == "switch"]


def version_of(session: Session) -> str:
    """Changes whenever the page would."""
    last = [rows.aggregate(last=Max("pk"))["last"] for rows in (session.steps, session.denials, session.questions)]
    return "-".join(map(str, [session.status, session.paused, session.queued_at.timestamp(), *last]))


def context_of(session: Session) -> dict[str, Any]:
    version, policy = version_of(session), policy_numbered(session.revision)
    steps = list(session.steps.exclude(kind__in=["decide", "intent"]))
    questions = list(session.questions.all())
    events = _events(policy, [*steps, *session.denials.all(), *(each for each in questions if each.state != "open")])
    return {
        "session": session,
        "version": version,
        "chapters": [Chapter(exchange, events[exchange.pk]) for exchange in session.exchanges.all()],
        "question": next((describe(each, policy) for each in questions if each.state == "open"), None),
        "picture": next((step for step in reversed(steps) if step.screenshot), None),
        "page_url": next((step.url for step in reversed(steps) if step.url and step.kind != "request"), ""),
        "remit": next((_remit(step, policy) for step in reversed(steps) if step.kind == "route"), None),
    }


def describe(question: Question, policy: Policy) -> dict[str, Any]:
    controller, role = policy.controllers.get(question.action), policy.config.roles.get(question.approver_role)
    return {
        "row": question,
        "system": system_name(policy, question.system),
        "purpose": controller.description if controller else "",
        "role": (role and role.display_name) or question.approver_role,
    }


def _events(policy: Policy, rows: list[Step | Denial | Question]) -> dict[int, list[Event]]:
    events, system, refused = defaultdict(list), None, None
    for row in sorted(rows, key=lambda row: row.created_at):
        kind = row.kind if isinstance(row, Step) else "denial" if isinstance(row, Denial) else "question"
        if kind == "route":
            kind, system = "switch" if system and row.system not in ("", system) else kind, row.system or system
        if not (isinstance(row, Step) and row.error and row.action == refused):  # else its denial has told of it
            events[row.exchange_id].append(Event(kind, row, system_name(policy, row.system)))
        refused = row.target if isinstance(row, Denial) else None
    return events


def _remit(route: Step, policy: Policy) -> dict[str, Any]:
    offers, collections = {**policy.controllers, **policy.config.workflows}, policy.config.collections
    return {
        "system": system_name(policy, route.system),
        "tools": [(key, for_people(offers[key].description)) for key in route.output["controllers"]],
        "knowledge": [collections[key].display_name or key for key in route.output["collections"]],
    }
