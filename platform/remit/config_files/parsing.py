"""Reads YAML as it was typed: repeated keys are errors, `no` and `007` stay text, and every key knows its line."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NoReturn

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from remit.language import gettext as _
from remit.policy.problems import InvalidConfig, Place, Problem
from remit.policy.schema.base import TypedNumber

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 500_000

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+([eE][-+][0-9]{1,2})?")
_WORDS = {"true": True, "false": False, "null": None, "~": None}
# Under these keys the schema takes any JSON, so it cannot tell later whether `True` was meant as text.
_JSON_KEYS = {"parameters", "input_schema", "output_schema", "json", "extra_body", "arguments"}
# Deleting the last item of a block list leaves its key blank, and that must not lift the limit.
_LIMITS = {"allowed_roles", "roles", "only", "groups"}
_BLANK = object()


class YamlFile:
    def __init__(self, name: str, content: bytes | str) -> None:
        self.name = name
        self.lines: dict[Place, int] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased = 0
        self._events: Iterator[Any] = yaml.parse(content, Loader=yaml.CBaseLoader)

    def documents(self) -> Iterator[Any]:
        try:
            for event in self._events:
                if isinstance(event, yaml.DocumentStartEvent):
                    self.lines.setdefault((), (root := next(self._events)).start_mark.line + 1)
                    value = self._read(root, ())
                    if value is not _BLANK:
                        yield value
        except yaml.MarkedYAMLError as error:
            message = _("This is not valid YAML: {detail}").format(detail=error.problem)
            if "cannot start any token" in message:  # LibYAML does not say which
                advice = _("Indent with spaces, not tabs. Remove ``` lines. Quote text that starts with a symbol.")
                message = f"{message}. {advice}"
            self._refuse((), message, error.problem_mark.line + 1 if error.problem_mark else 0)
        except (yaml.YAMLError, UnicodeError) as error:
            detail = getattr(error, "reason", error)
            self._refuse((), _("This file is not UTF-8 text ({detail}). Save it as UTF-8.").format(detail=detail), 0)

    def _read(self, event: Any, path: Place) -> Any:
        kind, before = type(event), self._values
        if kind is ScalarEvent and event.tag is None and event.anchor is None:  # nearly every value
            self._values += 1
            return event.value if event.style else _plain(event.value, path)
        line = event.start_mark.line + 1
        if kind is AliasEvent:
            return self._alias(event.anchor, path, line)
        self._values += 1
        if len(path) > MAX_DEPTH:
            self._refuse(path[:3], _("This is nested more than {limit} deep.").format(limit=MAX_DEPTH), line)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            self._refuse(path, _("YAML tags such as {tag} are not supported.").format(tag=event.tag), line)
        if kind is ScalarEvent:
            value = event.value if event.style or event.tag else _plain(event.value, path)
        else:
            value = self._mapping(path) if kind is MappingStartEvent else self._sequence(path)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _alias(self, anchor: Any, path: Place, line: int) -> Any:
        if anchor not in self._anchors:
            self._refuse(path, _('No anchor is called "{name}". For text, use quotes.').format(name=anchor), line)
        value, size = self._anchors[anchor]
        self._values += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            self._refuse(path, _("Its aliases make this file too large."), line)
        return deepcopy(value) if isinstance(value, dict | list) else value

    def _sequence(self, path: Place) -> list[Any]:
        items: list[Any] = []
        while type(event := next(self._events)) is not SequenceEndEvent:
            self.lines.setdefault(place := (*path, len(items)), event.start_mark.line + 1)
            if (item := self._read(event, place)) is not _BLANK:
                items.append(item)
        return items

    def _mapping(self, path: Place) -> dict[str, Any]:
        found: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        seen: dict[str, int] = {}
        while type(event := next(self._events)) is not MappingEndEvent:
            line = event.start_mark.line + 1
            if type(event) is not ScalarEvent:
                self._refuse(path, _("A key must be text. Put a value that starts with { in quotes."), line)
            place = (*path, key := event.value)
            if key in seen:
                message = _("This key is repeated. It first appears at {place}.")
                self._refuse(place, message.format(place=f"{self.name}:{seen[key]}"), line)
            seen[key] = self.lines[place] = line
            value = self._read(next(self._events), place)
            if key == "<<" and not event.style:
                merged = self._merge(value, path, line)
            elif value is not _BLANK:
                found[key] = value
            elif len(path) == 1 or _in_json(path):
                found[key] = None
            elif path and key in _LIMITS:
                found[key] = []
        return merged | found if merged else found

    def _merge(self, value: Any, path: Place, line: int) -> dict[str, Any]:
        sources = value if isinstance(value, list) else [value]
        if not all(isinstance(source, dict) for source in sources):
            self._refuse(path, _("Only mappings can be merged with <<."), line)
        return {key: item for source in reversed(sources) for key, item in source.items()}

    def _refuse(self, path: Place, message: str, line: int) -> NoReturn:
        raise InvalidConfig([Problem(path, message, self.name, line)]) from None


def _in_json(path: Place) -> bool:
    return not _JSON_KEYS.isdisjoint(path[2:])


def _plain(text: str, path: Place) -> Any:
    if not text:
        return _BLANK
    if text in _WORDS or (text.lower() in _WORDS and _in_json(path)):
        return _WORDS[text.lower()]
    if text[0] not in "-0123456789":
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return TypedNumber(text) if _DECIMAL.fullmatch(text) else text
