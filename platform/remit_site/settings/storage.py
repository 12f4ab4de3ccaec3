"""The database, files and keys."""

from remit_site.home import private_key
from remit_site.settings.environment import HOME, env

REMIT_HOME = HOME
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("REMIT_SECRET_KEY", "") or private_key(HOME / "secret.key")
REMIT_ENCRYPTION_KEYS = env.list("REMIT_ENCRYPTION_KEYS", default=[])
REMIT_ENCRYPTION_KEY_FILE = HOME / "encryption.keys"
if not REMIT_ENCRYPTION_KEYS:
    private_key(REMIT_ENCRYPTION_KEY_FILE)

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "remit.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",  # a deferred transaction fails, without waiting, when it starts to write
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON",
    },
}
_database = env.db_url("REMIT_DATABASE_URL") if env.str("REMIT_DATABASE_URL", "") else _SQLITE
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = env.str("REMIT_FILES", str(HOME / "files"))
FILE_UPLOAD_PERMISSIONS = 0o600
