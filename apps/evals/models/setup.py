"""Targets, the weekly schedule and who is told: one row, edited in the admin."""

from datetime import time

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from apps.evals.models.runs import Depth
from remit.scoring.metrics import DEFAULT_TARGETS


def default_targets() -> dict[str, float]:
    return dict(DEFAULT_TARGETS)


def default_zone() -> str:
    return str(settings.TIME_ZONE)


def weekdays() -> list[tuple[int, str]]:
    return list(WEEKDAYS.items())


class Setup(models.Model):
    class Format(models.TextChoices):
        JSON = "json", _("JSON with a text field (Slack, Mattermost, your own)")
        DINGTALK = "dingtalk", _("DingTalk or WeCom robot")
        FEISHU = "feishu", _("Feishu robot")

    targets = models.JSONField(default=default_targets)
    weekly = models.BooleanField(_("score the live revision every week"), default=True)
    weekday = models.PositiveSmallIntegerField(_("day"), choices=weekdays, default=0)
    at = models.TimeField(_("time"), default=time(7))
    zone = models.CharField(_("time zone"), max_length=64, default=default_zone)
    depth = models.CharField(_("depth"), max_length=8, choices=Depth, default=Depth.FULL)
    repeats = models.PositiveSmallIntegerField(_("repeats"), default=1)
    scheduled_until = models.DateTimeField(default=timezone.now)  # every slot up to here has its run
    accounts = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    emails = models.JSONField(default=list)
    webhook_encrypted = models.TextField(blank=True)  # a robot's address holds its token
    webhook_format = models.CharField(_("webhook format"), max_length=10, choices=Format, default=Format.JSON)

    def __str__(self) -> str:
        return str(_("Targets and schedule"))

    @classmethod
    def current(cls) -> "Setup":
        """Unsaved until something writes to it, so that reading a page writes nothing."""
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "Setup":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]
