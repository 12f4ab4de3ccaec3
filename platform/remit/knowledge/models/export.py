"""Turns a sentence-transformers model into an 8-bit ONNX graph of one text, pooling included.

It runs once for each model, as a process of its own, so that nothing that serves ever imports torch.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from remit.knowledge.models.graph import Graph

MAX_TOKENS = 512
_OUTPUTS = {"embedding": "sentence_embedding", "rerank": "scores"}


class Pipeline(torch.nn.Module):  # type: ignore[misc]
    """A model's modules, with tensors in place of their dictionaries. One text needs no padding, and so no mask."""

    def __init__(self, model: Any, output: str) -> None:
        super().__init__()
        self.model, self.output = model, output

    def forward(self, input_ids: Any, token_type_ids: Any = None) -> Any:
        features = {"input_ids": input_ids}
        if token_type_ids is not None:
            features["token_type_ids"] = token_type_ids
        return self.model(features)[self.output]


def export(kind: str, name: str, folder: Path) -> None:
    load = SentenceTransformer if kind == "embedding" else CrossEncoder
    model = load(name, device="cpu", model_kwargs={"dtype": torch.float32, "attn_implementation": "eager"}).eval()
    sample = model.tokenizer("a question", "and the passage that answers it", return_tensors="pt")
    inputs = [key for key in ("input_ids", "token_type_ids") if key in sample]
    exact = folder / "exact.onnx"
    torch.onnx.export(
        Pipeline(model, _OUTPUTS[kind]).eval(),
        tuple(sample[key] for key in inputs),
        exact,
        input_names=inputs,
        dynamic_axes={key: {1: "tokens"} for key in inputs},
        opset_version=17,
        dynamo=False,
    )
    # Seven bits of range, because the full eight overflow on processors without VNNI.
    layers = ["MatMul", "Gather"]
    quantize_dynamic(exact, folder / "model.onnx", op_types_to_quantize=layers, per_channel=True, reduce_range=True)
    exact.unlink()
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    about = {"max_tokens": min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS), "prompts": model.prompts}
    (folder / "about.json").write_text(json.dumps(about))
    _check(model, kind, folder)


def _check(model: Any, kind: str, folder: Path) -> None:
    """Tracing can fix a text's length into the graph, and rounding can ruin a model. Neither may go unnoticed."""
    text = "Each issue of stock needs the approval of the warehouse manager, who answers within three days. " * 3
    if kind == "embedding":
        ours, theirs = Graph(folder).run([[text]])[0], model.encode(text, prompt="")
        agrees = ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs) > 0.9
    else:
        pair = ["Who approves an issue of stock?", text]
        theirs = model.predict([pair], activation_fn=torch.nn.Identity())
        agrees = np.allclose(Graph(folder).run([pair]), theirs, atol=2)
    if not agrees:
        sys.exit("It gives other results in 8 bits, so Remit cannot use it. Choose another model.")


if __name__ == "__main__":
    export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
