from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Change control"),
        "items": [
            {"title": _("Review and release"), "icon": "rate_review", "link": reverse_lazy("changes-pending")},
            {"title": _("Releases"), "icon": "rocket_launch", "link": reverse_lazy("changes-releases")},
            {"title": _("Who could do what"), "icon": "grid_on", "link": reverse_lazy("changes-access")},
            {"title": _("Git and the seal"), "icon": "verified", "link": reverse_lazy("changes-integrity")},
        ],
    }
]
