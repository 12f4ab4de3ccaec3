"""The embedded engine: a folder with an SQLite FTS5 table, and a file of vectors."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from remit.knowledge.engines import vector_file
from remit.knowledge.engines.index import NO_FILTERS, Entry, Filters, Found
from remit.knowledge.ports import Vectors

_MAX_POSTINGS = 12_000  # ranking costs about a microsecond for each; the commonest terms say least, and are left out
_SCHEMA = """
PRAGMA journal_mode=WAL;
CREATE TABLE IF NOT EXISTS state (stamp TEXT, generation TEXT);
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, sub_domain TEXT, doc_type TEXT, updated TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize="ascii tokenchars '_'");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
"""
_CONDITIONS = ("sub_domain = ?", "doc_type = ?", "updated >= ?", "updated <= ?")


class EmbeddedIndex:
    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / "index.sqlite3"

    def stamp(self) -> str:
        try:
            with self._transaction() as db:
                return _state(db)[0]
        except sqlite3.DatabaseError:  # it has not been made, or is damaged
            return ""

    def size(self) -> int:
        with self._transaction() as db:
            return int(db.execute("SELECT count(*) FROM entries").fetchone()[0])

    def update(self, stamp: str, added: Iterable[Entry], removed: Sequence[int] = (), *, afresh: bool = False) -> None:
        if not self.stamp():
            self._create()
        with self._transaction("IMMEDIATE") as db:
            previous = _state(db)[1]
            for table in ("entries", "words"):
                if afresh:
                    db.execute(f"DELETE FROM {table}")
                db.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(number,) for number in removed])
            new = {entry.id: _insert(db, entry) for entry in added}
            generation = vector_file.write(self._folder, "" if afresh else previous, new, removed)
            db.execute("DELETE FROM state")
            db.execute("INSERT INTO state VALUES (?, ?)", [stamp, generation])
            vector_file.keep_only(self._folder, previous, generation)  # a search may be opening the previous

    def find(self, terms: Sequence[str], vector: Vectors, limit: int, filters: Filters = NO_FILTERS) -> Found:
        with self._transaction() as db:
            allowed = _allowed(db, filters)
            by_vector = vector_file.nearest(self._folder, _state(db)[1], vector, limit, allowed)
            query = "SELECT term, doc FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
            frequencies = dict(db.execute(query, [json.dumps(list(terms))]))
            return Found(_by_keywords(db, frequencies, limit, allowed) | by_vector, frequencies)

    def _create(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for file in self._folder.glob("index.sqlite3*"):
            file.unlink(missing_ok=True)
        with closing(sqlite3.connect(self._file)) as db:
            db.executescript(_SCHEMA)

    @contextmanager
    def _transaction(self, mode: str = "") -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(f"{self._file.as_uri()}?mode=rw", uri=True, timeout=60)) as db, db:
            db.execute(f"BEGIN {mode}")
            yield db


def _state(db: sqlite3.Connection) -> tuple[str, str]:
    return db.execute("SELECT stamp, generation FROM state").fetchone() or ("", "")


def _insert(db: sqlite3.Connection, entry: Entry) -> Vectors:
    row = [entry.id, entry.sub_domain, entry.doc_type, entry.updated and entry.updated.isoformat()]
    if db.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", row).rowcount:
        db.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", [entry.id, " ".join(entry.terms)])
    return entry.vector


def _allowed(db: sqlite3.Connection, filters: Filters) -> list[int] | None:
    used = {condition: str(value) for condition, value in zip(_CONDITIONS, filters, strict=True) if value}
    if not used:
        return None
    query = f"SELECT json_group_array(id) FROM entries WHERE {' AND '.join(used)}"
    return list(json.loads(db.execute(query, list(used.values())).fetchone()[0]))


def _by_keywords(
    db: sqlite3.Connection, frequencies: dict[str, int], limit: int, allowed: list[int] | None
) -> set[int]:
    rarest = sorted(frequencies, key=frequencies.__getitem__)
    if not rarest:
        return set()
    postings = np.cumsum([frequencies[term] for term in rarest])
    quoted = [f'"{term}"' for term in rarest]
    affordable = quoted[: np.searchsorted(postings, _MAX_POSTINGS, "right")]
    match = " OR ".join(affordable) or " AND ".join(quoted[:3])
    query = """SELECT rowid FROM words
               WHERE words MATCH ?1 AND (?2 = 'null' OR +rowid IN (SELECT value FROM json_each(?2)))
               ORDER BY bm25(words) LIMIT ?3"""
    return {number for (number,) in db.execute(query, [match, json.dumps(allowed), limit])}
