"""What a reviewer is shown about a change. Revisions never change, so the slow parts are kept."""

from functools import lru_cache

from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from apps.changes.request import ChangeRequest
from apps.registry import linting
from apps.registry.labels import label_of
from apps.registry.models import TABLES
from remit.policy import destinations, impact
from remit.policy.compiled import Policy
from remit.policy.narrowing import Concern
from remit.policy.schema import SECTIONS

KINDS = {
    "system": gettext_lazy("System"),
    "controller": gettext_lazy("Controller"),
    "workflow": gettext_lazy("Workflow"),
    "collection": gettext_lazy("Collection"),
    "origin": gettext_lazy("Origin"),
    "request": gettext_lazy("Request"),
}

shifts = lru_cache(maxsize=8)(impact.shifts)
new_destinations = lru_cache(maxsize=8)(destinations.new_destinations)


def sentence(concern: Concern) -> str:
    texts = {
        "added": _("The {noun} {key} is new."),
        "removed": _("The {noun} {key} is removed, and with it the limits that it set."),
        "changed": _("The {noun} {key} changes in: {field}."),
    }
    noun = TABLES[concern.section]._meta.verbose_name
    return texts[concern.kind].format(noun=noun, key=concern.key, field=concern.field and label_of(concern.field))


def lints(change: ChangeRequest) -> list[str]:
    return _lints(*change.policies, get_language())


@lru_cache(maxsize=8)
def _lints(old: Policy, new: Policy, language: str) -> list[str]:
    """Those about the changed parts."""
    changed = {
        (section, key)
        for section in SECTIONS
        for key, part in getattr(new.config, section).items()
        if part is not (was := getattr(old.config, section).get(key)) and part != was
    }
    return list(dict.fromkeys(map(str, linting.about_all(new, changed, old.config))))
