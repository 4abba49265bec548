"""DeBERTa-v3 as a classifier of entailment, run with numpy.

The model is published for transformers only, which needs torch and an older tokenizers than tieout uses.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.core.errors import ModelError
from tieout.models.hub import find_file
from tieout.models.words import encodable

DEFAULT_NLI = "cross-encoder/nli-deberta-v3-base"
LONGEST_PAIR = 128  # tokens; within this distance the model's relative positions are not bucketed
Floats = NDArray[np.float32]


class Odds(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


class Nli:
    def __init__(self, name: str) -> None:
        try:
            from safetensors.numpy import load_file
        except ImportError as error:
            raise ModelError("TIEOUT_NLI needs the nli extra: install tieout[nli], or unset it.") from error
        from tokenizers import Tokenizer

        config, tokenizer, weights = (
            find_file(name, [file], "TIEOUT_NLI") for file in ("config.json", "tokenizer.json", "model.safetensors")
        )
        try:
            settings = json.loads(config.read_text("utf-8"))
            self._labels = [settings["label2id"][label] for label in Odds._fields]
            self._heads, self._epsilon = settings["num_attention_heads"], settings["layer_norm_eps"]
            self._layers = [f"deberta.encoder.layer.{number}" for number in range(settings["num_hidden_layers"])]
            self._weights = load_file(weights)
            self._positions = self._position_tables()
            reader = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # tokenizers has no root for its errors
            raise ModelError(f"{name} is not a whole DeBERTa-v3 NLI model: set TIEOUT_NLI to one.") from error
        reader.padding = reader.truncation = None
        self._tokenizer = reader.compile()

    def classify(self, premise: str, hypothesis: str) -> Odds:
        """A pair that is too long loses the start of its premise."""
        opening, *first = self._tokenizer.encode(encodable(premise)).ids
        _, *second, closing = self._tokenizer.encode(encodable(hypothesis)).ids
        rest = [*first, *second[: LONGEST_PAIR // 2], closing][1 - LONGEST_PAIR :]
        words = self._weights["deberta.embeddings.word_embeddings.weight"][[opening, *rest]]
        states = self._normed("deberta.embeddings", words)
        for layer in self._layers:
            attended = self._dense(f"{layer}.attention.output.dense", self._attention(layer, states))
            states = self._normed(f"{layer}.attention.output", states + attended)
            widened = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._normed(f"{layer}.output", states + self._dense(f"{layer}.output.dense", widened))
        logits = self._dense("classifier", _gelu(self._dense("pooler.dense", states[0])))
        return Odds(*_softmax(logits)[self._labels].tolist())

    def _attention(self, layer: str, states: Floats) -> Floats:
        """Content attends to content, content to relative position, and relative position to content."""
        query, key, value = (self._projected(layer, part, states) for part in ("query", "key", "value"))
        length = len(states)
        near = slice(LONGEST_PAIR - length, LONGEST_PAIR + length)
        position_query, position_key = (table[:, near].swapaxes(1, 2) for table in self._positions[layer])
        rows, columns = np.indices((length, length))
        distance = rows - columns + length
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ position_key)[:, rows, distance] + (key @ position_query)[:, columns, distance]
        mixed = _softmax(scores / (3 * query.shape[-1]) ** 0.5) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _position_tables(self) -> dict[str, list[Floats]]:
        table = self._normed("deberta.encoder", self._weights["deberta.encoder.rel_embeddings.weight"])
        near = table[len(table) // 2 - LONGEST_PAIR : len(table) // 2 + LONGEST_PAIR]
        return {layer: [self._projected(layer, part, near) for part in ("query", "key")] for layer in self._layers}

    def _projected(self, layer: str, part: str, states: Floats) -> Floats:
        whole = self._dense(f"{layer}.attention.self.{part}_proj", states)
        return whole.reshape(len(states), self._heads, -1).swapaxes(0, 1)

    def _dense(self, name: str, states: Floats) -> Floats:
        return np.asarray(states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normed(self, name: str, states: Floats) -> Floats:
        standard = (states - states.mean(-1, keepdims=True)) / np.sqrt(states.var(-1, keepdims=True) + self._epsilon)
        return np.asarray(
            standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        )


@cache
def load_nli(name: str) -> Nli:
    return Nli(name)


def _gelu(x: Floats) -> Floats:
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x))))


def _softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))
