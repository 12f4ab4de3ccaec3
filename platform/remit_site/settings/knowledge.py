"""Search engines and the embedding and reranking models."""
