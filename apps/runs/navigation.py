from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Activity"),
        "items": [
            {"title": _("Inbox"), "icon": "inbox", "link": reverse_lazy("console-inbox")},
            {"title": _("Sessions"), "icon": "forum", "link": reverse_lazy("admin:runs_session_changelist")},
            {"title": _("Steps"), "icon": "steps", "link": reverse_lazy("admin:runs_step_changelist")},
            {"title": _("Approvals"), "icon": "approval", "link": reverse_lazy("admin:runs_approval_changelist")},
            {"title": _("Denials"), "icon": "block", "link": reverse_lazy("admin:runs_denial_changelist")},
            {"title": _("Rules from traffic"), "icon": "traffic", "link": reverse_lazy("traffic")},
            {"title": _("Kill switches"), "icon": "emergency_home", "link": reverse_lazy("kill-switches")},
        ],
    }
]
