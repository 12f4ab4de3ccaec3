"""Gathers one file, or a folder of them, into a configuration."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from remit.config_files.exporting import FORMAT
from remit.config_files.parsing import YamlFile
from remit.language import gettext as _
from remit.policy.problems import InvalidConfig, Place, Problem
from remit.policy.schema import Config
from remit.policy.validation import validate

MAX_BYTES = 50 * 1024 * 1024
_FORMAT_LINE = re.compile(rb"(?:\xef\xbb\xbf)?# Remit configuration, format (\d{1,9})")


def load(path: Path | str) -> Config:
    return Sources.at(Path(path)).config()


def loads(content: str | bytes, name: str = "config.yaml") -> Config:
    return Sources({name: content}).config()


class Sources:
    """The merged content of some YAML files, which can say where each part came from."""

    def __init__(self, files: Mapping[str, bytes | str]) -> None:
        self._data: dict[str, Any] = {}
        self._origins: dict[Place, tuple[YamlFile, int]] = {}
        _check_size(sum(map(len, files.values())), next(iter(files), ""))
        problems: list[Problem] = []
        for name, content in files.items():
            try:
                problems += self._add(name, content)
            except InvalidConfig as invalid:
                problems += invalid.problems
        if not problems and not self._data:
            problems.append(Problem((), _("There is no configuration here."), ", ".join(files)))
        if problems:
            raise InvalidConfig(problems)

    @classmethod
    def at(cls, path: Path) -> "Sources":
        try:
            files = sorted(_yaml_files(path)) if path.is_dir() else [path]
            if not files:
                raise InvalidConfig([Problem((), _("This folder holds no .yaml file."), str(path))])
            _check_size(sum(file.stat().st_size for file in files), str(path))
            return cls({str(file): file.read_bytes() for file in files})
        except OSError as error:
            raise InvalidConfig([Problem((), str(error.strerror), str(error.filename))]) from None

    def config(self) -> Config:
        try:
            return validate(self._data)
        except InvalidConfig as invalid:
            raise InvalidConfig([self.locate(problem) for problem in invalid.problems]) from None

    def locate(self, problem: Problem) -> Problem:
        """The problem, with the file and line of the nearest key that was written."""
        path = problem.path
        if not (origin := self._origins.get(path[:2]) or self._origins.get(path[:1])):
            return problem
        file = origin[0]
        while path not in file.lines:
            path = path[:-1]
        return problem._replace(file=file.name, line=file.lines[path])

    def _add(self, name: str, content: bytes | str) -> list[Problem]:
        if isinstance(content, bytes) and (stamp := _FORMAT_LINE.match(content)) and int(stamp[1]) > FORMAT:
            return [Problem((), _("A newer Remit wrote this file. Upgrade Remit to read it."), name, 1)]
        file, problems = YamlFile(name, content), []
        for document in file.documents():
            if not isinstance(document, dict):
                return [Problem((), _("A file must start with keys such as business_systems."), name, 1)]
            for section, parts in document.items():
                problems += self._add_section(file, section, parts)
        return problems

    def _add_section(self, file: YamlFile, section: str, parts: Any) -> list[Problem]:
        self._origins.setdefault((section,), (file, 0))
        if not isinstance(parts, dict):
            message = _("This should be a mapping of keys to values.")
            return [Problem((section,), message, file.name, file.lines.get((section,), 0))]
        problems = []
        merged = self._data.setdefault(section, {})
        for key, part in parts.items():
            line = file.lines.get((section, key), 0)
            first, first_line = self._origins.setdefault((section, key), (file, line))
            if key in merged:
                message = _("This key is repeated. It first appears at {place}.")
                problems.append(
                    Problem((section, key), message.format(place=f"{first.name}:{first_line}"), file.name, line)
                )
            merged[key] = part
        return problems


def _yaml_files(folder: Path) -> list[Path]:
    return [
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in (".yaml", ".yml")
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        message = _("A configuration may be {limit} MB at most.").format(limit=MAX_BYTES // 2**20)
        raise InvalidConfig([Problem((), message, name)])
