"""Whether the records can be trusted: the state of the Git mirror, and a check of the audit log."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from apps.accounts.access import admin_page
from apps.changes import integrity
from apps.changes.git import program, syncing
from apps.changes.models import Mirror
from apps.changes.pages.frame import page
from apps.registry import serving


@admin_page()
def records(request: HttpRequest) -> HttpResponse:
    return page(
        request,
        "records",
        _("Git and the seal"),
        mirror=Mirror.state(),
        trouble=syncing.trouble(),
        draft=serving.draft_revision(),
        remote=program.without_credentials(settings.REMIT_GIT_REMOTE),
        report=integrity.check() if "verify" in request.GET else None,
    )
