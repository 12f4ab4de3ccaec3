"""The embedding and reranking models: preparing them, running them, and sharing them between processes."""

import os

# Both libraries report usage unless they are told not to before they are imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
