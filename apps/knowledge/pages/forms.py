from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.registry.models import Revision
from remit.knowledge.reading import limits

ENCODINGS = [
    ("", _("Detect it")),
    ("utf-8", "UTF-8"),
    ("gb18030", _("Simplified Chinese (GBK, GB18030)")),
    ("big5", _("Traditional Chinese (Big5)")),
    ("cp932", _("Japanese (Shift JIS)")),
    ("cp949", _("Korean (EUC-KR)")),
    ("cp1252", _("Western European (Windows-1252)")),
    ("cp1251", _("Cyrillic (Windows-1251)")),
    ("utf-16", "UTF-16"),
]


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True
    template_name = "knowledge/files_input.html"


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file, initial) for file in data or [None]]


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), help_text=_("It is kept in the audit log."))


class ReadingForm(ReasonForm):
    sub_domain = forms.CharField(label=_("Sub-domain"), max_length=100, required=False)
    doc_type = forms.CharField(label=_("Document type"), max_length=100, required=False)
    updated = forms.DateField(label=_("Updated"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    encoding = forms.ChoiceField(label=_("Encoding of text files"), choices=ENCODINGS, required=False)

    field_order = ["collection", "chosen", "sub_domain", "doc_type", "updated", "encoding", "reason"]


class UploadForm(ReadingForm):
    collection = forms.ChoiceField(label=_("Collection"))
    chosen = FilesField(
        label=_("Files"),
        allow_empty_file=True,
        widget=ManyFiles({"accept": ",".join(limits.KINDS)}),
        help_text=_(
            "Markdown, text, HTML, PDF, Word, Excel, PowerPoint, CSV or JSON Lines: up to 500 files of 100 MB each. "
            "A file replaces the document of the same name."
        ),
    )

    def __init__(self, *args: Any, collections: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["collection"] = forms.ChoiceField(label=_("Collection"), choices=[("", "—"), *collections.items()])


class RolesInput(forms.CheckboxSelectMultiple):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        """A link may give `roles=a,b` as well as `roles=a&roles=b`."""
        return [role.strip() for value in data.getlist(name) for role in value.split(",") if role.strip()]


class RolesField(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """Any role may be tried, whether or not the chosen revision knows it."""
        return True


class TrialForm(forms.Form):
    url = forms.CharField(label=_("Page address"), max_length=4000)
    request = forms.CharField(label=_("Request"), max_length=2000, required=False)
    roles = RolesField(label=_("Roles"), required=False, widget=RolesInput)
    revision = forms.ModelChoiceField(
        Revision.objects.all(),
        label=_("Revision"),
        required=False,
        widget=forms.NumberInput({"min": 1, "placeholder": _("The draft")}),
        error_messages={"invalid_choice": _("There is no revision with this number.")},
    )
    title = forms.CharField(label=_("Page title"), required=False)
    text = forms.CharField(label=_("Text on the page"), required=False)

    def offer_roles(self, roles: dict[str, str]) -> None:
        self.fields["roles"].choices = list(roles.items())  # type: ignore[attr-defined]
