"""A sentence encoder in ONNX Runtime. It is too slow for a whole filing, so it is run on shortlists."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tieout.core.errors import ModelError
from tieout.models.hub import find_file
from tieout.models.vectors import Vectors, unit_rows
from tieout.models.words import encodable

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# In order of preference: the quantised model is over twice as fast.
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
LONGEST_TEXT = 96  # tokens


class Encoder:
    """The mean of a transformer's token states."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text is too little work to share
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            settings = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # neither library has a root for its errors
            raise ModelError(
                f"The encoder in {tokenizer.parent} is damaged: delete it, or set TIEOUT_ENCODER to another."
            ) from error
        settings.padding, settings.truncation = None, Truncation(LONGEST_TEXT)
        self._tokenizer = settings.compile()
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. Each runs alone, as quantisation would make it depend on the rest of a batch."""
        return unit_rows(np.array([self._pooled(text) for text in texts] or np.zeros((0, 0)), np.float32))

    def _pooled(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(encodable(text)).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return np.asarray(states[0].mean(axis=0))


def encoder() -> Encoder:
    """The encoder that TIEOUT_ENCODER names, or the default one."""
    return _load(os.environ.get("TIEOUT_ENCODER") or DEFAULT_ENCODER)


@cache
def _load(name: str) -> Encoder:
    return Encoder(*(find_file(name, choices, "TIEOUT_ENCODER") for choices in (MODEL_FILES, ["tokenizer.json"])))
