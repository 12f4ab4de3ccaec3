"""Business systems, and the roles and collections that they name."""

from typing import Literal, Self

from pydantic import model_validator

from remit.language import gettext as _
from remit.policy import urls
from remit.policy.schema.base import Key, Keys, KeysOrEvery, Origin, Regex, Spec, Text, Texts, UrlPrefix
from remit.policy.schema.steps import BrowserStep
from remit.policy.schema.traffic import RequestPattern, UrlPath


class Role(Spec):
    display_name: Text = ""
    description: Text = ""


class Collection(Spec):
    display_name: Text = ""
    description: Text = ""
    system: Key | None = None  # its owner; mounting it on any other system is a cross-reference


class PageMarker(Spec):
    """What a page must show. All that are given must hold."""

    title: Text = ""
    text: Text = ""
    selector: Text = ""

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.title or self.text or self.selector):
            raise ValueError(_("A page marker needs a title, a text or a selector."))
        return self


class UrlRule(Spec):
    url: UrlPrefix
    regex: Regex | None = None
    roles: KeysOrEvery | None = None
    page: PageMarker | None = None
    only: Keys | None = None


class SignIn(Spec):
    """How to sign in. The steps take {username} and {password} from the person's saved login."""

    steps: list[BrowserStep] = []
    signed_out: PageMarker = PageMarker(selector="input[type=password]")  # a page that shows this wants a sign-in


class System(Spec):
    display_name: Text = ""
    description: Text = ""
    aliases: Texts = []  # other names that people use for it in a request
    roles: KeysOrEvery = []
    url_rules: list[UrlRule] = []
    extra_origins: list[Origin] = []
    base_url: UrlPrefix | None = None
    kb_collections: Keys = []
    fallback_kb: Key | None = None
    controllers: Keys = []
    reads: list[RequestPattern] = []
    websockets: list[UrlPath] = []
    other_writes: Literal["ask", "deny", "allow"] = "ask"
    sign_in: SignIn | None = None
    model: Key | None = None  # left out: the model called "default"

    @property
    def home(self) -> str:
        """Where controllers' paths start, with no trailing slash. Empty for a system with no address."""
        if self.base_url:
            return self.base_url.rstrip("/")
        return urls.origin_of(self.url_rules[0].url) if self.url_rules else ""

    @property
    def start_url(self) -> str:
        """The page to open when a person turns to this system."""
        rules = [rule for rule in self.url_rules if "*" not in rule.url and not rule.regex]
        return min(rules, key=lambda rule: rule.only is not None).url if rules else self.home
