"""Asks the person which system a page belongs to, when no rule says."""

from remit.agent.desk import Desk
from remit.agent.ports import Question
from remit.language import Reason
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.page import PageContent
from remit.policy.routing import Route

_SAID = Reason("The person said which system this page belongs to.")


class Placing:
    """An answer holds for that one address, and for this session."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._answers: dict[str, str | None] = {}

    def route(self, url: str, content: PageContent | None) -> Route:
        route = self._desk.policy.router.route(url, self._desk.person.roles, content)
        said = self._answers.get(_normal(url)) if route.system is None else None
        return Route(said, _SAID, origin=route.origin) if said else route

    def system_at(self, url: str) -> str | None:
        """For a request, which shows no fragment."""
        pages = self._answers.items()
        return next((said for page, said in pages if said and page.partition("#")[0] == _normal(url)), None)

    async def ask(self, url: str, origin: str) -> None:
        desk = self._desk
        options = {key: desk.name_of(key) for key in desk.policy.systems_on(origin, desk.person.roles)}
        if options and _normal(url) not in self._answers:
            text = _("Which system does this page belong to? {url}").format(url=url)
            self._answers[_normal(url)] = await choose(desk, Question("system", text, options=options))


async def choose(desk: Desk, question: Question) -> str | None:
    """The option that the person picks, by its key or its name."""
    said = (await desk.ask(question)).text.strip().casefold()
    return next((key for key, name in question.options.items() if said in (key.casefold(), name.casefold())), None)


def _normal(url: str) -> str:
    address = urls.parse(url)
    return address.url if address else url
