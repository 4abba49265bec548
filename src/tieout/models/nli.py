"""A classifier of entailment: any that is published for ONNX Runtime."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from tieout.core.errors import ModelError
from tieout.models.hub import find_file
from tieout.models.transformer import Transformer

DEFAULT_NLI = "cross-encoder/nli-deberta-v3-base"
MODEL_FILES = ("onnx/model.onnx", "model.onnx")
LONGEST_PAIR = 192  # tokens


class Odds(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


class Nli:
    def __init__(self, name: str) -> None:
        config, tokenizer, model = (
            find_file(name, choices, "TIEOUT_NLI") for choices in (["config.json"], ["tokenizer.json"], MODEL_FILES)
        )
        advice = f"{name} is not a whole NLI model with the labels {', '.join(Odds._fields)}: set TIEOUT_NLI to one."
        try:
            labels = {label.lower(): int(n) for n, label in json.loads(config.read_bytes())["id2label"].items()}
            self._labels = [labels[label] for label in Odds._fields]
        except (KeyError, ValueError) as error:
            raise ModelError(advice) from error
        self._model = Transformer(model, tokenizer, LONGEST_PAIR, advice)

    def classify(self, premise: str, hypothesis: str) -> Odds:
        """A pair that is too long loses the end of its longer text."""
        logits = self._model.run(premise, hypothesis)
        powers = np.exp(logits - logits.max())
        return Odds(*(powers / powers.sum())[self._labels].tolist())


@cache
def load_nli(name: str) -> Nli:
    return Nli(name)
