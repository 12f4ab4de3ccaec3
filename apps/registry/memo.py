"""A cache for what is addressed by content, and so is never stale. Unlike `lru_cache`, it loads in bulk."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(Generic[K, V]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[K, V] = {}

    def get(self, keys: Iterable[K], load: Callable[[set[K]], Mapping[K, V]]) -> dict[K, V]:
        kept, wanted = self._kept, set(keys)
        if missing := {key for key in wanted if key not in kept}:
            kept.update(load(missing))
        found = {key: kept[key] for key in wanted}
        if len(kept) > max(self._size, 2 * len(found)):
            self._kept = dict(found)  # a new dict, because another thread may be reading the old one
        return found
