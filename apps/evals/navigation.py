from typing import Any

from django.http import HttpRequest
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import actor_of
from apps.audit.actor import Duty


def _is_editor(request: HttpRequest) -> bool:
    return bool(request.user.is_staff) and actor_of(request).has(Duty.EDITOR)


def _item(title: Any, icon: str, name: str, **more: Any) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(name), **more}


GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Evals"),
        "items": [
            _item(_("Eval runs"), "fact_check", "eval-runs"),
            _item(_("Suites"), "checklist", "admin:registry_suite_changelist"),
            _item(_("Cases"), "quiz", "admin:registry_case_changelist"),
            _item(_("Import cases"), "upload_file", "eval-import", permission=_is_editor),
            _item(_("Dangerous cases"), "gpp_maybe", "eval-dangerous", permission=_is_editor),
            _item(_("Replay"), "replay", "eval-replay"),
            _item(_("Targets and schedule"), "target", "eval-setup"),
        ],
    }
]
