"""The question sets of the search benchmarks, in a scratch data folder."""

import json
import math
import os
import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from remit_site.boot import boot

ROUNDUP_QUESTIONS = Path(__file__).parent / "data" / "roundup_questions.jsonl"  # model-labelled


class QuestionSet(NamedTuple):
    name: str
    collection: str
    files: list[Path]
    questions: list[tuple[str, list[str]]]  # each with its relevant documents, or "document › heading"s


@contextmanager
def scratch_remit():
    """Yields the actor."""
    with tempfile.TemporaryDirectory(prefix="remit-bench-") as home:
        os.environ["REMIT_HOME"] = home
        yield boot()


def public_sets():
    if not os.environ.get("REMIT_TEST_DATA"):
        print("REMIT_TEST_DATA is not set, so the public sets are skipped.")
        return
    for folder in sorted(Path(os.environ["REMIT_TEST_DATA"], "retrieval").iterdir()):
        questions = [(line["text"], line["relevant"]) for line in read(folder / "queries.jsonl")]
        yield QuestionSet(folder.name, folder.name, [folder / "corpus.jsonl"], questions)


def manual_sets():
    if not os.environ.get("REMIT_TEST_MANUAL"):
        print("REMIT_TEST_MANUAL does not name Roundup 2.6's share/doc/roundup/html, so the manual is skipped.")
        return
    lines = read(ROUNDUP_QUESTIONS)
    pages = sorted({label.partition(" › ")[0] for line in lines for label in line["relevant"]})
    files = [Path(os.environ["REMIT_TEST_MANUAL"], page) for page in pages]
    for language in ("en", "zh"):
        yield QuestionSet(f"roundup-{language}", "roundup", files, [(ln[language], ln["relevant"]) for ln in lines])


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def ndcg(passages, relevant):
    """At 10. A second passage of the same document or section takes a place and gains nothing."""
    wanted, gain = set(relevant), 0
    for rank, passage in enumerate(passages[:10]):
        if hit := wanted & {passage.document, f"{passage.document} › {passage.place.split(' › ')[-1]}"}:
            gain += 1 / math.log2(rank + 2)
            wanted -= hit
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), 10)))


def spread(seconds):
    low, median, high = (1000 * value for value in statistics.quantiles(seconds, n=4))
    return f"{median:.1f} ms ({low:.1f} to {high:.1f})"
