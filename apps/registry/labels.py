"""What people are shown for the schema's field names and values. A name that is missing here is shown as it is."""

from django.utils.translation import gettext_lazy as _

LABELS = {
    "display_name": _("Name"),
}

# What it means to leave out a list, where that differs from an empty one.
LEFT_OUT = {
    "allowed_roles": _("All of the system's roles"),
}


def label_of(field: str) -> str:
    return str(LABELS.get(field, field))
