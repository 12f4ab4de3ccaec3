"""Passages drawn from a Zipf distribution, half in words and half in Chinese characters.

Their vectors are random, which changes no search's cost and spares embedding them. Queries get the real model's.
"""

import json
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

RANDOM = np.random.default_rng(0)


def passages(count):
    """Each is a list of its 80 words."""
    letters = RANDOM.choice(list("abcdefghiklmnoprstuvw"), (50_000, 7))
    words = np.array(["".join(word) + " " for word in letters])
    pairs = np.array(["".join(map(chr, pair)) for pair in RANDOM.integers(0x4E00, 0x5A00, (len(words), 2))])
    odds = 1 / np.arange(1, len(words) + 1)
    drawn = RANDOM.choice(len(words), (count, 80), p=odds / odds.sum())
    return [(pairs if number % 2 else words)[row].tolist() for number, row in enumerate(drawn)]


def take_in(collection, texts, actor):
    """Each becomes a document, named by its number."""
    from apps.knowledge.actions import add_documents
    from remit.knowledge.models.remembering import RememberingModels

    with tempfile.TemporaryDirectory() as folder, patch.object(RememberingModels, "embed_passages", _random_vectors):
        files = [Path(folder, f"part{start}.jsonl") for start in range(0, len(texts), 100_000)]
        for part, file in enumerate(files):
            numbers = range(len(texts))[part * 100_000 :][:100_000]
            file.write_text("\n".join(json.dumps({"id": n, "text": "".join(texts[n])}) for n in numbers))
        assert add_documents(collection, files, actor=actor, reason="Benchmark").version.passages == len(texts)


def _random_vectors(models, texts):
    vectors = RANDOM.standard_normal((len(texts), len(models.embed(["size"])[0])), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
