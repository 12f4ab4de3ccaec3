from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from apps.audit.actor import Duty


def _list(title: Any, icon: str, model: str) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(f"admin:registry_{model}_changelist")}


GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Configuration"),
        "items": [
            {
                "title": _("Connect a system"),
                "icon": "add_link",
                "link": reverse_lazy("connect"),
                "permission": lambda request: request.user.is_staff and request.user.actor.has(Duty.EDITOR),
            },
            _list(_("Systems"), "apps", "system"),
            _list(_("Controllers"), "build", "controller"),
            _list(_("Workflows"), "account_tree", "workflow"),
            _list(_("Collections"), "library_books", "collection"),
            _list(_("Roles"), "badge", "role"),
            _list(_("Models"), "psychology", "languagemodel"),
            _list(_("Revisions"), "history", "revision"),
            {"title": _("Import and export"), "icon": "import_export", "link": reverse_lazy("config-files")},
        ],
    }
]
