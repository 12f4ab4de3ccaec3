"""How a session reaches people and storage. The apps implement `Host`; a test needs no database."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from remit.capabilities.outcome import Interruption
from remit.knowledge.ports import Passage


class Stopped(Interruption):
    """A person or a kill switch ended the session. The message says which."""


class Failed(Interruption):
    """The session cannot go on: the model is down, or the browser died. The message says which."""


class GaveUp(Failed):
    """The agent, not the machinery, could not go on: a budget is spent, or nothing covers the request."""


@dataclass(frozen=True)
class Person:
    name: str
    roles: frozenset[str]


@dataclass(frozen=True)
class Limits:
    """For each request in a session. Time spent waiting for people does not count."""

    steps: int = 40
    seconds: float = 600
    tokens: int = 400_000


@dataclass(frozen=True)
class Options:
    limits: Limits = Limits()
    chromium: str | None = None  # left out: found on PATH
    own_origins: frozenset[str] = frozenset()  # Remit's own addresses, which no agent may reach
    downloads: Path | None = None
    screenshots: bool = True
    read_only: bool = False  # refuse every write, as an eval against a live system must


@dataclass(frozen=True)
class Question:
    kind: Literal["approval", "system", "text", "login"]  # login: save a login for `system`, then approve
    text: str
    system: str | None = None
    action: str = ""  # a controller's key, or a request's method and path
    values: dict[str, Any] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)  # for "system": keys and their display names
    approver_role: str | None = None


@dataclass(frozen=True)
class Reply:
    """The default is silence, which is a refusal."""

    approved: bool = False
    text: str = ""


@dataclass(frozen=True)
class Login:
    username: str = ""
    password: str = ""
    state: dict[str, Any] | None = None  # cookies and local storage, in Playwright's storage-state format


@dataclass(frozen=True)
class Halts:
    """The kill switches that are on."""

    systems: frozenset[str] = frozenset()
    controllers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Step:
    """One line of the trace. Secrets are already hidden in it.

    route     the assembly changed. output: {controllers, collections}; message: the routing's reason
    retrieve  input: {query}; output: a list of passages
    decide    action: "planner" or the model's name; input: what it saw; output: what it chose
    intent    a write is about to leave. action: a controller, or a method and URL; input: its values
    call      a controller or workflow ran, or was refused. action: its key; input, output, error
    browser   one of browser_core's actions ran. action: its name; input, output, error
    request   the page sent a request that was claimed or was a write. action: a controller or ""; input: the request
    sign_in   declared sign-in steps ran
    """

    kind: Literal["route", "retrieve", "decide", "intent", "call", "browser", "request", "sign_in"]
    system: str | None = None
    url: str = ""
    action: str = ""
    version: str = ""
    input: Any = None
    output: Any = None
    error: str = ""  # an ErrorCode
    message: str = ""
    verdict: Literal["", "allow", "ask", "deny"] = ""
    writes: bool = False
    milliseconds: float = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    screenshot: bytes | None = None  # JPEG


@dataclass(frozen=True)
class Traffic:
    """The shape of a request that was refused or that no rule claims."""

    method: str
    origin: str
    path: str
    fields: dict[str, list[str]]
    system: str | None  # where it was going
    on_screen: str | None
    refused: bool


@dataclass(frozen=True)
class Denial:
    kind: Literal["call", "request"]
    target: str  # a controller's key, or a method and URL
    reason: str
    system: str | None = None
    controller: str | None = None
    background: bool = False  # noise such as a tracker's image: counted, and shown to nobody


@dataclass
class Memory:
    """All that one request leaves for the next. It is plain data, so a follow-up can run in another worker."""

    url: str = ""
    exchanges: list[dict[str, str]] = field(default_factory=list)  # request, answer, system, and observed
    context: dict[str, Any] = field(default_factory=dict)  # the business data that controllers have declared
    writes: list[str] = field(default_factory=list)  # digests of the writes made, so that none repeats unasked


@dataclass(frozen=True)
class Answer:
    text: str
    succeeded: bool = True
    table: list[dict[str, Any]] | None = None
    passages: tuple[Passage, ...] = ()  # those that the text cites
    observed: str = ""  # what a later prompt may keep of it in another system: no tool names and no passages


class Host(Protocol):
    async def ask(self, question: Question) -> Reply:
        """Waits for the person or approver. Raises Stopped if the session is stopped meanwhile."""

    async def checkpoint(self) -> Halts:
        """Called before every step and write. Waits while the session is paused, and raises Stopped once stopped."""

    async def record(self, step: Step) -> None:
        """The step is stored for good when this returns."""

    async def deny(self, denial: Denial) -> None: ...

    async def notice(self, traffic: Traffic) -> None: ...

    async def login(self, system: str) -> Login | None: ...

    async def save_state(self, system: str, state: dict[str, Any]) -> None: ...

    async def secret(self, name: str) -> str | None: ...
