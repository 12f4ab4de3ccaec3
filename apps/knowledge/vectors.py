"""Passages' vectors. They are stored by text and model, so that no text is embedded twice and models never mix."""

import hashlib
from collections.abc import Sequence

import numpy as np

from apps.knowledge.models import Embedding
from remit.knowledge.ports import Models, Vectors

GROUP = 500  # how many texts to ask for at once


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def vectors_of(texts: Sequence[str], models: Models) -> list[Vectors]:
    digests = {text: digest_of(text) for text in texts}
    known = Embedding.objects.filter(model=models.name, digest__in=digests.values())
    stored = dict(known.values_list("digest", "vector"))
    if missing := [text for text, digest in digests.items() if digest not in stored]:
        rows = models.embed_passages(missing).astype(np.float16)
        new = {digests[text]: row.tobytes() for text, row in zip(missing, rows, strict=True)}
        made = [Embedding(model=models.name, digest=digest, vector=new[digest]) for digest in sorted(new)]
        Embedding.objects.bulk_create(made, ignore_conflicts=True)
        stored |= new
    return [np.frombuffer(stored[digests[text]], np.float16).astype(np.float32) for text in texts]
