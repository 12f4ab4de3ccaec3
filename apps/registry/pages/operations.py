"""Importing controllers from an OpenAPI document or an MCP server: read the source, then choose operations."""

from dataclasses import asdict
from typing import Any
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Actor, Duty
from apps.registry import actions, probing, serving, snapshots
from apps.registry.forms.fields import ReasonForm, SchemaText
from apps.registry.labels import LABELS, VALUES
from apps.registry.models import System
from apps.registry.pages.showing import next_page, page, saved
from remit.capabilities.importing import mcp, openapi
from remit.capabilities.importing.operation import Operation, as_parts
from remit.config_files.loading import MAX_BYTES
from remit.errors import Refused
from remit.policy.schema.base import Key, Url

_KEPT = "registry.operations"


class SourceForm(forms.Form):
    document = forms.FileField(label=gettext_lazy("An OpenAPI 3 or Swagger 2 document"), required=False)
    url = SchemaText(Url, label=gettext_lazy("Or the address of an MCP server"), required=False)
    owner = forms.CharField(label=LABELS["owner"], required=False)
    auth = forms.ChoiceField(label=LABELS["auth"], choices=[(how, VALUES[how]) for how in ("cookies", "basic", "none")])
    secret = SchemaText(Key, label=gettext_lazy("Or send this stored secret"), required=False)
    token = forms.CharField(
        label=gettext_lazy("Token for reading the MCP server now"),
        help_text=gettext_lazy("It is not stored."),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )

    def __init__(self, *args: Any, systems: list[str], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["system"] = forms.ChoiceField(label=LABELS["system"], choices=[(key, key) for key in systems])
        self.order_fields(["system"])


@admin_page(Duty.EDITOR)
def import_controllers(request: HttpRequest) -> HttpResponse:
    if "reading" in request.POST:
        return _take(request)
    actor = actor_of(request)
    systems = [key for key in System.objects.values_list("key", flat=True) if actor.may_edit(key)]
    form = SourceForm(request.POST or None, request.FILES or None, systems=systems, initial=request.GET.dict())
    refusal = None
    if form.is_valid():
        try:
            found = [asdict(operation) for operation in _read(form.cleaned_data, actor)]
            request.session[_KEPT] = {"id": uuid4().hex, "system": form.cleaned_data["system"], "operations": found}
            return _choose(request, ReasonForm(), [])
        except Refused as error:
            refusal = error
    return page(request, "operations_source", refusal, title=_("Import controllers"), form=form)


def _read(given: dict[str, Any], actor: Actor) -> list[Operation]:
    if bool(given["document"]) == bool(given["url"]):
        raise Refused(_("Give either a document or the address of an MCP server."))
    system, shared = given["system"], {"secret": given["secret"] or None, "owner": given["owner"]}
    if given["url"]:
        token = probing.credential("mcp", given["url"], given["secret"], given["token"], actor=actor)
        return mcp.operations(given["url"], system, token=token or None, **shared)
    home = snapshots.of(serving.draft_revision()).config.business_systems[system].home
    return openapi.operations(
        given["document"].read(MAX_BYTES + 1), system, base_url=home, auth=given["auth"], **shared
    )


def _take(request: HttpRequest) -> HttpResponse:
    kept = request.session.get(_KEPT, {})
    if kept.get("id") != request.POST["reading"]:
        stale = Refused(_("Another source has been read since. Start the import again."))
        return page(request, "confirm", stale, title=_("Import controllers"), back=request.get_full_path())
    # One field, because Django takes a thousand fields at most and a document may have more operations.
    form, keys = ReasonForm(request.POST), request.POST.get("chosen", "").split()
    if not form.is_valid():
        return _choose(request, form, keys)
    chosen = [Operation(**operation) for operation in kept["operations"] if operation["key"] in keys]
    before = serving.draft_revision()
    try:
        revision = actions.edit_draft(
            lambda draft: as_parts(draft.config, kept["system"], chosen),
            actor=actor_of(request),
            reason=form.cleaned_data["reason"],
        )
    except Refused as refusal:
        return _choose(request, form, keys, refusal)
    del request.session[_KEPT]
    return saved(request, before, revision, System(key=kept["system"]).get_absolute_url())


def _choose(request: HttpRequest, form: ReasonForm, chosen: list[str], refusal: Refused | None = None) -> HttpResponse:
    back = next_page(request) or request.get_full_path()
    context = {"form": form, "chosen": set(chosen), "reading": request.session[_KEPT], "back": back}
    return page(request, "operations", refusal, title=_("Choose operations"), **context)
