"""The models, in this process. Each is loaded when it is first needed."""

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from remit.knowledge.ports import Vectors

if TYPE_CHECKING:
    from remit.knowledge.models.graph import Graph

_MAX_TOKENS = {"embedding": 512, "rerank": 256}


class LocalModels:
    def __init__(self, name: str, reranker: str = "") -> None:
        self.name, self.reranker = name, reranker
        self._names = {"embedding": name, "rerank": reranker}
        self._graphs: dict[str, Graph] = {}
        self._loading = {kind: Lock() for kind in self._names}

    def load(self) -> None:
        for kind, name in self._names.items():
            if name:
                self._graph(kind)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, "query")

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, "document", "passage")

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._graph("rerank").run([(query, text) for text in texts])[:, -1].tolist() if texts else []

    def _embed(self, texts: Sequence[str], *prompt_names: str) -> Vectors:
        graph = self._graph("embedding")
        prompt = next(filter(None, map(graph.prompts.get, prompt_names)), "")
        vectors = graph.run([(prompt + text,) for text in texts or [""]])[: len(texts)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)

    def _graph(self, kind: str) -> "Graph":
        with self._loading[kind]:
            if kind not in self._graphs:
                from remit.knowledge.models.graph import Graph
                from remit.knowledge.models.prepared import prepared

                self._graphs[kind] = Graph(prepared(kind, self._names[kind]), _MAX_TOKENS[kind])
            return self._graphs[kind]
