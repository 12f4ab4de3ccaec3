"""Intake of one large .jsonl, and search before reranking: `python -m benchmarks.search_scale [PASSAGES]`."""

import statistics
import sys
import time

from benchmarks.rig.made_up_text import RANDOM, passages, take_in
from benchmarks.rig.timing import timed
from benchmarks.search_sets import scratch_remit, spread

QUERIES = 200


def main(actor, count):
    from django.conf import settings

    from apps.knowledge.search import retriever

    settings.REMIT_RERANK_MODEL = ""
    texts = passages(count)
    timed(f"Intake of {count:,} passages, embedding apart", lambda _: take_in("large", texts, actor))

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
