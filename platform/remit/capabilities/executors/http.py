"""`http` controllers: a templated request, sent with the person's login or a stored secret."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from ssl import SSLContext
from typing import Any
from urllib.parse import quote

import httpx

from remit.capabilities import templates
from remit.capabilities.executors import responses
from remit.capabilities.executors.call import Call
from remit.capabilities.outcome import ErrorCode, Failure
from remit.capabilities.ports import Environment
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.request import Request
from remit.policy.schema.controllers import HttpCall

MAX_REDIRECTS = 5
MAX_BYTES = 20 * 1024 * 1024
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


async def run(call: Call) -> Any:
    assert call.controller.http is not None
    return await send(call.controller.http, call.values, call.env)


async def send(spec: HttpCall, values: Mapping[str, Any], env: Environment) -> Any:
    request = await _build(spec, values, env)
    uses_cookies = spec.auth == "cookies" and not spec.secret
    response = await _follow(request, env, uses_cookies)
    if uses_cookies and responses.wants_sign_in(response):
        # Only a refusal shows that a write did not happen, and so may be sent again.
        refused = request.method in _SAFE_METHODS or response.status_code == 401
        if await env.renew_login() and refused:
            response = await _follow(request, env, uses_cookies)
        if responses.wants_sign_in(response):
            raise Failure(ErrorCode.PERMISSION_DENIED, _("The system asks for a sign-in."))
    return responses.read(response)


async def _build(spec: HttpCall, values: Mapping[str, Any], env: Environment) -> httpx.Request:
    body = templates.fill(spec.json_body, values)
    headers = await _headers(spec, values, env)
    try:
        return httpx.Request(
            spec.method,
            env.base_url + templates.fill_text(spec.path, values, _path_segment),
            params=_fields(spec.query, values) or None,
            data=_fields(spec.form, values) if spec.form else None,
            json=None if body is templates.ABSENT else body,
            headers=headers,
        )
    except (httpx.InvalidURL, ValueError) as error:
        raise Failure(ErrorCode.INVALID_PARAM, _("These values cannot be sent: {cause}").format(cause=error)) from None


def _path_segment(text: str) -> str:
    if not text or {".", ".."} & set(text.replace("\\", "/").replace(";", "/").split("/")):
        raise Failure(ErrorCode.INVALID_PARAM, _('"{value}" cannot be part of an address.').format(value=text))
    return quote(text, safe="")


def _fields(template: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, list[str]]:
    return {
        name: [templates.as_text(part) for part in (value if isinstance(value, list) else [value])]
        for name, value in templates.fill(template, values).items()
        if value is not None
    }


async def _headers(spec: HttpCall, values: Mapping[str, Any], env: Environment) -> httpx.Headers:
    headers = httpx.Headers({"Accept": "application/json, */*;q=0.8", "User-Agent": "Remit"}, encoding="utf-8")
    if spec.secret:
        values = {**values, "secret": await env.secret(spec.secret)}
        if "secret" not in templates.placeholders(spec.headers):
            headers["Authorization"] = f"Bearer {values['secret']}"
    elif spec.auth == "basic":
        headers["Authorization"] = "Basic " + b64encode(":".join(await env.credentials()).encode()).decode()
    for name, value in templates.fill(spec.headers, values).items():
        if not (text := templates.as_text(value).strip()).isprintable():
            raise Failure(ErrorCode.INVALID_PARAM, _("The header {name} cannot hold a line break.").format(name=name))
        headers[name] = text
    return headers


async def _follow(request: httpx.Request, env: Environment, uses_cookies: bool) -> httpx.Response:
    writes = request.method not in _SAFE_METHODS
    async with httpx.AsyncClient(verify=_tls(), timeout=None, trust_env=False) as client:
        for hop in range(MAX_REDIRECTS + 1):
            try:
                response = await _exchange(client, request, env, uses_cookies)
            except Failure as failure:
                if hop and writes and failure.code is ErrorCode.PERMISSION_DENIED:
                    warning = _("The change may have been made: check before trying again.")
                    raise Failure(failure.code, f"{failure.message} {warning}") from None
                raise
            if not response.has_redirect_location:
                return response
            request = _redirected(request, response)
    raise Failure(ErrorCode.UPSTREAM_ERROR, _("The system redirected too many times."))


async def _exchange(
    client: httpx.AsyncClient, request: httpx.Request, env: Environment, uses_cookies: bool
) -> httpx.Response:
    url = str(request.url)
    await env.permit(Request(request.method, url, dict(request.headers), request.content))
    headers = request.headers.copy()
    if uses_cookies:
        headers.update(await env.login_headers(url))
    try:
        async with client.stream(request.method, url, headers=headers, content=request.content) as streamed:
            response = await _load(streamed)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        message = _("{host} could not be reached ({cause}).")
        raise Failure(
            ErrorCode.UPSTREAM_ERROR, message.format(host=request.url.host, cause=type(error).__name__)
        ) from None
    client.cookies.clear()
    if uses_cookies and (cookies := response.headers.get_list("set-cookie")):
        await env.keep_cookies(url, cookies)
    return response


async def _load(streamed: httpx.Response) -> httpx.Response:
    body = bytearray()
    async for chunk in streamed.aiter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise Failure(ErrorCode.UPSTREAM_ERROR, _("The answer is over {limit} MB.").format(limit=MAX_BYTES >> 20))
    streamed.headers.pop("content-encoding", None)
    return httpx.Response(streamed.status_code, headers=streamed.headers, content=bytes(body))


def _redirected(request: httpx.Request, response: httpx.Response) -> httpx.Request:
    """Headers may hold a secret, so they stay on their origin."""
    try:
        target = httpx.URL(urls.resolve(str(request.url), response.headers["location"]))
    except (ValueError, httpx.InvalidURL):
        raise Failure(ErrorCode.UPSTREAM_ERROR, _("The system redirected to something that is no address.")) from None
    repeats = response.status_code in (307, 308)
    same_origin = (target.scheme, target.netloc) == (request.url.scheme, request.url.netloc)
    headers = {
        name: value
        for name, value in request.headers.items()
        if (repeats if name.startswith("content-") else same_origin or name in ("accept", "user-agent"))
    }
    return httpx.Request(
        request.method if repeats else "GET",
        target,
        headers=httpx.Headers(headers, encoding="utf-8"),
        content=request.content if repeats else None,
    )


@cache
def _tls() -> SSLContext:
    """Loading the certificates takes longer than most calls."""
    return httpx.create_ssl_context()
