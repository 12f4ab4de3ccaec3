"""The draft's tables. Only `apps.registry.tables` writes them, in the transaction that makes a revision.

A row names other parts by key inside `spec`, so its history holds the lists as they were, and a list that was left
out stays distinct from an empty one. The other columns are copies, for searching and sorting.
"""

import json
from functools import cached_property
from typing import Any, ClassVar

from django.contrib.admin.utils import quote
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from apps.registry.models.revisions import Revision


class Part(models.Model):
    section: ClassVar[str]
    title_field: ClassVar[str] = "display_name"

    key = models.CharField(_("key"), max_length=201, primary_key=True)
    title = models.TextField(_("name"), blank=True)
    spec = models.TextField()  # JSON as text, because jsonb would reorder a controller's parameters
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+", verbose_name=_("last changed in"))
    history = HistoricalRecords(inherit=True, use_base_model_db=True, history_change_reason_field=models.TextField())

    class Meta:
        abstract = True
        ordering = ["key"]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse(f"admin:registry_{self._meta.model_name}_change", args=[quote(self.key)])

    @classmethod
    def columns(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {"title": data.get(cls.title_field, ""), "spec": json.dumps(data, ensure_ascii=False)}

    @cached_property
    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.spec))


class Offer(Part):
    title_field = "description"

    systems = models.TextField(_("systems"), blank=True)  # " crm erp ", so that `contains` finds a whole key

    class Meta(Part.Meta):
        abstract = True

    @classmethod
    def columns(cls, data: dict[str, Any]) -> dict[str, Any]:
        return super().columns(data) | {"systems": f" {' '.join(data['allowed_business_systems'])} "}


class System(Part):
    section = "business_systems"

    class Meta(Part.Meta):
        verbose_name = _("system")
        verbose_name_plural = _("systems")


class Role(Part):
    section = "roles"

    class Meta(Part.Meta):
        verbose_name = _("role")
        verbose_name_plural = _("roles")


class Collection(Part):
    section = "collections"

    class Meta(Part.Meta):
        verbose_name = _("collection")
        verbose_name_plural = _("collections")


class Controller(Offer):
    section = "controllers"

    class Meta(Part.Meta):
        verbose_name = _("controller")
        verbose_name_plural = _("controllers")


class Workflow(Offer):
    section = "workflows"

    class Meta(Part.Meta):
        verbose_name = _("workflow")
        verbose_name_plural = _("workflows")


class LanguageModel(Part):
    section = "models"
    title_field = "model"

    class Meta(Part.Meta):
        verbose_name = _("model")
        verbose_name_plural = _("models")


class Suite(Part):
    """Its cases have rows of their own."""

    section = "suites"
    title_field = "description"

    class Meta(Part.Meta):
        verbose_name = _("suite")
        verbose_name_plural = _("suites")


class Case(Part):
    """Its key is SUITE/CASE."""

    section = "cases"
    title_field = "request"

    class Meta(Part.Meta):
        verbose_name = _("case")
        verbose_name_plural = _("cases")


TABLES: dict[str, type[Part]] = {
    table.section: table for table in (Role, Collection, System, Controller, Workflow, LanguageModel, Suite, Case)
}
