"""A search: from scores to hits, with the columns of each row that were asked for."""

import os
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tieout.core.hit import Hit, HitKind
from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.core.period import Span
from tieout.ledger.rows import MOST_COLUMNS, Row, row_text
from tieout.models.words import terms
from tieout.search.index import Index, index_of
from tieout.search.query import Query, check_words, query_of
from tieout.search.ranking import by_rank, spans_asked, unit_scores

SHORTLIST = 100
ENCODED, ENCODER_WEIGHT = 40, 0.3
REPEAT_WEIGHT = 0.88  # what is left of a score for each better hit with the same label or heading


def search(ledgers: Sequence[Ledger], words: str, limit: int = 10) -> list[Hit]:
    """The sentences and table rows that best fit the words, best first."""
    check_words(words)
    query, indexes = query_of(words), [index for index in map(index_of, ledgers) if index.units]
    hits = list(islice(_hits(query, indexes), max(limit, SHORTLIST))) if indexes else []
    if hits and os.environ.get("TIEOUT_ENCODER"):
        hits = _encoded(query, hits)
    return sorted(hits, key=lambda hit: -hit.score)[: max(limit, 0)]


def _encoded(query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """The best hits scored again, with the sentence encoder's ranking fused into ours."""
    from tieout.models.encoder import encoder

    hits = sorted(hits, key=lambda hit: -hit.score)
    vectors = encoder().embed([query.text, *(hit.text for hit in hits[:ENCODED])])
    ranks = np.pad(by_rank(vectors[1:] @ vectors[0]), (0, len(hits[ENCODED:])))
    scores = (np.array([hit.score for hit in hits]) + ENCODER_WEIGHT * ranks) / (1 + ENCODER_WEIGHT)
    return [replace(hit, score=float(score)) for hit, score in zip(hits, scores, strict=True)]


def _hits(query: Query, indexes: Sequence[Index]) -> Iterator[Hit]:
    """What is printed twice is shown once, and one label or section does not crowd out the rest."""
    scores, starts = unit_scores(query, indexes), np.cumsum([0, *(len(index.units) for index in indexes)])
    asked = [spans_asked(query, index.ledger) for index in indexes]
    seen, repeats = set(), Counter[Hashable]()
    for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
        number = int(np.searchsorted(starts, place, side="right")) - 1
        ledger, position = indexes[number].ledger, int(place - starts[number])
        if position < len(ledger.sentences):
            sentence = ledger.sentences[position]
            printed, subject = sentence.text, sentence.section[-1:]
            hit = _hit(ledger, sentence, sentence.kind, sentence.text, scores[place])
        else:
            cells = _columns(query, ledger, indexes[number].rows[position - len(ledger.sentences)], asked[number])
            printed, subject = " ".join(sorted({c.text.strip("$()% ") for c in cells})), tuple(terms(cells[0].label))
            hit = _hit(ledger, cells[0], "cell", row_text(cells), scores[place])
        company = ledger.profile.company
        if (company, printed) not in seen:
            yield replace(hit, score=hit.score * REPEAT_WEIGHT ** repeats[company, subject])
            seen.add((company, printed))
            repeats[company, subject] += 1


def _columns(query: Query, ledger: Ledger, row: Row, asked: set[Span]) -> list[Fact]:
    """The cells whose headers best fit the query, best first."""

    def fit(cell: Fact) -> tuple[int, bool, bool, int]:
        span = ledger.profile.calendar.span(cell.period) if cell.period else None
        ends_then = span is not None and any(each.last == span.last for each in asked)
        qualifier, column = (len(query.terms.intersection(terms(text))) for text in (cell.qualifier, cell.column))
        return qualifier, span in asked, ends_then, column

    return sorted(row, key=fit, reverse=True)[:MOST_COLUMNS]


def _hit(ledger: Ledger, unit: Fact | Sentence, kind: HitKind, text: str, score: float) -> Hit:
    return Hit(
        id=unit.id, kind=kind, document=ledger.name, page=unit.page, section=unit.section, text=text, score=float(score)
    )
