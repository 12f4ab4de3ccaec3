from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

GROUPS: list[dict[str, Any]] = [
    {
        "items": [
            {"title": _("Dashboard"), "icon": "monitoring", "link": reverse_lazy("admin:index")},
            {"title": _("Try it"), "icon": "science", "link": reverse_lazy("try-it")},
            {"title": _("Console"), "icon": "chat", "link": reverse_lazy("console")},
        ]
    }
]
