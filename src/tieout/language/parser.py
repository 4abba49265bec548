"""The best few queries for a turn of a conversation: an encoder in ONNX Runtime, and a pointer decoder in numpy."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.language.actions import BEGIN, FIRST, LAST, Draft, Step
from tieout.language.grammar import QueryError, read_query
from tieout.language.query import Parse
from tieout.language.text import Pieces, Word, last_turn, words_of, written
from tieout.models import WEIGHTS

Array = NDArray[np.float32]
ENCODER, DECODER = WEIGHTS / "parser_encoder.onnx", WEIGHTS / "parser_decoder.npz"
BEAM, MOST_STEPS = 5, 120
COVERAGE = 0.25  # the weight of the encoder's marks beside the decoder's own chances
UNLIKELY = 5.0  # a draft whose log-probability is this far behind the best is dropped


class _Hypothesis(NamedTuple):
    score: float
    draft: Draft
    step: Step
    state: Array


class Parser:
    def __init__(self, encoder: bytes, weights: Mapping[str, NDArray[np.generic]]) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text is too little work to share
        self._session = onnxruntime.InferenceSession(encoder, options, providers=["CPUExecutionProvider"])
        self._pieces = Pieces(weights["vocabulary"].tobytes().decode().split("\n"))
        self._weights = {name: each.astype(np.float32) for name, each in weights.items() if name != "vocabulary"}

    def parse(self, text: str, companies: Sequence[tuple[int, int]] = ()) -> list[Parse]:
        """The likeliest first. `text` has the turns joined by `TURN`, and `companies` the offsets of known names."""
        if not (words := self._pieces.fitting(words_of(text, companies))):
            return []
        pieces, firsts = self._pieces.inputs(words)
        memory, telling = self._session.run(None, {"pieces": np.array([pieces]), "firsts": np.array([firsts])})
        marks = {place: float(telling[0, place]) for place in range(last_turn(words), len(words))}
        parses: dict[str, Parse] = {}
        for chance, draft in _weighed(list(self._search(words, memory[0])), marks):
            dropped = (words[place].text for place, odds in marks.items() if odds > 0 and place not in draft.copied)
            with suppress(QueryError):  # the decoder is free to write what the grammar has no meaning for
                query = read_query(str(draft.done), written(words))
                parses.setdefault(str(query), Parse(query, chance, tuple(filter(str.isalnum, dropped))))
        return list(parses.values())

    def _search(self, words: Sequence[Word], memory: Array) -> Iterator[tuple[float, Draft]]:
        beam, best = [_Hypothesis(0, Draft(), (BEGIN, 0), np.zeros((2, memory.shape[1]), np.float32))], -np.inf
        for _ in range(MOST_STEPS):
            states, chances = self._advance(beam, memory)
            totals = chances + np.array([[each.score] for each in beam])
            grown = []
            for row, choice in zip(*np.unravel_index(np.argsort(-totals, None)[:BEAM], totals.shape), strict=True):
                score, step = float(totals[row, choice]), _step_of(int(choice), beam[row].draft)
                if score < max(best, totals.max()) - UNLIKELY or not (draft := beam[row].draft.after(step, words)):
                    continue
                if draft.done:
                    best = max(best, score)
                    yield score, draft
                else:
                    grown.append(_Hypothesis(score, draft, step, states[row]))
            if not (beam := grown):
                return

    def _advance(self, beam: Sequence[_Hypothesis], memory: Array) -> tuple[Array, Array]:
        """Each hypothesis's next state, and the log-probabilities of the actions and then of the words."""
        weights, before = self._weights, np.stack([each.state for each in beam])
        actions, places = np.array([each.step for each in beam]).T
        said = weights["actions.weight"][actions] + weights["parents.weight"][[each.draft.parent for each in beam]]
        lower = self._recur("lower", said + memory[places] * (actions >= FIRST)[:, None], before[:, 0])
        seen = np.exp(_log_softmax(self._linear("look", lower) @ memory.T)) @ memory
        upper = self._recur("upper", np.hstack([lower, seen]), before[:, 1])
        thought = np.tanh(self._linear("think", np.hstack([upper, seen])))
        is_copying = (actions == FIRST)[:, None]
        pointed = np.where(is_copying, self._linear("last", thought), self._linear("first", thought)) @ memory.T
        is_before = is_copying & (np.arange(len(memory)) < places[:, None])
        logits = [np.where(is_copying, -np.inf, self._linear("act", thought)), np.where(is_before, -np.inf, pointed)]
        return np.stack([lower, upper], 1), _log_softmax(np.hstack(logits))

    def _linear(self, name: str, given: Array) -> Array:
        return given @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _recur(self, name: str, given: Array, state: Array) -> Array:
        """One step of a gated recurrent unit."""
        new, old = (
            np.split(each @ self._weights[f"{name}.weight_{kind}_l0"].T + self._weights[f"{name}.bias_{kind}_l0"], 3, 1)
            for each, kind in ((given, "ih"), (state, "hh"))
        )
        reset, keep = ((1 + np.tanh((new[gate] + old[gate]) / 2)) / 2 for gate in (0, 1))
        return np.asarray((1 - keep) * np.tanh(new[2] + reset * old[2]) + keep * state, np.float32)


@cache
def shipped_parser() -> Parser:
    with np.load(DECODER) as weights:
        return Parser(ENCODER.read_bytes(), dict(weights))


def _weighed(found: Sequence[tuple[float, Draft]], marks: Mapping[int, float]) -> list[tuple[float, Draft]]:
    """The drafts share their chances anew, by the log-odds that the words which each copies belong in a span."""
    if not found:
        return []
    scores = np.array([score + COVERAGE * sum(marks.get(place, 0) for place in each.copied) for score, each in found])
    chances = np.exp(_log_softmax(scores[None])[0]) * sum(exp(score) for score, _ in found)
    return sorted(zip(chances.tolist(), (each for _, each in found), strict=True), key=lambda pair: -pair[0])


def _step_of(choice: int, draft: Draft) -> Step:
    if choice < FIRST:
        return choice, 0
    return FIRST if draft.first is None else LAST, choice - FIRST


def _log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))
