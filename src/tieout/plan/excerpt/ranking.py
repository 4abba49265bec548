"""What the ranker knows of each candidate: the networks' view of it, and what only its result can show."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tieout.core.quantity import Quantity, currency_of
from tieout.plan.excerpt.candidates import Candidate
from tieout.plan.excerpt.operands import facts_of, printed
from tieout.plan.excerpt.scene import Floats, Scene
from tieout.plan.excerpt.shapes import MOST_SLOTS, SHAPES

# Words that bear on a result's sign, size or unit.
_CUES = [
    frozenset(group.split())
    for group in (
        "decline declined decrease decreased drop dropped reduction reduced fall fell lower less",
        "increase increased grow grew growth rise rose higher more greater",
        "change changed changes variation variance",
        "difference between",
        "percent percentage",
        "ratio",
        "portion proportion fraction",
        "average mean",
        "total sum combined",
        "net",
        "per each",
        "many",
        "loss losses expense expenses cost costs used paid payments",
        "million millions billion billions thousand thousands",
        "if assuming would without excluding",
    )
]


def features_of(scene: Scene, candidates: Sequence[Candidate], trust: float) -> Floats:
    """A row for each candidate. `trust` is the likelihood of the programs taken for the earlier turns."""
    pooled: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        pooled[candidate.outcome] += math.exp(candidate.sketch.likelihood)
    best = max(candidate.sketch.likelihood for candidate in candidates)
    said = scene.question.latest
    matched = scene.match.max(axis=(0, 1))[np.array(scene.question.stems, bool)]
    asked = [trust, len(scene.steps), len(said), len(scene.question.years), float((matched < 0.5).sum()), best]
    asked += [not cue.isdisjoint(said) for cue in _CUES]
    shown = {f"{abs(printed(o.facts[0])):.4g}" for o in scene.operands if len(o.facts) == 1}
    rows = [
        [
            *(candidate.sketch.likelihood, candidate.sketch.likelihood - best, pooled[candidate.outcome]),
            *_form(candidate),
            *_result(candidate, shown),
            *_coverage(scene, candidate),
            *asked,
        ]
        for candidate in candidates
    ]
    return np.hstack([rows, [_ends(scene, candidate) for candidate in candidates]], dtype=np.float32)


def _form(candidate: Candidate) -> list[float]:
    sketch, facts = candidate.sketch, facts_of(candidate.operands)
    shape = SHAPES[sketch.shape]
    return [
        *(*sketch.terms, *(0.0,) * MOST_SLOTS)[: MOST_SLOTS + 1],
        min(sketch.terms[1:]),
        *(sketch.shape, len(shape.slots), shape.quotient, shape.unordered, "growth" in shape.template),
        candidate.magnitudes,
        sum(fact.value < 0 for fact in facts) / len(facts),
        len(facts),
        *(len(set(values)) for values in zip(*((f.unit, f.scale, f.source, f.origin) for f in facts), strict=True)),
    ]


def _result(candidate: Candidate, shown: set[str]) -> list[float]:
    if not isinstance(candidate.value, Quantity):
        return [float(candidate.value), *(0.0,) * 8]
    value, unit = float(candidate.value.value), candidate.value.unit
    digits = abs(value) / 10 ** (0 if unit in ("percent", "ratio") else facts_of(candidate.operands)[0].scale)
    largest = max(abs(operand.value) for operand in candidate.operands)
    return [
        -1.0,
        float(np.sign(value)),
        math.log10(abs(float(candidate.outcome)) + 1e-9),
        math.log10((abs(value) + 1e-9) / (largest + 1e-9)),
        *(unit == "percent", unit == "ratio", unit is None, bool(currency_of(unit))),
        f"{digits:.4g}" in shown,
    ]


def _coverage(scene: Scene, candidate: Candidate) -> list[float]:
    """The question's words and years that some other operand accounts for better than the program does."""
    named, picked = scene.named, list(candidate.sketch.picked)
    covered = named[picked].max(axis=0)
    missed = (named.max(axis=0) - covered) * (np.array(scene.question.ages) == 0)
    rarity = 1 / np.sqrt(1 + named.sum(axis=0))
    years = set().union(*(operand.years for operand in candidate.operands))
    return [
        *(missed.sum(), missed @ rarity, (missed * rarity).max(), covered @ rarity),
        len(set(scene.question.years) - years),
        len(years - set(scene.question.years)),
    ]


def _ends(scene: Scene, candidate: Candidate) -> Floats:
    """What its first and last operands are like, and how they stand to each other."""
    first, last = candidate.sketch.picked[0], candidate.sketch.picked[-1]
    return np.concatenate([scene.traits[first], scene.traits[last], scene.relations.to(first)[last]])
