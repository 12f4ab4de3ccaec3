"""How each kind of part is laid out in its form. A field that no section names goes under "More"."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Section(NamedTuple):
    title: "StrOrPromise"
    fields: str = ""
    folded: bool = False  # until one of its fields is set
    variants: tuple[str, ...] = ()  # sets of fields that exclude each other, each named for its first
    otherwise: "StrOrPromise" = ""  # what it means to choose no variant, where that is allowed


LAYOUTS = {
    "System": [
        Section("", "display_name"),
        Section(_("Where it is"), "url_rules"),
        Section(_("What it grants"), "roles kb_collections controllers"),
        Section(_("Traffic"), "other_writes reads extra_origins websockets", folded=True),
        Section(_("Signing in"), "sign_in", folded=True),
    ],
    "UrlRule": [Section("", "url")],
    "RequestPattern": [Section("", "method path fields")],
    "BrowserStep": [Section("", "action label value")],
    "HttpCall": [Section("", "method path query form json")],
    "Controller": [
        Section(_("What it is for"), "description examples owner version"),
        Section(_("Who may hold it"), "allowed_business_systems allowed_roles side_effects danger_level"),
        Section(_("What it takes"), "parameters"),
        Section(
            _("How it runs"),
            variants=("http", "browser", "module function", "mcp"),
            otherwise=_("By hand, in the page"),
        ),
        Section(_("Traffic"), "requests"),
        Section(_("Conditions"), "approver_role preconditions depends_on required_kb required_context", folded=True),
        Section(_("What it gives"), "answer output_schema result masked fails_when", folded=True),
    ],
    "Workflow": [
        Section(_("What it is for"), "description examples owner version"),
        Section(_("Who may hold it"), "allowed_business_systems allowed_roles"),
        Section(_("What it takes"), "parameters"),
        Section(_("How it runs"), "steps"),
    ],
    "WorkflowStep": [
        Section(
            "",
            variants=(
                "call system arguments",
                "sequence",
                "parallel",
                "first_of",
                "if then else",
                "for_each as do limit",
                "while do limit",
                "fail code",
            ),
        )
    ],
    "Model": [Section("", "provider base_url model api_key_secret structured_output vision")],
    "Case": [Section("", "request url roles expect")],
}

# The fields that name other things, and where their pickers look.
PICKERS = {
    **dict.fromkeys(["roles", "allowed_roles", "approver_role"], "roles"),
    **dict.fromkeys(["kb_collections", "fallback_kb", "required_kb", "collections"], "collections"),
    **dict.fromkeys(["controllers", "only", "depends_on", "call"], "controllers"),
    **dict.fromkeys(["allowed", "forbidden", "Expectation.path"], "offers"),
    **dict.fromkeys(["system", "allowed_business_systems"], "business_systems"),
    **dict.fromkeys(["secret", "api_key_secret"], "secrets"),
    "System.model": "models",
}
TAKES_EVERY = {"System.roles", "UrlRule.roles", "allowed_roles", "allowed_business_systems"}
LONG_TEXTS = {"description", "request"}
PARAMETER_LISTS = {"parameters", "output_schema"}
# The key has a control of its own, and a suite's cases have pages of their own.
HIDDEN = {"Controller.name", "Workflow.name", "Case.key", "Suite.cases"}
