"""One measure from two."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from tieout.core.period import Span
from tieout.plan.measures import Measure, Measures, merged
from tieout.plan.tokens import Token
from tieout.program.bound import Bound
from tieout.program.metrics import title_of

_SHAPES = {
    "sum": ("({} + {})", "{} plus {}"),
    "difference": ("({} - {})", "{} less {}"),
    "versus": ("({} - {})", "{} less {}"),
    "quotient": ("({} / {})", "{} over {}"),
    "share": ("percent({} / {})", "{} as a share of {}"),
    "product": ("({} * {})", "{} times {}"),
}
_NUMERATORS = {
    "effective_tax_rate": "income_tax",
    "gross_margin": "gross_profit",
    "operating_margin": "operating_income",
    "ebitda_margin": "ebitda",
    "pretax_margin": "pretax_income",
}
_EARNED = re.compile(r"income(?! tax)|earnings|profit|result|loss|cash flow|cash provided|ebit", re.I)
_SPENT = re.compile(r"charge|expense|cost|loss|impairment|payment|paid|deposit|restructuring|amortization|compensation")
_RECOVERED = re.compile(r"gain|benefit|revers|credit|proceeds")


def combine(kind: str, left: Measure, right: Measure, operator: Iterable[int], said: str = "") -> Measure:
    """`operator` is the places of the words that join the two, and `said` the question's words for the second."""
    if kind == "without":
        words = f"{said} {right.title}".lower()
        is_spent = _SPENT.search(said.lower()) or (_SPENT.search(words) and "income" not in said)
        is_added_back = _EARNED.search(left.title) and is_spent and not _RECOVERED.search(said.lower())
        template, title = "({} + abs({}))" if is_added_back else "({} - abs({}))", "{} excluding {}"
        if right.series and not _EARNED.search(left.title):
            is_a_saving = right.kind == "sentence" and _SPENT.search(left.title) and _RECOVERED.search(words)
            template = "({} + abs({}))" if is_a_saving else "({} - {})"
        parts = left, right
    else:
        template, title = _SHAPES[kind]
        parts = left.unsigned(), right.unsigned()
        if kind != "sum" and (left.divides or right.divides or kind == "quotient") and any(map(_counts_days, parts)):
            template = f"days{template}"

    def bind(span: Span) -> Bound | None:
        first, second = parts[0].bind(span), parts[1].bind(span)
        return Bound.of(template, first, second) if first and second and first.text != second.text else None

    explained = merged(left.explained, right.explained, dict.fromkeys(operator, 1.0))
    traits = {name: left.traits.get(name, 0) + right.traits.get(name, 0) for name in {*left.traits, *right.traits}}
    return Measure(
        kind, title.format(left.title, right.title), bind, left.matches + right.matches, explained, parts, traits
    )


def adjusted(measures: Measures, ratio: Measure, item: Measure, operator: range, said: str) -> Measure | None:
    """A margin or a tax rate without a charge or a gain, which comes out of its numerator alone."""
    name, line = ratio.name or "", _NUMERATORS.get(ratio.name or "")
    if ratio.kind != "name" or not line or not item.series:
        return None
    target = item.matches[0].target
    is_tax = "tax" in target.label | target.path | target.heading | target.context
    if not (is_tax if line == "income_tax" else _SPENT.search(said.lower()) or _RECOVERED.search(said.lower())):
        return None
    numerator = Measure("name", title_of(line), partial(measures.named, line), (), {})
    bind = partial(measures.named_with, name, line, combine("without", numerator, item, operator, said).bind)
    return replace(combine("without", ratio, item, operator), bind=bind).having(adjusts_numerator=1)


def _counts_days(measure: Measure) -> bool:
    is_year = measure.kind == "number" and measure.title.split()[0] in ("360", "365")
    return is_year or (measure.kind == "product" and not measure.divides and any(map(_counts_days, measure.sides)))


def number(token: Token, places: Iterable[int]) -> Measure | None:
    """A number that the question gives, as an operand."""
    digits = f"{abs(token.amount.value):f}" if token.amount else token.stem
    if (token.amount and token.amount.unit == "percent") or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", digits):
        return None
    return Measure("number", token.text, lambda _: Bound(digits), (), dict.fromkeys(places, 1.0), traits={"numbers": 1})


def fixed(measure: Measure, span: Span) -> Measure:
    """For one period, whichever the question asks about."""
    return replace(measure, bind=lambda _: measure.bind(span), title=f"{measure.title} for {span}").having(fixed=1)


def over_time(kind: str, measure: Measure, named: Iterable[Span]) -> Measure:
    """The average of, or the change in, an operand: between the periods named, or else over the one asked."""
    spans = sorted(set(named))

    def bind(span: Span) -> Bound | None:
        before = span.earlier(span.quarters).closing if kind == "average" else span.earlier(4)
        old, new = map(measure.bind, (spans[0], spans[-1]) if len(spans) > 1 else (before, span))
        return old and new and Bound.of("average({1}, {0})" if kind == "average" else "({} - {})", new, old)

    title = f"{'average' if kind == 'average' else 'change in'} {measure.title}"
    return Measure("over_time", title, bind, measure.matches, measure.explained, traits={"over_time": 1})
