"""The form for one part. The browser draws its controls, and sends the part back as one JSON value."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.registry.forms.fields import ReasonForm, SchemaText, key_field
from apps.registry.snapshots import Data
from remit.policy.schema.base import Key


class PartForm(ReasonForm):
    spec = forms.CharField(widget=forms.HiddenInput)
    opened_at = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=1, max_value=2**31 - 1)

    def __init__(self, *args: Any, section: str, adding: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if adding and section == "cases":
            self.fields["suite"] = SchemaText(Key, label=_("Suite"), help_text=_("A new name makes a new suite."))
        if adding:
            self.fields["key"] = key_field()
        if adding and section == "controllers":
            label = _("Switch it on in the systems that it names")
            self.fields["switch_on"] = forms.BooleanField(label=label, required=False, initial=True)

    def clean_spec(self) -> Data:
        try:
            data = json.loads(self.cleaned_data["spec"])
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise forms.ValidationError(_("The form arrived damaged. Open the page again."))
        return data


def keeping_numbers(sent: Data, stored: Data) -> Data:
    """JavaScript writes 1.0 as 1 and rounds long integers, so a field that differs only so was not edited."""

    def rounded(value: Any) -> str:
        return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)

    return {
        name: stored[name] if name in stored and rounded(stored[name]) == rounded(value) else value
        for name, value in sent.items()
    }
