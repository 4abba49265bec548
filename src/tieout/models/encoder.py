"""A sentence encoder in ONNX Runtime. It is too slow for a whole filing, so it is run on shortlists."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tieout.models.hub import find_file
from tieout.models.transformer import Transformer
from tieout.models.vectors import Vectors, unit_rows

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# In order of preference: the quantised model is over twice as fast.
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
LONGEST_TEXT = 96  # tokens


class Encoder:
    """The mean of a transformer's token states."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        advice = f"The encoder in {tokenizer.parent} is damaged: delete it, or set TIEOUT_ENCODER to another."
        self._model = Transformer(model, tokenizer, LONGEST_TEXT, advice)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. Each runs alone, as quantisation would make it depend on the rest of a batch."""
        means = [self._model.run(text).mean(axis=0) for text in texts]
        return unit_rows(np.array(means or np.zeros((0, 0)), np.float32))


def encoder() -> Encoder:
    """The encoder that TIEOUT_ENCODER names, or the default one."""
    return _load(os.environ.get("TIEOUT_ENCODER") or DEFAULT_ENCODER)


@cache
def _load(name: str) -> Encoder:
    return Encoder(*(find_file(name, choices, "TIEOUT_ENCODER") for choices in (MODEL_FILES, ["tokenizer.json"])))
