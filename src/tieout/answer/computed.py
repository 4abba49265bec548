"""An answer from an executed program."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Literal

from tieout.answer.caveats import caveats
from tieout.books.books import Books
from tieout.core.answer import Answer
from tieout.core.citations import cite_fact, qualifications
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.program.execute import Result, Value
from tieout.program.steps import steps


def computed(result: Result, books: Sequence[Books], text: str, confidence: float, notes: Sequence[str] = ()) -> Answer:
    sentences = {
        key: each.sentences[key] for each in books for f in result.facts.values() if (key := f.source) in each.sentences
    }
    value, unit = _value(result.value)
    cautions = [
        f'The filing qualifies {fact.label}{f" on page {sentence.page}" if sentence.page else ""}: "{sentence.text}"'
        for each in books
        for fact, sentence in caveats((fact for fact in result.facts.values() if fact.id in each.facts), each)
    ]
    return Answer(
        status="answered",
        text=text,
        value=value,
        unit=unit,
        confidence=confidence,
        program=result.program,
        steps=tuple(steps(result, _namer(list(result.facts.values()), books))),
        notes=(*notes, *cautions, *qualifications(result.facts.values())),
        citations=tuple(cite_fact(fact, sentences) for fact in result.facts.values()),
    )


def _value(value: Value) -> tuple[Decimal | Literal["yes", "no"] | None, str | None]:
    if isinstance(value, bool):
        return "yes" if value else "no", None
    return (value.value, value.unit) if isinstance(value, Quantity) else (None, None)


def _namer(facts: Sequence[Fact], books: Sequence[Books]) -> Callable[[Fact], str]:
    """A fact goes by its label, with its period, column or block where that is needed to tell it from another."""

    def label(fact: Fact) -> str:
        return LINES[fact.line].title if fact.line else fact.label.rstrip(": ")

    def period(fact: Fact) -> str:
        span = next(each for each in books if fact.id in each.facts).span_of(fact)
        return str(span if span and fact.start else fact.end or "")

    def block(fact: Fact) -> str:
        return ", ".join(filter(None, (*fact.path[-1:], fact.qualifier)))

    labels = Counter(map(label, facts))

    def name(fact: Fact) -> str:
        alike = [other for other in facts if label(other) == label(fact)]
        parts = [part(fact) for part in (block, period) if len(set(map(part, alike))) > 1]
        detail = ", ".join(filter(None, parts))
        return f"{label(fact)} [{detail}]" if labels[label(fact)] > 1 and detail else label(fact)

    return name
