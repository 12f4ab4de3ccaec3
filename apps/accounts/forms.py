"""Forms for accounts and secrets."""

from collections.abc import Callable, Iterable
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from apps.accounts.models import Secret, User
from apps.audit.actor import Duty


class PersonForm(forms.ModelForm[User]):
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        required=False,
        widget=widgets.UnfoldAdminSelect2MultipleWidget,
        help_text=_("Their jobs in the company, which decide what the agent may do for them."),
    )
    duties = forms.MultipleChoiceField(
        label=_("Duties"),
        required=False,
        choices=Duty.choices,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("What they may do in this admin. Without a duty they have only the console."),
    )
    systems = forms.MultipleChoiceField(
        label=_("Own systems"),
        required=False,
        widget=widgets.UnfoldAdminSelect2MultipleWidget,
        help_text=_("Limits an editor to these systems. Leave it empty for all."),
    )
    new_password = forms.CharField(
        label=_("New password"),
        required=False,
        strip=False,
        validators=[validate_password],
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )
    reason = forms.CharField(label=_("Reason"), max_length=500, widget=widgets.UnfoldAdminTextInputWidget)

    class Meta:
        model = User
        fields = ["username", "display_name", "email", "roles", "duties", "systems", "is_superuser", "is_active"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        known: Callable[[str], Iterable[str]] = import_string(settings.REMIT_KNOWN_KEYS)
        for name, section in (("roles", "roles"), ("systems", "business_systems")):
            field = self.fields[name]
            assert isinstance(field, forms.MultipleChoiceField)
            field.choices = [(key, key) for key in sorted({*known(section), *getattr(self.instance, name)})]


class SecretForm(forms.ModelForm[Secret]):
    value = forms.CharField(
        label=_("Value"),
        help_text=_("Stored encrypted. Nobody can read it back."),
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "off"}),
    )

    class Meta:
        model = Secret
        fields = ["name"]


class PreferencesForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("As the browser asks")), *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=lambda: [("", settings.TIME_ZONE), *((zone, zone) for zone in sorted(available_timezones()))],
    )

    class Meta:
        model = User
        fields = ["language", "time_zone"]
