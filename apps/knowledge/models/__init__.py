from apps.knowledge.models.documents import Chunk, Document, Embedding, KnowledgeVersion
from apps.knowledge.models.intake import Batch, Upload

__all__ = ["Batch", "Chunk", "Document", "Embedding", "KnowledgeVersion", "Upload"]
