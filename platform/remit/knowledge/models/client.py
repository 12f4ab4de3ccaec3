"""The models, as the model service holds them."""

import io
from collections.abc import Sequence

import httpx
import numpy as np

from remit.errors import Unavailable
from remit.knowledge.ports import Vectors
from remit.language import gettext as _

BATCH = 128
_TIMEOUT = httpx.Timeout(600, connect=3)  # the first call waits while the service fetches and loads a model


class ServedModels:
    """`address` is an http(s) URL, or "unix:" and the path of a socket."""

    def __init__(self, address: str, name: str, reranker: str = "", token: str = "") -> None:
        self.name, self.reranker, self._address = name, reranker, address
        socket = address.removeprefix("unix:") if address.startswith("unix:") else None
        self._http = httpx.Client(
            base_url="http://models" if socket else address,
            headers={"x-token": token},
            # No connection is kept, so that none is shared across a fork or outlives a restart of the service.
            transport=httpx.HTTPTransport(uds=socket, retries=4, limits=httpx.Limits(max_keepalive_connections=0)),
            timeout=_TIMEOUT,
            trust_env=False,
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._call("embed", self.name, texts)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._call("embed_passages", self.name, texts)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return [float(score) for score in self._call("rerank", self.reranker, texts, query)]

    def _call(self, verb: str, model: str, texts: Sequence[str], query: str = "") -> Vectors:
        clean = [text.encode(errors="replace").decode() for text in texts]
        batches = [clean[start : start + BATCH] for start in range(0, len(clean) or 1, BATCH)]
        return np.concatenate([self._post(verb=verb, model=model, query=query, texts=batch) for batch in batches])

    def _post(self, **body: object) -> Vectors:
        try:
            response = self._http.post("/run", json=body)
        except httpx.TransportError as error:
            problem = _("The model service at {address} does not answer ({error}). Start it: remit serve models")
            raise Unavailable(problem.format(address=self._address, error=error)) from error
        if response.is_error:
            raise Unavailable(response.text[:1000])
        return np.asarray(np.load(io.BytesIO(response.content)), dtype=np.float32)
