"""Celery. A database row is the job and a message only wakes a worker, so messages are acknowledged early."""

from remit_site.settings.environment import HOME, env

_server = env.str("REMIT_BROKER_URL", "")
CELERY_BROKER_URL = _server or "localhost"  # kombu wants a host even for a file
CELERY_BROKER_TRANSPORT = None if _server else "remit_site.broker:Transport"
REMIT_BROKER_FILE = HOME / "broker.sqlite3"
REMIT_WEB_WORKERS = env.int("REMIT_WEB_WORKERS", 2)
REMIT_SESSION_WORKERS = env.int("REMIT_SESSION_WORKERS", 8)
REMIT_BACKGROUND_WORKERS = env.int("REMIT_BACKGROUND_WORKERS", 3)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 3, "socket_keepalive": True, "health_check_interval": 15}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Sessions have workers of their own, so that one that waits for a person holds up no eval or indexing.
CELERY_TASK_DEFAULT_QUEUE = "background"
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_BEAT_MAX_LOOP_INTERVAL = 5
