"""Wakes the background work that follows a save or a release."""

from typing import Any

from celery import current_app
from django.dispatch import receiver

from apps.registry.signals import released, revision_made


@receiver([revision_made, released])
def _mirror(**kwargs: Any) -> None:
    current_app.send_task("changes.mirror")


@receiver(revision_made)
def _examine(**kwargs: Any) -> None:
    current_app.send_task("changes.examine")
