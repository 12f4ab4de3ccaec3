"""Intake of one large .jsonl, and search before reranking: `python -m benchmarks.search_scale [PASSAGES]`.

The text is drawn from a Zipf distribution, half in words and half in Chinese characters. The passages' vectors are
random, which changes no search's cost and spares embedding them; queries are embedded by the real model.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.search_sets import scratch_remit, spread

RANDOM = np.random.default_rng(0)
QUERIES = 200


def passages(count):
    letters = RANDOM.choice(list("abcdefghiklmnoprstuvw"), (50_000, 7))
    words = np.array(["".join(word) + " " for word in letters])
    pairs = np.array(["".join(map(chr, pair)) for pair in RANDOM.integers(0x4E00, 0x5A00, (len(words), 2))])
    odds = 1 / np.arange(1, len(words) + 1)
    drawn = RANDOM.choice(len(words), (count, 80), p=odds / odds.sum())
    return [(pairs if number % 2 else words)[row].tolist() for number, row in enumerate(drawn)]


def random_vectors(models, texts):
    vectors = RANDOM.standard_normal((len(texts), len(models.embed(["size"])[0])), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main(actor, count):
    from django.conf import settings

    from apps.knowledge.actions import add_documents
    from apps.knowledge.search import retriever
    from remit.knowledge.models.remembering import RememberingModels

    settings.REMIT_RERANK_MODEL = ""
    texts, file = passages(count), Path(settings.REMIT_HOME, "large.jsonl")
    file.write_text("\n".join(json.dumps({"id": n, "text": "".join(text)}) for n, text in enumerate(texts)))
    with patch.object(RememberingModels, "embed_passages", random_vectors):
        started, cpu = time.perf_counter(), time.process_time()
        assert add_documents("large", [file], actor=actor, reason="Benchmark").version.passages == count
    elapsed = f"{time.perf_counter() - started:.0f} s, CPU {time.process_time() - cpu:.0f} s"
    print(f"Intake of {count:,} passages, embedding apart: {elapsed}", flush=True)

    seconds, cpus, found = [], [], 0
    for number in RANDOM.integers(0, count, QUERIES):
        started, cpu = time.perf_counter(), time.process_time()
        best = retriever().rank(["large"], "".join(texts[number][:8]), 10).passages
        seconds.append(time.perf_counter() - started)
        cpus.append(time.process_time() - cpu)
        found += str(number) in [passage.document for passage in best]
    print(f"Search before reranking: {spread(seconds)}, CPU {spread(cpus)}; {found} of {QUERIES} found their passage")
    assert found >= 0.9 * QUERIES
    assert statistics.median(seconds) < 0.05


if __name__ == "__main__":
    with scratch_remit() as administrator:
        main(administrator, int(sys.argv[1]) if sys.argv[1:] else 100_000)
