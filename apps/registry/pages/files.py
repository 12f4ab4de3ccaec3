"""The whole configuration as YAML: downloading it, and uploading it in place of the draft."""

from http import HTTPStatus
from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.registry import actions, linting, serving, snapshots
from apps.registry.models import Revision
from apps.registry.pages.showing import confirm, page
from apps.registry.rows import Parts
from apps.registry.snapshots import Snapshot
from remit.capabilities.plugins import installed
from remit.config_files import Sources, to_yaml
from remit.config_files.exporting import HEADER
from remit.config_files.loading import MAX_BYTES
from remit.errors import Refused
from remit.policy.compiled import Policy
from remit.policy.schema import SECTIONS, dump

_KEPT = "registry.upload"


@admin_page()
def download(request: HttpRequest, number: int) -> HttpResponse:
    config = snapshots.of(get_object_or_404(Revision, number=number)).config
    text = HEADER + to_yaml({section: {} for section in SECTIONS} | dump(config))
    headers = {"Content-Disposition": f'attachment; filename="remit-revision-{number}.yaml"'}
    return HttpResponse(text, content_type="application/yaml; charset=utf-8", headers=headers)


@admin_page()
def files(request: HttpRequest) -> HttpResponse:
    actor, refusal = actor_of(request), None
    try:
        if request.method == "POST":
            actor.require(Duty.EDITOR)
            response = _confirm(request)
            if response.status_code == HTTPStatus.FOUND:
                del request.session[_KEPT]
            return response
    except Refused as error:
        refusal = error
    revisions = {"draft": serving.draft_revision(), "live": serving.live_revision()}
    return page(request, "files", refusal, title=_("Import and export"), **revisions)


def _confirm(request: HttpRequest) -> HttpResponse:
    """What is saved is what was shown: the same upload, in place of the same draft."""
    warnings = []
    if uploads := request.FILES.getlist("files"):
        names = [str(upload.name) for upload in uploads]
        names = [name if names.count(name) == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
        sources = Sources({name: upload.read(MAX_BYTES + 1) for name, upload in zip(names, uploads, strict=True)})
        config = sources.config()
        warnings = [sources.locate(warning) for warning in linting.warnings(Policy(config, installed))]
        revision = serving.draft_revision()
        draft = snapshots.of(revision)
        new = draft.followed_by(config)
        edits = [[*name, new.data(name)] for name in draft.changes_to(new)]
        request.session[_KEPT] = {"upload": uuid4().hex, "draft": snapshots.content_hash(revision), "edits": edits}
    kept = request.session.get(_KEPT, {})
    if "edits" not in kept or not (uploads or kept["upload"] == request.POST.get("upload")):
        raise Refused(_("Choose the YAML files to import."))

    def plan(draft: Snapshot) -> Parts:
        actions.require_draft(lambda current: current == kept["draft"])
        return {(section, key): data for section, key, data in kept["edits"]}

    to, hidden = reverse("admin:registry_revision_changelist"), [("upload", kept["upload"])]
    return confirm(request, _("Replace the draft"), plan, to=to, hidden=hidden, warnings=warnings, located=True)
