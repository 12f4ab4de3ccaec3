"""Settings, URLs, the Celery app and the `remit` command."""
