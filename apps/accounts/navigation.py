from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Accounts"),
        "items": [
            {"title": _("People"), "icon": "group", "link": reverse_lazy("admin:accounts_user_changelist")},
            {"title": _("API tokens"), "icon": "token", "link": reverse_lazy("admin:accounts_token_changelist")},
            {"title": _("Secrets"), "icon": "key", "link": reverse_lazy("admin:accounts_secret_changelist")},
        ],
    }
]
