from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Audit"),
        "items": [
            {"title": _("Audit log"), "icon": "receipt_long", "link": reverse_lazy("admin:audit_entry_changelist")}
        ],
    }
]
