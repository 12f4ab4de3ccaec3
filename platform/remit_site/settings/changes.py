"""Review, gradual release and Git."""

from remit_site.settings.environment import HOME, env

REMIT_GIT_FOLDER = HOME / "config.git"
REMIT_GIT_REMOTE = env.str("REMIT_GIT_REMOTE", "")
REMIT_GIT_TIMEOUT = env.int("REMIT_GIT_TIMEOUT", 120)  # seconds for one exchange with the remote

# How many ended sessions each side of a gradual release needs before it can be rolled back automatically.
REMIT_ROLLBACK_SESSIONS = env.int("REMIT_ROLLBACK_SESSIONS", 30)
