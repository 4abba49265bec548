"""A sentence encoder in ONNX Runtime. It is too slow for a whole filing, so it is run on shortlists."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tieout.core.errors import ModelError
from tieout.models.vectors import Vectors, unit_rows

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
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return np.asarray(states[0].mean(axis=0))


def encoder() -> Encoder:
    """The encoder that TIEOUT_ENCODER names, or the default one."""
    return _load(os.environ.get("TIEOUT_ENCODER") or DEFAULT_ENCODER)


@cache
def _load(name: str) -> Encoder:
    return Encoder(find_file(name, MODEL_FILES), find_file(name, ["tokenizer.json"]))


def find_file(name: str, choices: Sequence[str], setting: str = "TIEOUT_ENCODER") -> Path:
    """The first of `choices` that a folder or a Hugging Face model has. One that is cached costs no network call."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        for choice in choices:
            if (folder / choice).is_file():
                return folder / choice
        raise ModelError(f"{folder} has no {Path(choices[-1]).name}: set {setting} to a folder that has one.")
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = [try_to_load_from_cache(name, choice) for choice in choices]
    except HFValidationError as error:
        raise ModelError(f"{name} is neither a folder nor a Hugging Face name: correct {setting}.") from error
    return next((Path(path) for path in cached if isinstance(path, str)), None) or _download(name, choices, setting)


def _download(name: str, choices: Sequence[str], setting: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for choice in choices:
        try:
            return Path(hf_hub_download(name, choice))
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:  # the hub passes on the errors of its HTTP and storage clients
            raise ModelError(
                f"The model {name} could not be downloaded from Hugging Face: check its name and the network, "
                f"or set {setting} to a folder that holds it."
            ) from error
    raise ModelError(f"{name} has no {Path(choices[-1]).name}: set {setting} to a model that has one.")
