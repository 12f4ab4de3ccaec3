"""Search engines and the embedding and reranking models."""

from remit_site.settings.environment import env

# Each is a hub name or a local folder. With no reranking model, nothing is reranked.
REMIT_EMBEDDING_MODEL = env.str("REMIT_EMBEDDING_MODEL", "") or "ibm-granite/granite-embedding-107m-multilingual"
REMIT_RERANK_MODEL = env.str("REMIT_RERANK_MODEL", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
REMIT_RELEVANCE_FLOOR = env.bool("REMIT_RELEVANCE_FLOOR", True)  # off: a search always returns its best passages

# Where the model service is: http://HOST:PORT or unix:PATH. Empty: a socket in the data folder.
REMIT_MODELS_URL = env.str("REMIT_MODELS_URL", "")
REMIT_MODELS_BIND = env.str("REMIT_MODELS_BIND", "") or REMIT_MODELS_URL  # where it listens, if that differs
REMIT_MODELS_TOKEN = env.str("REMIT_MODELS_TOKEN", "")

# Empty: the embedded engine, with one file for each collection in the data folder.
REMIT_SEARCH_URL = env.str("REMIT_SEARCH_URL", "")
REMIT_SEARCH_ENGINE = env.str("REMIT_SEARCH_ENGINE", "elasticsearch")  # or opensearch
REMIT_SEARCH_API_KEY = env.str("REMIT_SEARCH_API_KEY", "")
REMIT_SEARCH_CA_CERTS = env.str("REMIT_SEARCH_CA_CERTS", "")
REMIT_SEARCH_PREFIX = env.str("REMIT_SEARCH_PREFIX", "remit")
REMIT_INLINE_INDEXING = 3_000  # passages that a search will index itself, rather than leave to a worker

DATA_UPLOAD_MAX_NUMBER_FILES = 500
