from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

_ITEMS = [
    (_("Documents"), "description", "admin:knowledge_document_changelist"),
    (_("Uploads"), "upload_file", "admin:knowledge_batch_changelist"),
    (_("Knowledge versions"), "history_edu", "admin:knowledge_knowledgeversion_changelist"),
]
GROUPS: list[dict[str, Any]] = [
    {
        "title": _("Knowledge"),
        "items": [{"title": title, "icon": icon, "link": reverse_lazy(name)} for title, icon, name in _ITEMS],
    }
]
