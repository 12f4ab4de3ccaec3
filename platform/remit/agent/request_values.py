"""What a request says, as a person is shown it and as one write is told from another."""

import re
from functools import cached_property
from typing import Any

from remit.agent.redaction import HIDDEN, Redactor
from remit.policy import urls
from remit.policy.fields import Fields, Unreadable, by_name
from remit.policy.request import Request
from remit.policy.schema import digest

_PRIVATE = re.compile(r"password|passwd|pwd|csrf|xsrf|nonce|(^|_|verification)token$", re.IGNORECASE)
_LONGEST_BODY, _LONGEST_URL = 10_000, 300


class RequestValues:
    def __init__(self, request: Request, redactor: Redactor) -> None:
        self._request, self._redactor = request, redactor
        self.address = urls.parse(request.url)
        self.target = f"{request.method} {redactor.text(request.url)[:_LONGEST_URL]}"

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """Without passwords and anti-forgery tokens, which also differ between two sendings of one form."""
        leaves = self._read.leaves if self._read else []
        return by_name((names, HIDDEN if _PRIVATE.search(names[-1]) else value) for names, value in leaves)

    @cached_property
    def shown(self) -> dict[str, Any]:
        values = {name: found[0] if len(found) == 1 else found for name, found in self.fields.items()}
        return values | ({"body": self._unnamed[:_LONGEST_BODY]} if self._unnamed else {})

    @cached_property
    def identity(self) -> str:
        is_rpc = {"method", "params"} <= self.fields.keys()  # whose `id` only numbers the calls
        fields = {name: values for name, values in self.fields.items() if not (is_rpc and name == "id")}
        place = self.address.origin + self.address.path if self.address else ""
        return digest(self._redactor.data([self._request.method, place, sorted(fields.items()), self._unnamed]))

    @cached_property
    def _unnamed(self) -> str:
        """A body that has no fields, such as XML or a bare list."""
        body = self._request.body or b""
        unnamed = self._read is not None and (self._read.opaque or (body.startswith(b"[") and b"{" not in body))
        return self._redactor.text(body.decode(errors="replace")) if unnamed else ""

    @cached_property
    def _read(self) -> Fields | None:
        try:
            return Fields(self._request, self.address.query if self.address else "")
        except Unreadable:
            return None
