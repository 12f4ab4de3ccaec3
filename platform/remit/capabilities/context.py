"""What one call may know: the request, the business data that its controller declares, and its own scratch."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from datetime import date
from types import MappingProxyType
from typing import Any
from uuid import uuid4

from pydantic_core import to_jsonable_python

from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _
from remit.policy.schema import Controller
from remit.request_id import request_id

MASK = "***"


def request_layer(user: str, roles: Collection[str], system: str | None) -> dict[str, Any]:
    return {
        "user_id": user,
        "roles": sorted(roles),
        "system": system,
        "request_id": request_id.get() or uuid4().hex,
        "today": date.today().isoformat(),
    }


def mask(data: Any, fields: Collection[str]) -> Any:
    """A copy, with these fields hidden at any depth."""
    if isinstance(data, dict):
        return {key: MASK if key in fields else mask(value, fields) for key, value in data.items()}
    return [mask(value, fields) for value in data] if isinstance(data, list) else data


class Context:
    """Made for one call. It holds copies, so nothing reaches the conversation but the `changes` of a good call."""

    def __init__(
        self,
        controller: Controller,
        request: Mapping[str, Any],
        data: Mapping[str, Any] = MappingProxyType({}),
        exchanges: Sequence[Mapping[str, str]] = (),
    ) -> None:
        access = controller.context
        self.request = MappingProxyType(deepcopy(dict(request)))
        self.scratch: dict[str, Any] = {}
        self.changes: dict[str, Any] = {}
        self.history = _trim(exchanges, request.get("system"), access.history)
        self._readable = frozenset({*controller.required_context, *access.reads})
        self._writable = frozenset(access.writes)
        known = {**data, **request}
        self._data = mask({key: known[key] for key in self._readable if key in known}, controller.masked)

    @property
    def visible(self) -> dict[str, Any]:
        return deepcopy(self._data)  # type: ignore[no-any-return]

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self._readable:
            raise Failure(ErrorCode.PERMISSION_DENIED, _("This controller may not read {key}.").format(key=key))
        return deepcopy(self.changes.get(key, self._data.get(key, default)))

    def set(self, key: str, value: Any) -> None:
        if key not in self._writable:
            raise Failure(ErrorCode.PERMISSION_DENIED, _("This controller may not write {key}.").format(key=key))
        self.changes[key] = to_jsonable_python(value)


def _trim(exchanges: Sequence[Mapping[str, str]], system: str | None, count: int) -> tuple[dict[str, str], ...]:
    own = [exchange for exchange in exchanges if exchange.get("system") == system]
    return tuple({part: exchange.get(part, "") for part in ("request", "answer")} for exchange in own[::-1][:count])[
        ::-1
    ]
