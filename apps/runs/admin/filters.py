"""Filters that take a typed name, because listing the choices would read a million rows."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.contrib.filters.admin import TextFilter

from apps.runs.models import Step
from remit.text import storable


class Exactly(TextFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = storable(self.value() or "").strip()
        return self.narrow(queryset, value) if value else queryset

    def narrow(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(**{self.parameter_name: value})


class ByPerson(Exactly):
    title, parameter_name = _("person"), "person"


class BySystem(Exactly):
    title, parameter_name = _("system"), "system"


class ByController(Exactly):
    title, parameter_name = _("controller"), "controller"


class ByControllerUsed(ByController):
    def narrow(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(pk__in=Step.objects.filter(controller=value).values("session"))


class ByError(Exactly):
    title, parameter_name = _("error code"), "error"


class ByRevision(Exactly):
    title, parameter_name = _("revision"), "revision"

    def narrow(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return super().narrow(queryset, value) if value.isdecimal() and len(value) < 10 else queryset.none()
