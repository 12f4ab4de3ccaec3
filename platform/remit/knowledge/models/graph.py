"""Runs an exported model.

Each text is run alone, on one core. That wastes nothing on padding, keeps every core busy, and gives a text the
same result whatever it is sent with, which an 8-bit batch would not.
"""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from remit.knowledge.ports import Vectors

_CHARACTERS_PER_TOKEN = 16  # more than any text needs, so cutting there only spares the tokeniser


class Graph:
    def __init__(self, folder: Path, max_tokens: int = 512) -> None:
        about = json.loads((folder / "about.json").read_text())
        self.prompts: dict[str, str] = about["prompts"]
        self._max_tokens = min(max_tokens, about["max_tokens"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._max_tokens)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def run(self, inputs: Sequence[Sequence[str]]) -> Vectors:
        """One row for each input, which is one text or a pair."""
        if len(inputs) == 1:
            return self._run_one(inputs[0])
        # A pool for each call, so that a search does not queue behind a batch of documents.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.vstack(list(pool.map(self._run_one, inputs)))

    def _run_one(self, texts: Sequence[str]) -> Vectors:
        tokens = self._encode(texts)
        values = {"input_ids": tokens.ids, "token_type_ids": tokens.type_ids}
        feed = {name: np.array([values[name]], dtype=np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, feed)[0], dtype=np.float32).reshape(1, -1)

    def _encode(self, texts: Sequence[str]) -> Encoding:
        limit = self._max_tokens * _CHARACTERS_PER_TOKEN
        first, *second = (text[:limit].encode(errors="replace").decode() for text in texts)
        return self._tokenizer.encode(first, second[0] if second else None)
