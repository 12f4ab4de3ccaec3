"""Whether a request resembles a pattern, and whether it fits."""

import posixpath
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import unquote

import re2

from remit.policy.fields import Fields, fold
from remit.policy.schema import RequestPattern
from remit.policy.schema.base import compile_regex
from remit.policy.urls import Address

Matcher = Callable[[str], Any]


class Reading:
    """A request, read once for all patterns."""

    def __init__(self, address: Address, fields: Fields) -> None:
        self.address, self.fields = address, fields
        self.methods = {"GET" if method == "HEAD" else method for method in fields.methods}

    @cached_property
    def exact_path(self) -> str | None:
        """None for a path that a server might read as another, which therefore fits nothing."""
        parts = [unquote(part) for part in self.address.path.split("/")]
        pieces = {piece.partition(";")[0] for part in parts for piece in unquote(part).replace("\\", "/").split("/")}
        return None if ".." in pieces else "/".join(part.replace("/", "%2F") for part in parts)

    @cached_property
    def tidy_paths(self) -> set[str]:
        """The path as forgiving servers read it: decoded once or twice, and tidied."""
        once = unquote(self.address.path)
        return set(map(tidy, {once, unquote(once)}))

    @cached_property
    def loose_paths(self) -> set[str]:
        """Those, the less decoded readings, and each without a format suffix."""
        paths = self.tidy_paths | set(map(tidy, {self.address.path, self.exact_path or self.address.path}))
        return paths | {posixpath.splitext(path)[0] for path in paths}


class Pattern:
    def __init__(self, spec: RequestPattern) -> None:
        self.spec = spec
        self.method = "GET" if spec.method == "HEAD" else spec.method

    def resembles(self, request: Reading) -> bool:
        """Any occurrence of each field matches, however it is spelt. A body that hides its fields may hold any."""
        if self.method not in request.methods or not any(map(self._loose_path, request.loose_paths)):
            return False
        if request.fields.opaque:
            return True
        return all(any(map(matches, request.fields.loose.get(name, ()))) for name, matches in self._loose_fields)

    def fits(self, request: Reading, method: str) -> bool:
        """Every occurrence of each field matches exactly, with the request taken as this method."""
        if method != self.method or request.exact_path is None or not self._exact_path(request.exact_path):
            return False
        if request.fields.opaque and self.spec.fields:
            return False
        values, loose = request.fields.values, request.fields.loose
        return all(
            name in values and all(map(_globs(tuple(globs)), values[name])) for name, globs in self.spec.fields.items()
        ) and all(all(map(matches, loose[name])) for name, matches in self._loose_fields)

    @cached_property
    def _exact_path(self) -> Matcher:
        return _path_glob(unquote(self.spec.path))

    @cached_property
    def _loose_path(self) -> Matcher:
        return _path_glob(tidy(unquote(self.spec.path)))

    @cached_property
    def _loose_fields(self) -> list[tuple[str, Matcher]]:
        return [(fold(name), _globs(tuple(map(fold, globs)))) for name, globs in self.spec.fields.items()]


def path_fits(glob: str, path: str) -> bool:
    return bool(_path_glob(unquote(glob))(unquote(path)))


def tidy(path: str) -> str:
    parts = (part.partition(";")[0].partition("\0")[0].strip() for part in path.replace("\\", "/").split("/"))
    kept = (part if part == ".." else part.rstrip(".") for part in parts)
    return fold(posixpath.normpath("/" + "/".join(part for part in kept if part)))


def _wild(glob: str, star: str) -> str:
    return star.join(re2.escape(piece) for piece in glob.split("*"))


def _any_of(expressions: Iterable[str]) -> Matcher:
    fullmatch = compile_regex(f"(?s)(?:{'|'.join(expressions)})").fullmatch
    return lambda text: fullmatch(text.encode(errors="replace"))


@lru_cache(maxsize=16384)
def _globs(globs: tuple[str, ...]) -> Matcher:
    return _any_of(_wild(glob, ".*") for glob in globs)


@lru_cache(maxsize=16384)
def _path_glob(path: str) -> Matcher:
    segments = path.split("/")[1:]
    matches = _any_of(["".join("(?:/[^/]*)*" if part == "**" else "/" + _wild(part, "[^/]*") for part in segments)])
    prefix = path.partition("*")[0].rstrip("/")  # it rules out most patterns, far more quickly
    return lambda text: text.startswith(prefix) and matches(text)
