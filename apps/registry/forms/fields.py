"""Form fields that several pages share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter, ValidationError

from apps.registry.actions import MAX_REASON
from remit.policy.schema.base import Key
from remit.policy.validation import problems_of


class SchemaText(forms.CharField):
    """Text that one of the configuration's own types checks."""

    def __init__(self, kind: Any, **options: Any) -> None:
        super().__init__(**options)
        self.kind = kind

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return text and TypeAdapter(self.kind).validate_python(text)
        except ValidationError as error:
            raise forms.ValidationError(problems_of(error)[0].message) from None


def key_field() -> SchemaText:
    return SchemaText(Key, label=_("Key"), help_text=_("A short name, such as crm. It cannot be changed later."))


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason for this change"), max_length=MAX_REASON)
