"""Where Remit is served, and what browsers are told to allow. An https REMIT_URL turns on all that TLS permits."""

from urllib.parse import urlsplit

from remit_site.settings.environment import HOME, env

DEBUG = env.bool("REMIT_DEBUG", False)

# `remit up` leaves its address in the data folder, for the commands that run beside it.
_address = HOME / "address"
REMIT_URL = env.str("REMIT_URL", _address.read_text() if _address.exists() else "http://127.0.0.1:8000").rstrip("/")
_url = urlsplit(REMIT_URL)
ALLOWED_HOSTS = [_url.hostname, "127.0.0.1", "localhost", "[::1]", *env.list("REMIT_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]

# Cookies ignore ports, and business systems on the same host may be Django sites too.
SESSION_COOKIE_NAME = "remit_session"
SESSION_COOKIE_AGE = env.int("REMIT_SIGN_IN_HOURS", 12) * 3600

if _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'", "'unsafe-eval'"],  # the admin theme's Alpine.js evaluates its attributes
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 50 * 1024 * 1024  # as large as a configuration may be
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
