"""A search: from scores to hits, with the columns of each row that were asked for."""

import os
from bisect import insort
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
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
from tieout.search.ranking import by_rank, unit_scores

SHORTLIST = 100  # hits that are weighed for repeats
ENCODED, ENCODER_WEIGHT = 40, 0.3  # hits that the optional encoder reads, and what its ranking is worth
REPEAT_WEIGHT = 0.88  # what is left of a score for each better hit with the same label or heading


def search(ledgers: Sequence[Ledger], words: str, limit: int = 10) -> list[Hit]:
    """The sentences and table rows that best fit the words, best first."""
    check_words(words)
    query, indexes = query_of(words), [index for index in map(index_of, ledgers) if index.units]
    if not indexes or limit < 1:
        return []
    if os.environ.get("TIEOUT_ENCODER"):
        return _encoded(query, _best(_hits(query, indexes), max(limit, ENCODED)))[:limit]
    return _best(_hits(query, indexes), limit)


def _best(hits: Iterable[tuple[Hit, float]], limit: int) -> list[Hit]:
    """A repeat only loses, so once there are enough hits above the next one's own score, the rest need not be made."""
    best: list[Hit] = []
    for hit, weight in islice(hits, max(limit, SHORTLIST)):
        if len(best) >= limit and best[limit - 1].score >= hit.score:
            break
        insort(best, replace(hit, score=hit.score * weight), key=lambda each: -each.score)
    return best[:limit]


def _encoded(query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """The best hits scored again, with the sentence encoder's ranking fused into ours."""
    from tieout.models.encoder import encoder

    vectors = encoder().embed([query.text, *(hit.text for hit in hits[:ENCODED])])
    ranks = np.pad(by_rank(vectors[1:] @ vectors[0]), (0, len(hits[ENCODED:])))
    scores = (np.array([hit.score for hit in hits]) + ENCODER_WEIGHT * ranks) / (1 + ENCODER_WEIGHT)
    return [replace(hits[each], score=float(scores[each])) for each in np.argsort(-scores, kind="stable")]


def _hits(query: Query, indexes: Sequence[Index]) -> Iterator[tuple[Hit, float]]:
    """Best first, each with a weight that keeps one label from crowding out the rest. A reprint is left out."""
    asked = [query.spans(index.ledger.profile.calendar) for index in indexes]
    scores, starts = unit_scores(query, indexes, asked), np.cumsum([0, *(len(index.units) for index in indexes)])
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
            yield hit, REPEAT_WEIGHT ** repeats[company, subject]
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
