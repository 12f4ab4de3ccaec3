"""Answers with no model, by quoting: the page on screen, or the mounted documents."""

from collections.abc import Sequence

from remit.agent.deciding import Turn
from remit.agent.ports import Answer, Step
from remit.capabilities.intents import Plan, offers_of, wording
from remit.capabilities.intents.pleasantries import is_pleasantry
from remit.capabilities.terms import TermIndex
from remit.capabilities.words import purpose
from remit.knowledge.ports import Passage
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.schema import PageMarker

MAX_OBSERVED = 3000
_CITED, _SUGGESTED = 3, 5
_MAX_PAGE, _LINES_AROUND = 3000, 2
_MAX_LINES = 5000
_NEAR_THE_BEST = 0.4


async def answer(turn: Turn, assembly: Assembly, plan: Plan) -> Answer:
    task = turn.task
    if is_pleasantry(task):
        return Answer(_("I am here whenever you need something."))
    about_page = wording.is_about_the_page(task)
    orders = bool(wording.changes_named(task) or wording.directs_the_browser(task)) and not (
        wording.is_question(task) or wording.asks_for_guidance(task)
    )
    text = await _read_page(turn, assembly) if not orders and (about_page or _on_a_record(turn, assembly)) else ""
    passages = [] if about_page and text else _worth_citing(await turn.passages(assembly, task))
    page = _best_lines(text, task, briefly=bool(passages) and not wording.points_at_something(task))
    if page:
        await turn.record(Step("browser", action="read_page", input={}, output=page))
    parts = [
        _cannot(assembly, plan) if orders or not (page or passages) else "",
        page and _("The page says:") + "\n" + page,
        _citations(passages),
    ]
    succeeded = bool(page or passages) and not orders
    return Answer("\n\n".join(filter(None, parts)), succeeded, passages=tuple(passages), observed=page)


def _worth_citing(found: Sequence[Passage]) -> list[Passage]:
    return [passage for passage in found[:_CITED] if passage.score >= found[0].score * _NEAR_THE_BEST]


def _on_a_record(turn: Turn, assembly: Assembly) -> bool:
    """A question of fact, asked on some page other than the front one, may well be about that page."""
    if assembly.system is None:
        return False
    system = turn.policy.systems[assembly.system]
    fronts = {address.url.rstrip("/") for url in (system.home, system.start_url) if (address := urls.parse(url))}
    if turn.memory.url.rstrip("/") in fronts and assembly.collections:
        return False
    return wording.points_at_something(turn.task) or not wording.asks_for_guidance(turn.task)


async def _read_page(turn: Turn, assembly: Assembly) -> str:
    if "read" not in turn.groups(assembly):
        return ""
    browser = await turn.browser()
    if await turn.may_operate("read_page", {}, groups={"read"}, decided_on=assembly):
        return ""
    page = await browser.content([PageMarker(text=turn.task)])  # its text is fetched only for a marker that needs it
    return page.text


def _best_lines(text: str, question: str, *, briefly: bool) -> str:
    """The lines most like the question, with their neighbours, in page order. A short page fits whole.

    `briefly`, as beside passages that may well be the answer, it keeps only those nearly as like it as the best.
    """
    lines = [" ".join(line.split())[:_MAX_PAGE] for line in text.splitlines() if line.strip()][:_MAX_LINES]
    likeness = TermIndex(lines, passing=True).similarities(question) if lines else []
    kept: set[int] = set()
    room = _MAX_PAGE
    least = max(likeness, default=0) * _NEAR_THE_BEST if briefly else 0
    for best in sorted((n for n in range(len(lines)) if likeness[n] >= least), key=lambda number: -likeness[number]):
        for number in (best, *range(max(best - _LINES_AROUND, 0), min(best + _LINES_AROUND + 1, len(lines)))):
            if number not in kept and len(lines[number]) <= room:
                kept.add(number)
                room -= len(lines[number])
    return "\n".join(lines[number] for number in sorted(kept))


def _citations(passages: Sequence[Passage]) -> str:
    quoted = [
        f"[{number}] {' › '.join(filter(None, (passage.document, passage.place)))}\n{_body(passage)}"
        for number, passage in enumerate(passages, start=1)
    ]
    return "\n\n".join([_("The documents say:"), *quoted]) if quoted else ""


def _body(passage: Passage) -> str:
    """Without the Markdown headings that the citation has just named."""
    named = passage.place.split(" › ")
    lines = [line for line in passage.text.splitlines() if not (line.startswith("#") and line.lstrip("# ") in named)]
    return "\n".join(lines).strip()


def _cannot(assembly: Assembly, plan: Plan) -> str:
    offers = offers_of(assembly)
    able = [f"- {purpose(offers[key].description) or key}" for key, _confidence in plan.candidates[:_SUGGESTED]]
    opening = _("No controller here clearly does this, and no language model is configured to work it out.")
    return "\n".join([opening, *([_("You can ask for:"), *able] if able else [])])
