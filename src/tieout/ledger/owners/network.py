"""A small graph network that tells which captions name an owner, and which series are a part's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, get_args

import numpy as np

from tieout.core.fact import OwnerKind
from tieout.core.ledger import Ledger
from tieout.ledger.owners.evidence import Array, Evidence, evidence_of
from tieout.ledger.owners.outline import Outline
from tieout.models import WEIGHTS

WEIGHTS_FILE = WEIGHTS / "owners.npz"
KINDS: tuple[OwnerKind, ...] = tuple(kind for kind in get_args(OwnerKind) if kind != "unknown")
ROUNDS = 2


class Odds(NamedTuple):
    names: Array  # for each caption, the probability that it names an owner
    kind: Array  # and that owner's likeliest kind, as a position in KINDS
    part: Array  # for each series, the probability that it is a part's


def logits(
    weights: Mapping[str, Any], given: Evidence, mean: Callable[[Any, Any], Any], activate: Callable[[Any], Any]
) -> tuple[Any, Any]:
    """For each caption, those of KINDS and of naming none; for each series, that of being a part's.

    It runs on numpy's arrays, and on torch's in training. `mean` averages rows by their groups' numbers.
    """

    def shared(rows: Any, groups: Any, name: str) -> Any:
        return (mean(rows, groups) @ weights[name])[groups]

    def taken(rows: Any, positions: Any, name: str) -> Any:
        return (rows @ weights[name])[positions] * (positions >= 0)[:, None]

    words = weights["words"][given.words] + weights["shapes"][given.shapes]
    texts = (
        mean(words, given.text_of_word) @ weights["text"]
        + words[given.first_word] @ weights["first_word"]
        + words[given.last_word] @ weights["last_word"]
    )
    captions = activate(texts[given.text] + given.caption_traits @ weights["caption_traits"])
    for step in range(ROUNDS):
        kin = mean(captions, given.peers)
        captions = captions + activate(
            captions @ weights[f"own{step}"]
            + shared(kin, given.table_of_peers, f"table{step}")[given.peers]
            + (kin @ weights[f"peers{step}"])[given.peers]
            + shared(captions, given.siblings, f"siblings{step}")
            + shared(captions, given.namesakes, f"namesakes{step}")
            + taken(captions, given.parent, f"parent{step}")
            + weights[f"bias{step}"]
        )
    series = activate(
        taken(captions, given.label, "label")
        + taken(captions, given.column, "column")
        + given.series_traits @ weights["series_traits"]
    )
    series = series + activate(series @ weights["series"] + shared(series, given.twins, "twins"))
    return captions @ weights["kinds"] + weights["kinds_bias"], series @ weights["part"] + weights["part_bias"]


@dataclass(frozen=True)
class Model:
    """Networks from several seeds, whose odds are averaged."""

    vocabulary: Mapping[str, int]
    networks: list[dict[str, Array]]

    def odds(self, ledger: Ledger, outline: Outline) -> Odds:
        given = evidence_of(ledger, outline, self.vocabulary)
        outputs = [logits(weights, given, _mean, lambda rows: np.maximum(rows, 0)) for weights in self.networks]
        kinds, part = (np.mean(each, axis=0) for each in zip(*outputs, strict=True))
        kinds = np.exp(kinds - kinds.max(axis=1, keepdims=True))
        kinds = (kinds / kinds.sum(axis=1, keepdims=True))[:, :-1]
        # The parts that stand side by side are of one kind, unless there is good reason to think not.
        votes = kinds + 1.5 * _mean(kinds, given.siblings)[given.siblings]
        return Odds(kinds.sum(axis=1), votes.argmax(axis=1), (1 + np.tanh(part / 2)) / 2)


def _mean(rows: Array, groups: Array) -> Array:
    sizes = np.bincount(groups)
    width = rows.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    sums = np.bincount(cells, rows.ravel()).astype(np.float32).reshape(-1, width)
    return np.asarray(sums / sizes[:, None].astype(np.float32))


@cache
def trained_model() -> Model:
    with np.load(WEIGHTS_FILE) as file:
        vocabulary = file["vocabulary"].tobytes().decode().split("\n")
        stacks = {name: file[name].astype(np.float32) for name in file.files if name != "vocabulary"}
    networks = [dict(zip(stacks, weights, strict=True)) for weights in zip(*stacks.values(), strict=True)]
    return Model({word: row for row, word in enumerate(vocabulary)}, networks)
