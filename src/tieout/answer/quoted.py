"""An answer in words: the filing's own, or that a metric does not apply."""

import re
from dataclasses import replace

from tieout.answer.declining import inapplicable
from tieout.answer.phrasing import from_reading
from tieout.answer.wording import LONGEST_TEXT
from tieout.books.books import Books
from tieout.core.answer import Answer
from tieout.core.citations import cite_fact, cite_sentence
from tieout.program.definitions import find
from tieout.program.metrics import BUILT_IN, METRICS, parts_of
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import NoCompanyError

INAPPLICABLE = 0.8  # the confidence that a metric does not apply: a judgement, not a measurement
_ASKS_IF_USEFUL = re.compile(r"\b(?:useful|meaningful|relevant|applicable|appropriate)\b", re.I)


def quoted(understanding: Understanding) -> Answer | None:
    try:
        books, *others = understanding.books
    except NoCompanyError:
        return None
    return None if others else _not_useful(understanding, books) or _quotation(understanding)


def _quotation(understanding: Understanding) -> Answer | None:
    if not understanding.in_words:
        return None
    from tieout.quote import quote

    if (quotation := quote(understanding)) is None:
        return None
    verdict = quotation.verdict
    answer = Answer(
        status="answered",
        text=f"{verdict.capitalize()}. {quotation.text}" if verdict else quotation.text,
        value=verdict,
        confidence=quotation.confidence,
        citations=tuple(map(cite_sentence, quotation.documents, quotation.sentences)),
    )
    return _with_its_move(answer, from_reading(quotation.move, understanding.scope.text)) if quotation.move else answer


def _with_its_move(answer: Answer, move: Answer) -> Answer:
    """The mixed route: an account of why a figure moved comes with the move itself, computed."""
    fits = len(answer.text) + len(move.text) < LONGEST_TEXT
    return replace(
        answer,
        text=f"{answer.text} {move.text}" if fits else answer.text,
        steps=move.steps,
        notes=move.notes if fits else (move.text, *move.notes),
        citations=answer.citations + move.citations,
    )


def _not_useful(understanding: Understanding, books: Books) -> Answer | None:
    """Where the asker allows that a metric may not apply. The line that marks a lender is the evidence."""
    if not _ASKS_IF_USEFUL.search(understanding.scope.text):
        return None
    spans = (span for parse in understanding.parses for node in parse.query.walk() for span in node.spans())
    names = (name for span in spans if (name := find(span, BUILT_IN) or "") in METRICS)
    reasons = (inapplicable(each, books) for name in names for each in (name, *sorted(parts_of(name))))
    if (reason := next(filter(None, reasons), None)) is None:
        return None
    fact = (books.lines.get("net_interest_income") or books.lines["deposits"]).facts[0]
    return Answer(
        status="answered",
        text=reason,
        confidence=INAPPLICABLE,
        steps=(f"{fact.label} is a line of a financial services company, which earns interest and fees.",),
        citations=(cite_fact(fact, books.sentences),),
    )
