"""One measure from two."""

import re
from collections.abc import Iterable

from tieout.core.period import Span
from tieout.plan.measures import Measure, merged
from tieout.program.series import Bound

_SHAPES = {
    "sum": ("({} + {})", "{} plus {}"),
    "difference": ("({} - {})", "{} less {}"),
    "versus": ("({} - {})", "{} less {}"),
    "quotient": ("({} / {})", "{} over {}"),
    "share": ("percent({} / {})", "{} as a share of {}"),
    "product": ("({} * {})", "{} times {}"),
}
_EARNED = re.compile(r"income(?! tax)|earnings|profit|result|loss|cash flow|cash provided|ebit", re.I)
_SPENT = re.compile(r"charge|expense|cost|loss|impairment|payment|paid|deposit|restructuring|amortization|compensation")
_RECOVERED = re.compile(r"gain|benefit|revers|credit|proceeds")


def combine(kind: str, left: Measure, right: Measure, operator: Iterable[int], said: str = "") -> Measure:
    """`operator` is the places of the words that join the two, and `said` the question's words for the second."""
    if kind == "without":
        words = f"{said} {right.title}".lower()
        is_added_back = _EARNED.search(left.title) and _SPENT.search(words) and not _RECOVERED.search(said.lower())
        template, title = "({} + abs({}))" if is_added_back else "({} - abs({}))", "{} excluding {}"
        if right.series and not _EARNED.search(left.title):
            template = "({} - {})"
        parts = left, right
    else:
        template, title = _SHAPES[kind]
        parts = left.unsigned(), right.unsigned()

    def bind(span: Span) -> Bound | None:
        first, second = parts[0].bind(span), parts[1].bind(span)
        return Bound.of(template, first, second) if first and second and first.text != second.text else None

    explained = merged(left.explained, right.explained, dict.fromkeys(operator, 1.0))
    traits = {name: left.traits.get(name, 0) + right.traits.get(name, 0) for name in {*left.traits, *right.traits}}
    return Measure(
        kind, title.format(left.title, right.title), bind, left.matches + right.matches, explained, parts, traits
    )
