"""What the ranker knows of each candidate: the networks' view of it, and what only its result can show."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tieout.core.quantity import Quantity, currency_of
from tieout.models.words import stem
from tieout.plan.excerpt.candidates import Candidate
from tieout.plan.excerpt.operands import facts_of, printed
from tieout.plan.excerpt.scene import Floats, Scene
from tieout.plan.excerpt.shapes import MOST_SLOTS, SHAPES
from tieout.plan.excerpt.wording import stems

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
        "million millions billion billions thousand thousands",
        "if assuming would without excluding",
    )
]
_OUTFLOWS = frozenset("loss losses expense expenses cost costs used paid payments".split())
_ARITHMETIC = frozenset(
    stems("amount value number year years fiscal period end ended during through much about rate divided times company")
).union(stem(word) for cue in _CUES for word in cue)


def features_of(scene: Scene, candidates: Sequence[Candidate], trust: float) -> Floats:
    """A row for each candidate. `trust` is the likelihood of the programs taken for the earlier turns."""
    pooled: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        pooled[candidate.outcome] += math.exp(candidate.sketch.likelihood)
    best = max(candidate.sketch.likelihood for candidate in candidates)
    said = scene.question.latest
    subject = _subject(scene)
    asked = [trust, len(scene.steps), len(said), len(scene.question.years), best, *_absences(scene, subject)]
    asked += [not cue.isdisjoint(said) for cue in (*_CUES, _OUTFLOWS)]
    shown = {f"{abs(printed(o.facts[0])):.4g}" for o in scene.operands if len(o.facts) == 1}
    rows = [
        [
            *(candidate.sketch.likelihood, candidate.sketch.likelihood - best, pooled[candidate.outcome]),
            *_form(candidate),
            *_result(candidate, shown),
            *_coverage(scene, candidate, subject),
            *asked,
        ]
        for candidate in candidates
    ]
    return np.hstack([rows, [_ends(scene, candidate) for candidate in candidates]], dtype=np.float32)


def _subject(scene: Scene) -> Floats:
    """1 for each token that says what the question is about, as against when, or what arithmetic it wants."""
    words = zip(scene.question.stems, scene.words(), strict=True)
    return np.array([bool(term) and term not in _ARITHMETIC and word[0] != "<" for term, word in words], np.float32)


def _absences(scene: Scene, subject: Floats) -> list[float]:
    """How much of what is asked about is nowhere on the page."""
    absent = (scene.match.max(axis=(0, 1)) < 0.5) @ subject
    years = set().union(*(operand.years for operand in scene.operands))
    return [subject.sum(), absent, absent / max(subject.sum(), 1), len(set(scene.question.years) - years)]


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


def _coverage(scene: Scene, candidate: Candidate, subject: Floats) -> list[float]:
    """The question's words and years that some other operand accounts for better than the program does."""
    named, rarity, picked = scene.named, scene.rarity, list(candidate.sketch.picked)
    covered = named[picked].max(axis=0)
    missed = (named.max(axis=0) - covered) * (np.array(scene.question.ages) == 0)
    years = set().union(*(operand.years for operand in candidate.operands))
    return [
        *(missed.sum(), missed @ rarity, (missed * rarity).max(), covered @ rarity),
        (1 - covered) @ subject,
        covered @ subject / max(subject.sum(), 1),
        scene.match[:, picked].max(axis=(0, 1)) @ subject / max(subject.sum(), 1),
        len(set(scene.question.years) - years),
        len(years - set(scene.question.years)),
    ]


def _ends(scene: Scene, candidate: Candidate) -> Floats:
    """What its first and last operands are like, and how they stand to each other."""
    first, last = candidate.sketch.picked[0], candidate.sketch.picked[-1]
    return np.concatenate([scene.traits[first], scene.traits[last], scene.relations.to(first)[last]])
