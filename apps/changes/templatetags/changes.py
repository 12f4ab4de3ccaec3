from typing import Any

from django import template
from django.utils.translation import gettext as _

from apps.changes import findings
from apps.changes.git import syncing
from apps.changes.models import Clearance
from apps.changes.request import gradual_release, pending
from apps.evals.live_rates import Rate
from apps.registry import serving
from remit.policy.schema import EVERY

register = template.Library()


@register.simple_tag
def standing() -> dict[str, Any]:
    """What the home page says about change control."""
    latest = serving.latest_release()
    undone = latest and Clearance.objects.filter(release=latest, kind=Clearance.Kind.ROLLBACK).exists()
    return {
        "released": bool(latest),
        "change": pending(),
        "gradual": gradual_release(),
        "rollback": undone and latest,
        "git": syncing.trouble(),
    }


@register.inclusion_tag("changes/pager.html", takes_context=True)
def pager(context: dict[str, Any], shown: Any, name: str = "page") -> dict[str, Any]:
    """A page may hold several lists, each paged by a parameter of its own."""

    def link(number: int) -> str:
        query = context["request"].GET.copy()
        query[name] = number
        return f"?{query.urlencode()}#{name}"

    return {"shown": shown, "previous": link(shown.number - 1), "next": link(shown.number + 1)}


@register.filter
def role_name(role: str) -> str:
    return _("everyone") if role == EVERY else role


@register.filter
def kind_name(kind: str) -> str:
    return str(findings.KINDS[kind])


@register.filter
def share_of(rate: Rate) -> str:
    return "–" if rate.value is None else f"{rate.value:.1%}"
