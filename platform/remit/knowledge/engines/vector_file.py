"""The embedded engine's vectors: a file that all processes map, and for each generation the id of each of its rows.

A change appends its rows and marks those that are gone, so it costs little however many there are. No row that an
earlier generation reads is ever written over.
"""

import uuid
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from remit.knowledge.ports import Vectors

_GONE = -1
_MOST_GONE = 0.2  # the share of rows at which the file is written afresh


def write(folder: Path, previous: str, new: Mapping[int, Vectors], removed: Sequence[int]) -> str:
    """Returns the next generation, which is FILE.WIDTH.SUFFIX. With no `previous` one, it holds only the new rows."""
    old_ids, old_rows = _mapped(folder, previous)
    ids, parts = np.where(np.isin(old_ids, [*removed, *new]), _GONE, old_ids), [np.array([*new.values()], np.float32)]
    name, start = previous.rpartition(".")[0], old_rows.nbytes
    if not len(ids) or np.mean(ids == _GONE) > _MOST_GONE:
        parts.insert(0, old_rows[ids != _GONE])
        ids, name, start = ids[ids != _GONE], f"{uuid.uuid4().hex}.{parts[bool(new)].shape[-1]}", 0
    with (folder / f"{name}.vectors").open("r+b" if start else "wb") as file:
        file.seek(start)  # over whatever a change that was not committed left
        for rows in parts:
            rows.tofile(file)
    generation = f"{name}.{uuid.uuid4().hex}"
    np.save(folder / f"{generation}.npy", np.concatenate([ids, np.fromiter(new, np.int64)]))
    return generation


def keep_only(folder: Path, *generations: str) -> None:
    wanted = {name for each in generations for name in (f"{each}.npy", f"{each.rpartition('.')[0]}.vectors")}
    for file in (*folder.glob("*.npy"), *folder.glob("*.vectors")):
        if file.name not in wanted:
            file.unlink()


def nearest(folder: Path, generation: str, vector: Vectors, limit: int, allowed: list[int] | None) -> set[int]:
    ids, rows = _mapped(folder, generation)
    if not len(ids):
        return set()
    kept = ids != _GONE if allowed is None else np.isin(ids, allowed)
    ids, distances = ids[kept], -np.asarray(rows @ vector)[kept]
    return set((ids[np.argpartition(distances, limit)[:limit]] if len(ids) > limit else ids).tolist())


@lru_cache(16)
def _mapped(folder: Path, generation: str) -> tuple[NDArray[np.int64], Vectors]:
    ids = np.load(folder / f"{generation}.npy") if generation else np.empty(0, np.int64)
    if not len(ids):
        return ids, np.empty((0, 0), np.float32)
    name, width, _suffix = generation.split(".")
    return ids, np.memmap(folder / f"{name}.{width}.vectors", np.float32, "r", shape=(len(ids), int(width)))
