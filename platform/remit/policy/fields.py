"""Reads the named values of a request: its query, form, multipart and JSON fields."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from email.message import Message
from email.parser import BytesParser
from email.policy import HTTP
from email.utils import collapse_rfc2231_value
from functools import cached_property, lru_cache
from typing import Any
from unicodedata import normalize
from urllib.parse import parse_qsl

from remit.policy.request import Request

MAX_BODY_BYTES = 32 * 1024 * 1024
_MAX_FIELDS = 100_000
_OVERRIDE_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_OVERRIDE_FIELDS = ("_method", "@method")


class Unreadable(Exception):
    """The body is missing, compressed, too large, or not what it claims to be."""


class _Object(list[tuple[str, Any]]):
    """A JSON object with its repeated keys, since servers differ on which one counts."""


def fold(text: str) -> str:
    return normalize("NFKC", text).strip().casefold()


def by_name(leaves: Iterable[tuple[tuple[str, ...], str]]) -> dict[str, list[str]]:
    """A value counts for every key that it stands under."""
    found: dict[str, list[str]] = {}
    for names, value in leaves:
        for name in names:
            found.setdefault(name, []).append(value)
    return found


class Fields:
    def __init__(self, request: Request, query: str) -> None:
        self.leaves: list[tuple[tuple[str, ...], str]] = []  # each value with its names, of which its own is last
        self.opaque = False  # there is a body in a format that has no fields for us, such as XML
        self._headers = {name.lower(): value for name, value in request.headers.items()}
        self._other_readings: list[tuple[str, str]] = []
        try:
            self._read_form(query.removeprefix("?"))
            self._read_body(request.body)
        except (ValueError, RecursionError, LookupError) as error:
            raise Unreadable from error
        overrides = [self._headers[name] for name in _OVERRIDE_HEADERS if name in self._headers]
        overrides += [
            value for name, values in self.values.items() if name.lower() in _OVERRIDE_FIELDS for value in values
        ]
        self.methods = {method.strip().upper() for method in (request.method, *overrides) if method.strip()}

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """Every occurrence of each name."""
        return by_name(self.leaves)

    @cached_property
    def loose(self) -> dict[str, list[str]]:
        """The fields as a forgiving server might read them: in any case, and with `order[price]` as `price`."""
        found: dict[str, list[str]] = defaultdict(list)
        pairs = [(name, value) for name, values in self.values.items() for value in values]
        for name, value in pairs + self._other_readings:
            for part in {fold(name), *re.split(r"[\[\].]+", fold(name))}:
                found[part].append(fold(value))
        return found

    def _read_body(self, body: bytes | None) -> None:
        if body == b"":
            return
        if (
            body is None
            or len(body) > MAX_BODY_BYTES
            or self._headers.get("content-encoding", "identity") != "identity"
        ):
            raise Unreadable
        kind, charset = _media_type(self._headers.get("content-type", "text/plain"))
        if kind.startswith("multipart/"):
            self._read_multipart(body)
            return
        text = body.decode(charset, errors="replace").removeprefix("\ufeff")
        if kind.endswith("json"):
            self._walk(_parse_json(text), ())
        elif kind == "application/x-www-form-urlencoded":
            self._read_json_within(text, ())  # jQuery's default label for any body
            self._read_form(text)
            self.opaque = text.lstrip().startswith("<")
        else:
            self.opaque = not self._read_json_within(text, ())

    def _read_form(self, text: str) -> None:
        for name, value in parse_qsl(text, keep_blank_values=True, max_num_fields=_MAX_FIELDS):
            self._add(name, value)
        if ";" in text:
            self._other_readings += parse_qsl(text.replace(";", "&"), keep_blank_values=True)

    def _read_multipart(self, body: bytes) -> None:
        if body.count(b"\n") <= 1 and body.rstrip().endswith(b"--"):  # a form with no fields
            return
        head = f"Content-Type: {self._headers['content-type']}\r\n\r\n".encode()
        message = BytesParser(policy=HTTP).parsebytes(head + body)
        if not message.is_multipart() or message.defects:
            raise Unreadable
        for part in message.walk():
            name = part.get_param("name", header="content-disposition")
            content = part.get_payload(decode=True)
            if name is not None and isinstance(content, bytes):
                self._add(collapse_rfc2231_value(name), part.get_filename() or content.decode(errors="replace"))

    def _add(self, name: str, value: str) -> None:
        if not self._read_json_within(value, (name,)):
            self.leaves.append(((name,), value))

    def _read_json_within(self, text: str, names: tuple[str, ...]) -> bool:
        if not text.lstrip().startswith(("{", "[")):
            return False
        try:
            self._walk(_parse_json(text), names)
        except json.JSONDecodeError:
            return False
        return True

    def _walk(self, node: Any, names: tuple[str, ...]) -> None:
        if isinstance(node, _Object) and node:
            for name, child in node:
                self._walk(child, (*(outer for outer in names if outer != name), name))
        elif isinstance(node, list) and node:
            for child in node:
                self._walk(child, names)
        else:
            text = node if isinstance(node, str) else "" if isinstance(node, list) else json.dumps(node)
            if names:
                self.leaves.append((names, text))


@lru_cache(maxsize=64)
def _media_type(content_type: str) -> tuple[str, str]:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_type(), header.get_content_charset("utf-8")


def _parse_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_Object, parse_float=str, parse_int=str, strict=False)
