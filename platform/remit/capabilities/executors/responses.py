"""Turns an HTTP response into plain data, or into one of the six error codes."""

import csv
import io
from typing import TYPE_CHECKING, Any

import httpx

from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

_CODES = {
    ErrorCode.INVALID_PARAM: (400, 409, 412, 413, 414, 422),
    ErrorCode.PERMISSION_DENIED: (401, 403, 407, 423, 451),
    ErrorCode.NOT_FOUND: (404, 410),
    ErrorCode.UPSTREAM_TIMEOUT: (408, 504),
    ErrorCode.RATE_LIMITED: (429,),
}


def code_of(status: int) -> ErrorCode:
    return next((code for code, statuses in _CODES.items() if status in statuses), ErrorCode.UPSTREAM_ERROR)


def wants_sign_in(response: httpx.Response) -> bool:
    if response.status_code == 401:
        return True
    return _is(response, "html") and b"password" in response.content and _asks_for_password(response)


def read(response: httpx.Response) -> Any:
    if not response.is_success:
        message = _("The system answered {status}. {detail}")
        detail = _complaint(response)[:300]
        raise Failure(code_of(response.status_code), message.format(status=response.status_code, detail=detail).strip())
    try:
        return _content(response)
    except (ValueError, RecursionError, csv.Error):
        raise Failure(ErrorCode.UPSTREAM_ERROR, _("The system's answer could not be read.")) from None


def _content(response: httpx.Response) -> Any:
    if not response.content:
        return None
    if _is(response, "json"):
        return response.json()
    if _is(response, "html"):
        return _page_text(_page(response))
    if _is(response, "csv"):
        return list(csv.DictReader(io.StringIO(response.text.removeprefix("\ufeff"), newline=""), restkey=""))
    if b"\0" in response.content:
        return {"content_type": response.headers.get("content-type", ""), "bytes": len(response.content)}
    try:
        return response.json() if response.content.lstrip()[:1] in b"[{" else response.text
    except ValueError:
        return response.text


def _complaint(response: httpx.Response) -> str:
    try:
        content = _content(response)
    except (ValueError, RecursionError, csv.Error):
        return ""
    while isinstance(content, dict):
        content = next((content[key] for key in ("message", "detail", "error", "msg") if key in content), None)
    return " ".join(content.split()) if isinstance(content, str) else ""


def _is(response: httpx.Response, kind: str) -> bool:
    return kind in response.headers.get("content-type", "").lower()


def _page(response: httpx.Response) -> "BeautifulSoup":
    from bs4 import BeautifulSoup

    return BeautifulSoup(response.content, "lxml", from_encoding=response.charset_encoding)


def _asks_for_password(response: httpx.Response) -> bool:
    """One password box is a sign-in form. Two or more are a form for changing it."""
    return len(_page(response).select("input[type=password]")) == 1


def _page_text(page: "BeautifulSoup") -> str:
    for hidden in page.select("head, script, style, template, [hidden]"):
        hidden.extract()
    for row in reversed(page.select("tr")):
        row.replace_with(" | ".join(cell.get_text(" ", strip=True) for cell in row.find_all(["th", "td"])))
    return page.get_text("\n", strip=True)
