"""A whole search, beside the same search on stock sentence-transformers: `python -m benchmarks.search_speed [N]`.

Both use the configured models, the same index and the same number of candidates, on the first N questions of each
public set, in turn and with nothing remembered. The stock side is `encode` and `predict` in 32-bit floats.
"""

import statistics
import sys
import time
from collections import defaultdict
from unittest.mock import patch

from benchmarks.search_sets import ndcg, public_sets, scratch_remit, spread


class StockModels:
    def __init__(self, ours):
        import torch
        from sentence_transformers import CrossEncoder, SentenceTransformer

        options = {"device": "cpu", "model_kwargs": {"dtype": torch.float32}}
        self.name, self.reranker, self.embed_passages = ours.name, ours.reranker, ours.embed_passages
        self._encoder = SentenceTransformer(ours.name, **options)
        self._reranker = CrossEncoder(ours.reranker, activation_fn=torch.nn.Identity(), **options)

    def embed(self, texts):
        return self._encoder.encode(list(texts), normalize_embeddings=True)

    def rerank(self, query, texts):
        return self._reranker.predict([(query, text) for text in texts]).tolist()


def measure(sides, question_set, count):
    from apps.knowledge import search

    results = defaultdict(lambda: defaultdict(list))
    for text, relevant in question_set.questions[:count]:
        for side, models in sides.items():
            with patch.object(search, "models", return_value=models):
                started, cpu = time.perf_counter(), time.process_time()
                passages = search.retriever().search([question_set.collection], text, 10)
            results[side]["seconds"].append(time.perf_counter() - started)
            results[side]["cpu"].append(time.process_time() - cpu)
            results[side]["ndcg"].append(ndcg(passages, relevant))
    return results


def main(actor, count):
    from django.conf import settings

    from apps.knowledge.actions import add_documents
    from remit.knowledge.models.local import LocalModels

    settings.REMIT_RELEVANCE_FLOOR = False  # it relies on remembering, and is the same on both sides
    ours = LocalModels(settings.REMIT_EMBEDDING_MODEL, settings.REMIT_RERANK_MODEL)
    ours.load()
    sides, speedups, losses = {"remit": ours, "stock": StockModels(ours)}, [], []
    for question_set in public_sets():
        add_documents(question_set.collection, question_set.files, actor=actor, reason="Benchmark")
        results = measure(sides, question_set, count)
        for side, figures in results.items():
            quality = statistics.mean(figures["ndcg"])
            timing = f"{spread(figures['seconds'])}, CPU {spread(figures['cpu'])}"
            print(f"{question_set.name:14}{side:7}{timing}, nDCG@10 {quality:.3f}", flush=True)
        remit, stock = results["remit"], results["stock"]
        speedups.append(statistics.median(stock["seconds"]) / statistics.median(remit["seconds"]))
        losses += [theirs - mine for theirs, mine in zip(stock["ndcg"], remit["ndcg"], strict=True)]
        print(f"{question_set.name:14}{speedups[-1]:.1f} times faster", flush=True)
    assert all(speedup >= 4 for speedup in speedups)
    assert not losses or statistics.mean(losses) <= 0.01


if __name__ == "__main__":
    with scratch_remit() as administrator:
        main(administrator, int(sys.argv[1]) if sys.argv[1:] else 100)
