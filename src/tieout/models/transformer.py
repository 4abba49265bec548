"""A published transformer in ONNX Runtime, with its tokenizer."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tieout.core.errors import ModelError
from tieout.models.words import encodable


class Transformer:
    def __init__(self, model: Path, tokenizer: Path, longest: int, if_damaged: str) -> None:
        """It reads at most `longest` tokens. `if_damaged` tells the user what to do then."""
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text is too little work to share
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            settings = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # neither library has a root for its errors
            raise ModelError(if_damaged) from error
        settings.padding, settings.truncation = None, Truncation(longest)
        self._tokenizer = settings.compile()
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def run(self, text: str, second: str | None = None) -> NDArray[np.float32]:
        """Its first output, for a text or a pair."""
        pieces = self._tokenizer.encode(encodable(text) if second is None else (encodable(text), encodable(second)))
        known = {"input_ids": pieces.ids, "attention_mask": pieces.attention_mask, "token_type_ids": pieces.type_ids}
        inputs = {name: np.array([known[name]], np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, inputs)[0][0])
