"""Controllers: each one thing that the agent can do, with its contract."""

import re
from typing import Literal, Self

from pydantic import AliasChoices, Field, JsonValue, model_validator

from remit.language import gettext as _
from remit.policy.schema.base import JsonSchema, Key, Keys, KeysOrEvery, Regex, Spec, Text, Texts, Url
from remit.policy.schema.expressions import ErrorName, Expression, Expressions
from remit.policy.schema.steps import BrowserStep
from remit.policy.schema.traffic import Method, RequestPattern, UrlPath

BROWSER_CORE = "browser_core"
REQUEST_KEYS = frozenset({"user_id", "roles", "system", "request_id", "today"})  # the read-only layer of context
PLACEHOLDER = re.compile(r"\{([^\W\d][\w.-]*)\}")
ActionGroup = Literal["read", "navigate", "interact", "tabs"]


class HttpCall(Spec):
    method: Method = "GET"
    path: UrlPath
    query: dict[Text, JsonValue] = {}
    json_body: JsonValue = Field(default=None, alias="json")
    form: dict[Text, JsonValue] | None = None
    headers: dict[Text, Text] = {}
    secret: Key | None = None  # a stored secret, which headers take as {secret}; left out: the person's login
    auth: Literal["cookies", "basic", "none"] = "cookies"  # how the person's login is sent, if there is no secret

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if self.json_body is not None and self.form is not None:
            raise ValueError(_("A request has one body: json or form."))
        return self


class McpCall(Spec):
    url: Url
    tool: Text
    secret: Key | None = None  # sent as a bearer token


class ContextAccess(Spec):
    """What a controller may see and keep of a conversation, besides its `required_context`."""

    reads: Texts = []  # keys of business data that it may read if they are there
    writes: dict[Text, Expression | None] = {}  # keys that it may write, each from `result` or else by its own code
    history: int = Field(default=0, ge=0, le=50)  # how many of the latest exchanges in its system it is given

    @model_validator(mode="after")
    def _leaves_the_request_alone(self) -> Self:
        if taken := sorted(REQUEST_KEYS & self.writes.keys()):
            raise ValueError(_("{key} belongs to the request, and cannot be written.").format(key=taken[0]))
        return self


class Sample(Spec):
    """One good call, for `remit controller test`. What is left out is made up from the schemas."""

    arguments: dict[Text, JsonValue] = {}
    context: dict[Text, JsonValue] = {}  # business data, and `user_id` for who calls
    response: JsonValue = None  # what the system would answer


class Offer(Spec):
    """What controllers and workflows share: how a request is matched to them, and who may hold them."""

    name: Key | None = Field(default=None, exclude=True)  # may repeat the key
    description: Text = ""
    examples: Texts = []
    patterns: list[Regex] = []  # a match forces this candidate, and a named group captures an argument
    intent_tags: Texts = []
    owner: Text = ""
    version: Text = ""
    allowed_business_systems: KeysOrEvery
    allowed_roles: KeysOrEvery | None = None  # left out: all of the system's roles
    parameters: JsonSchema = Field(default={}, validation_alias=AliasChoices("parameters", "input_schema"))
    answer: Text = ""  # how the planner words a result, with {placeholders} from it and from the arguments


class Controller(Offer):
    depends_on: Keys = []
    required_kb: Key | None = None
    side_effects: Literal["read_only", "write_own", "write_global"] = "write_global"
    danger_level: Literal["low", "medium", "high"] = "medium"
    approver_role: Key | None = None  # someone with this role approves each call, in place of the requester
    output_schema: JsonSchema = {}
    preconditions: Expressions = []  # over args, context and request; a trailing "// comment" words the refusal
    required_context: Texts = []
    context: ContextAccess = ContextAccess()
    masked: Texts = []  # fields, at any depth, that are hidden in its result and in the context that it reads
    ambiguous: Texts = []  # parameters that may be given as a list of candidates
    fails_when: dict[ErrorName, Expression] = {}  # for a system that reports errors inside a good response
    result: Expression | None = None  # reshapes `result` before it is checked against output_schema
    sample: Sample = Sample()
    timeout_ms: int = Field(default=30_000, gt=0, le=3_600_000)
    retries: int = Field(default=0, ge=0, le=10)
    idempotent: bool = False
    parallel: bool = True

    http: HttpCall | None = None
    browser: list[BrowserStep] | None = None
    module: Text | None = None
    function: Text | None = None
    mcp: McpCall | None = None

    requests: list[RequestPattern] | None = None  # left out: an http controller claims its own request
    groups: list[ActionGroup] | None = None  # limits browser_core to these groups of actions

    @property
    def implementation(self) -> Literal["http", "browser", "module", "mcp"] | None:
        """None for browser_core, and for a permission to do something by hand in the page."""
        for kind in ("http", "browser", "module", "mcp"):
            if getattr(self, kind):
                return kind
        return None

    @property
    def writes(self) -> bool:
        return self.side_effects != "read_only"

    @property
    def needs_approval(self) -> bool:
        return self.danger_level == "high" or self.approver_role is not None

    @model_validator(mode="after")
    def _has_one_implementation(self) -> Self:
        if sum(bool(given) for given in (self.http, self.browser, self.module, self.mcp)) > 1:
            raise ValueError(_("A controller has at most one implementation: http, browser, module or mcp."))
        if bool(self.module) != bool(self.function):
            raise ValueError(_("Give both module and function, or neither."))
        return self


BUILT_IN = {
    BROWSER_CORE: Controller(
        description="Reads and operates the page.", allowed_business_systems=["*"], danger_level="low"
    )
}
