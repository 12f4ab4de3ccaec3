"""Labels without Django's trailing colon, on every form, as the admin's own are."""

from typing import Any

from django.forms import BoundField
from django.forms.renderers import DjangoTemplates


class PlainlyLabelled(BoundField):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.field.label_suffix = ""


class Renderer(DjangoTemplates):
    bound_field_class = PlainlyLabelled
