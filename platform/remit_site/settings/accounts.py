"""Signing in: passwords with lock-out, and OpenID Connect."""

from datetime import timedelta

from remit_site.settings.environment import env

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

AXES_FAILURE_LIMIT = env.int("REMIT_LOGIN_ATTEMPTS", 5)
AXES_COOLOFF_TIME = timedelta(minutes=env.int("REMIT_LOCKOUT_MINUTES", 15))
AXES_LOCKOUT_PARAMETERS = ["username"]  # behind a proxy, everyone has the same address
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "apps.accounts.signing_in.locked_out"
AXES_ENABLE_ADMIN = False
AXES_DISABLE_ACCESS_LOG = True  # the audit log has it
SILENCED_SYSTEM_CHECKS = ["axes.W006"]

OIDC_RP_CLIENT_ID = env.str("REMIT_OIDC_CLIENT_ID", "")
if OIDC_RP_CLIENT_ID:
    AUTHENTICATION_BACKENDS.append("apps.accounts.openid.Backend")
OIDC_RP_CLIENT_SECRET = env.str("REMIT_OIDC_CLIENT_SECRET", "")
OIDC_OP_AUTHORIZATION_ENDPOINT = env.str("REMIT_OIDC_AUTHORIZATION_URL", "")
OIDC_OP_TOKEN_ENDPOINT = env.str("REMIT_OIDC_TOKEN_URL", "")
OIDC_OP_USER_ENDPOINT = env.str("REMIT_OIDC_USERINFO_URL", "")
OIDC_OP_JWKS_ENDPOINT = env.str("REMIT_OIDC_JWKS_URL", "")
OIDC_RP_SCOPES = env.str("REMIT_OIDC_SCOPES", "openid profile email")
OIDC_RP_SIGN_ALGO = "RS256"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10
LOGIN_REDIRECT_URL_FAILURE = "/login/?refused=1"
REMIT_OIDC_GROUPS_CLAIM = env.str("REMIT_OIDC_GROUPS_CLAIM", "groups")
REMIT_OIDC_GROUP_ROLES: dict[str, list[str]] = env.json("REMIT_OIDC_GROUP_ROLES", {})

# Accounts lie below the registry, so the site tells them where to find its roles and systems.
REMIT_KNOWN_KEYS = "remit_site.known_keys.known_keys"
