"""The Celery app. Each Django app lists its tasks in `tasks.py`, and its periodic ones in `tasks.SCHEDULE`."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from celery import Celery
from celery.signals import beat_init
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "remit_site.settings")

app = Celery("remit")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@beat_init.connect
def _add_schedules(sender: Any, **kwargs: Any) -> None:
    for name in settings.REMIT_APPS:
        if find_spec(module := f"apps.{name}.tasks"):
            sender.scheduler.update_from_dict(getattr(import_module(module), "SCHEDULE", {}))
