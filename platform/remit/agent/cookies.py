"""Cookies in storage-state format, for calls that are made with no browser."""

import time
from collections.abc import Iterable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

Cookie = dict[str, Any]


def header(cookies: Iterable[Cookie], url: str) -> str:
    """The Cookie header that a browser would send to this address."""
    parts = urlsplit(url)
    host, path = parts.hostname or "", parts.path or "/"
    secure = parts.scheme == "https" or host in ("localhost", "127.0.0.1", "::1") or host.endswith(".localhost")
    sent = [
        cookie
        for cookie in cookies
        if covers(cookie["domain"], host)
        and f"{path}/".startswith(cookie.get("path", "/").rstrip("/") + "/")
        and (secure or not cookie.get("secure"))
        and not _has_expired(cookie)
    ]
    sent.sort(key=lambda cookie: -len(cookie.get("path", "/")))
    return "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in sent)


def covers(domain: str, host: str) -> bool:
    return host == domain or (domain.startswith(".") and f".{host}".endswith(domain))


def received(set_cookie: Iterable[str], url: str) -> list[Cookie]:
    """A response's cookies, but for any that it tries to set on another site."""
    parts = urlsplit(url)
    host, folder = parts.hostname or "", parts.path.rpartition("/")[0] or "/"
    found = (_parse(line, host, folder) for line in set_cookie)
    return [cookie for cookie in found if cookie["name"] and covers(cookie["domain"], host)]


def merged(old: Iterable[Cookie], new: Iterable[Cookie]) -> list[Cookie]:
    latest = {(cookie["name"], cookie["domain"], cookie.get("path", "/")): cookie for cookie in (*old, *new)}
    return [cookie for cookie in latest.values() if not _has_expired(cookie)]


def _parse(line: str, host: str, folder: str) -> Cookie:
    """By hand, because http.cookies drops a whole line over one attribute that it does not know."""
    (name, _, value), *rest = (part.strip().partition("=") for part in line.split(";"))
    attributes = {key.lower(): text for key, _, text in rest}
    domain = attributes.get("domain", "").lstrip(".").lower()
    return {
        "name": name,
        "value": value,
        "domain": f".{domain}" if domain else host,
        "path": attributes.get("path") or folder,
        "expires": _expiry(attributes),
        "httpOnly": "httponly" in attributes,
        "secure": "secure" in attributes,
    }


def _expiry(attributes: dict[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return max(time.time() + int(attributes["max-age"]), 1)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(attributes["expires"]).timestamp(), 1)
    return -1


def _has_expired(cookie: Cookie) -> bool:
    return bool(0 <= cookie.get("expires", -1) <= time.time())
