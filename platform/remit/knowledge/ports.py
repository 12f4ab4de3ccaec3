"""What the rest of Remit asks of knowledge."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:  # every command imports this, and few need numpy
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"


@dataclass(frozen=True)
class Passage:
    collection: str
    document: str
    text: str
    score: float
    place: str = ""  # its headings, sheet or page
    keyword_score: float | None = None
    vector_score: float | None = None
    rerank_score: float | None = None


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """Names the embedding model, so that vectors of two models are never mixed."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit-length row for each text."""


class Models(Encoder, Hashable, Protocol):
    """All that search asks of the embedding and reranking models."""

    @property
    def reranker(self) -> str:
        """Names the reranking model. Empty when there is none."""

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """Like `embed`, for what is searched rather than what is asked. Some models treat the two differently."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """For each text, the log-odds that it answers the query."""


class Retriever(Protocol):
    def search(self, collections: Sequence[str], query: str, k: int = 5) -> list[Passage]:
        """The best passages of these collections and no others. Empty when nothing is relevant."""
