"""Each person's saved logins: credentials, or a browser state that they captured by signing in by hand."""

import json
from typing import Any, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, FiniteFloat, ValidationError

from apps.accounts import vault
from apps.accounts.models import User
from apps.registry import serving
from remit.agent.ports import Login
from remit.errors import Forbidden, Refused
from remit.policy import urls
from remit.policy.compiled import Policy

MAX_STATE_BYTES = 2 * 1024 * 1024


class _Cookie(BaseModel):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: FiniteFloat = -1
    httpOnly: bool = False
    secure: bool = False
    sameSite: Literal["Strict", "Lax", "None"] = "Lax"


class _Item(BaseModel):
    name: str
    value: str


class _Storage(BaseModel):
    origin: str
    localStorage: list[_Item] = []


class _State(BaseModel):
    cookies: list[_Cookie]
    origins: list[_Storage] = []


def policy_serving(user: User) -> Policy:
    return serving.policy_of(serving.revision_for(user))


def save_login(user: User, system: str, *, username: str = "", password: str = "", state: Any = None) -> None:
    policy = policy_serving(user)
    if not policy.may_use(system, user.role_set):
        raise Forbidden(_("None of your roles may use {system}.").format(system=system))
    if state is None and not password:
        raise Refused(_("Give a user name and password, or a browser state."))
    login = Login(username.strip(), password, None if state is None else _own_part(state, policy, system))
    vault.save_login(user, system, login, actor=user.actor)


def read_state(content: bytes) -> Any:
    if len(content) > MAX_STATE_BYTES:
        raise Refused(_("A browser state can have up to 2 MB."))
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refused(_("This file is not JSON: {problem}").format(problem=error)) from None


def _own_part(data: Any, policy: Policy, system: str) -> dict[str, Any]:
    """A person's browser also holds cookies of other sites. Those are not stored."""
    try:
        state = _State.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        message = _("This is not a browser state in Playwright's format. At {place}: {problem}")
        raise Refused(message.format(place=".".join(map(str, first["loc"])) or "/", problem=first["msg"])) from None
    origins = {*policy.origins_of(system), *policy.systems[system].extra_origins}
    state.cookies = [cookie for cookie in state.cookies if any(_goes_to(cookie, origin) for origin in origins)]
    state.origins = [each for each in state.origins if origins.intersection(urls.origin_patterns(each.origin))]
    if not (state.cookies or state.origins):
        raise Refused(_("This browser state holds nothing for {origins}.").format(origins=", ".join(sorted(origins))))
    return state.model_dump()


def _goes_to(cookie: _Cookie, origin: str) -> bool:
    host = origin.partition("://")[2]
    host = host.rpartition(":")[0] if host.rpartition(":")[2].isdigit() else host
    domain = "." + cookie.domain.lower().removeprefix(".")
    return f".{host}".endswith(domain) or (host.startswith("*.") and domain.endswith(host[1:]))
