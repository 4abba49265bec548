"""An answer in the filing's own words."""

from collections.abc import Sequence

from tieout.answer.declining import asked_spans
from tieout.core.answer import Answer
from tieout.core.citations import cite_sentence
from tieout.core.ledger import Entry
from tieout.language.scope import scoped
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import NoCompanyError

LEAST_IN_WORDS = 0.1


def quoted(understanding: Understanding, turns: Sequence[str], entries: Sequence[Entry]) -> Answer | None:
    try:
        books, *others = understanding.books
    except NoCompanyError:
        return None
    if others or understanding.in_words < LEAST_IN_WORDS:
        return None
    from tieout.quote import quote

    query = next(each.query for each in understanding.parses if each.query.wants_words)
    is_yes_or_no = any(node.name == "whether" for node in query.walk())
    span = max(asked_spans(understanding, books), default=None)
    quotation = quote(scoped(turns[-1], entries)[0], books.ledgers, span)
    if quotation is None or (is_yes_or_no and quotation.verdict is None):
        return None
    verdict = quotation.verdict if is_yes_or_no else None
    return Answer(
        status="answered",
        text=f"{verdict.capitalize()}. {quotation.text}" if verdict else quotation.text,
        value=verdict,
        confidence=quotation.confidence,
        citations=tuple(cite_sentence(*each) for each in zip(quotation.documents, quotation.sentences, strict=True)),
    )
