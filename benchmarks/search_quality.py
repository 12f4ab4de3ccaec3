"""nDCG@10 through Remit's own intake and search, with its relevance floor: `python -m benchmarks.search_quality`."""

import math
import statistics

from benchmarks.search_sets import manual_sets, ndcg, public_sets, scratch_remit

TARGETS = {"dureader-zh": 0.87, "xquad-zh2en": 0.92}


def main(actor):
    from apps.knowledge.actions import add_documents
    from apps.knowledge.search import retriever

    missed = []
    print(f"{'set':14}{'questions':>10}{'nDCG@10':>9}{'error':>7}{'no floor':>10}{'withheld':>10}")
    for name, collection, files, questions in (*public_sets(), *manual_sets()):
        add_documents(collection, files, actor=actor, reason="Benchmark")
        rankings = [(retriever().rank([collection], text, 10), relevant) for text, relevant in questions]
        scores = [ndcg(ranking.offered, relevant) for ranking, relevant in rankings]
        unfloored = statistics.mean(ndcg(ranking.passages, relevant) for ranking, relevant in rankings)
        withheld = sum(not ranking.relevant for ranking, _relevant in rankings)
        mean, error = statistics.mean(scores), statistics.stdev(scores) / math.sqrt(len(scores))
        print(f"{name:14}{len(scores):10}{mean:9.3f}{error:7.3f}{unfloored:10.3f}{withheld:10}", flush=True)
        if mean < TARGETS.get(name, 0):
            missed.append(name)
    assert not missed, f"Under the target: {missed}"


if __name__ == "__main__":
    with scratch_remit() as administrator:
        main(administrator)
