"""The programs over a scene's operands that reproduce a published answer from its published numbers."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations, product
from statistics import fmean
from typing import NamedTuple

from tieout.plan.excerpt.candidates import execute
from tieout.plan.excerpt.operands import Operand, printed
from tieout.plan.excerpt.scene import Scene
from tieout.plan.excerpt.shapes import MOST_SLOTS, SHAPES, Listed, Shape
from tieout.plan.excerpt.wording import stems
from training.excerpt.gold import Gold

MOST = 8
MOST_KINDS = 9  # of operand to permute
_FUNCTIONS = {
    "growth": lambda new, old: (new - old) / old,
    "cagr": lambda new, old, years: abs(new / old) ** (1 / years) - 1,
    "percent": lambda value: value,
    "sum": lambda *values: sum(values),
    "average": lambda *values: fmean(values),
}


class Derivation(NamedTuple):
    shape: int
    picked: tuple[int, ...]
    magnitudes: bool


class _Figures(NamedTuple):
    """All that arithmetic can tell of an operand. Many operands print the same figures."""

    group: bool
    numbers: frozenset[float]
    readings: tuple[tuple[float, ...], ...]  # as printed and in base units, then both without their signs


def _compiled(shape: Shape) -> Callable[..., float]:
    """The shape in floats and without units, so that a misread unit does not cost an example."""
    names = {slot: Listed([f"*{slot}" if "group" in slot else f"{slot}[0]"]) for slot in shape.slots}
    return eval(f"lambda {', '.join(shape.slots)}: {shape.template.format_map(names)}", dict(_FUNCTIONS))


_COUNTS = [number for number, shape in enumerate(SHAPES) if shape.template.startswith("count")]
_BY_SLOTS: dict[tuple[bool, ...], list[tuple[int, Callable[..., float]]]] = defaultdict(list)
for _number, _shape in enumerate(SHAPES):
    if _number not in _COUNTS:
        _BY_SLOTS[tuple(role == "group" for role in _shape.roles)].append((_number, _compiled(_shape)))


def derivations(scene: Scene, gold: Gold) -> list[Derivation]:
    """The simplest first. Training is free to believe any of them."""
    if gold.kind == "count":
        return _counts(scene, gold)
    found = list(_arithmetic(scene, gold, repeats=False)) or list(_arithmetic(scene, gold, repeats=True))
    found = sorted(found, key=lambda derivation: (len(derivation.picked), -_cohesion(scene, derivation)))[: 2 * MOST]
    found = [derivation for derivation in found if _runs_right(scene, derivation, gold)] or found
    # Answers are matched at any scale, which would make "times 100" mean nothing.
    factors = {place for place, o in enumerate(scene.operands) if o.kind == "literal" and o.value >= 100}
    return ([derivation for derivation in found if factors.intersection(derivation.picked)] or found)[:MOST]


def _runs_right(scene: Scene, derivation: Derivation, gold: Gold) -> bool:
    operands = [scene.operands[place] for place in derivation.picked]
    ran = execute(SHAPES[derivation.shape], operands, derivation.magnitudes, scene.question)
    return bool(ran and gold.accepts(ran[1]))


def _arithmetic(scene: Scene, gold: Gold, repeats: bool) -> Iterator[Derivation]:
    pool: dict[_Figures, list[int]] = defaultdict(list)
    for place, operand in enumerate(scene.operands):
        figures = _figures(operand)
        published = figures.numbers - {0} <= gold.numbers | gold.constants
        is_pair = operand.is_group and len(operand.facts) == 2  # the shapes for two figures say it better
        if (published and not is_pair) or (gold.kind == "row" and operand.kind == "row"):
            pool[figures].append(place)
    kinds = sorted(pool, key=lambda figures: not figures.numbers & gold.numbers)
    kinds = kinds if gold.kind == "row" else kinds[:MOST_KINDS]
    for size in range(1, {"lookup": 1, "row": 2}.get(gold.kind, MOST_SLOTS) + 1):
        for chosen in product(kinds, repeat=size) if repeats else permutations(kinds, size):
            if gold.numbers <= frozenset().union(*(figures.numbers for figures in chosen)):
                for shape, magnitudes in _fitting_shapes(chosen, gold):
                    for picked in islice(product(*(pool[figures] for figures in chosen)), 64):
                        if _is_canonical(SHAPES[shape], picked):
                            yield Derivation(shape, picked, magnitudes)


def _fitting_shapes(chosen: Sequence[_Figures], gold: Gold) -> Iterator[tuple[int, bool]]:
    groups = tuple(figures.group for figures in chosen)
    if gold.kind == "row" and not any(groups):
        return
    readings = list(zip(*(figures.readings for figures in chosen), strict=True))
    for shape, function in _BY_SLOTS[groups]:
        if gold.kind == "lookup":
            yield shape, False
            return
        fitting = next((values for values in dict.fromkeys(readings) if _gives(function, values, gold)), None)
        if fitting:
            yield shape, readings.index(fitting) > 1


def _gives(function: Callable[..., float], values: Sequence[Sequence[float]], gold: Gold) -> bool:
    """Whether the digits and the sign are the answer's, whatever the scale."""
    try:
        value = function(*values)
    except (ZeroDivisionError, OverflowError):
        return False
    if isinstance(value, bool) or isinstance(gold.answer, bool):
        return value is gold.answer
    if not value * gold.answer > 0:
        return value == gold.answer
    return abs(value * 10 ** round(math.log10(gold.answer / value)) - gold.answer) <= gold.tolerance


def _figures(operand: Operand) -> _Figures:
    digits = [printed(fact) for fact in operand.facts] + [float(literal.printed) for literal in operand.literals]
    if operand.age:
        in_base_units = [operand.value / (100 if operand.unit == "percent" else 1)]
        as_printed = [operand.value / 10 ** (0 if operand.unit in ("percent", "ratio") else operand.facts[0].scale)]
    else:
        values = [float(fact.value) for fact in operand.facts] or [operand.value]
        as_printed, in_base_units = digits, [value / (100 if operand.unit == "percent" else 1) for value in values]
    signed = (tuple(as_printed), tuple(in_base_units))
    unsigned = signed if operand.age else tuple(tuple(map(abs, reading)) for reading in signed)
    return _Figures(operand.is_group, frozenset(map(abs, digits)), signed + unsigned)


def _is_canonical(shape: Shape, picked: tuple[int, ...]) -> bool:
    """A sum is taught in reading order and in its reverse, not in every order."""
    if len(set(picked)) < len(picked) - shape.repeats:
        return False
    return not shape.unordered or sorted(picked) in (list(picked), list(reversed(picked)))


def _cohesion(scene: Scene, derivation: Derivation) -> float:
    """Operands that the question names, in one row or column, are the likeliest to be meant."""
    picked = list(derivation.picked)
    return float(scene.named[picked].max(axis=0).sum() + scene.relations.in_line(picked[0])[picked].sum())


def _counts(scene: Scene, gold: Gold) -> list[Derivation]:
    """Many rows give the same count by chance, so only those that the question names best are believed."""
    groups = [place for place, operand in enumerate(scene.operands) if _lists(operand, gold.counted)]
    limits = [place for place, operand in enumerate(scene.operands) if operand.kind == "literal"]
    naming = scene.named.sum(axis=1)
    named = [place for place in groups if naming[place] > naming[groups].max() - 0.5]
    choices = list(product(named, limits)) or [(place,) for place in named]
    tried = [Derivation(n, picked, False) for n in _COUNTS for picked in choices if len(picked) == len(SHAPES[n].slots)]
    return [derivation for derivation in tried if _runs_right(scene, derivation, gold)][:MOST]


def _lists(operand: Operand, counted: Sequence[str]) -> bool:
    known = {term for terms in operand.terms.values() for term in terms} | set(map(str, operand.years))
    return operand.is_group and all(not known.isdisjoint(stems(item)) for item in counted if stems(item))
