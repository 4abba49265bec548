"""Rank sections, then paragraphs and tables, then sentences and rows; last, choose each row's columns."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from tieout.core.errors import InputError
from tieout.core.hit import Hit, HitKind
from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.core.period import Span
from tieout.ledger.periods import find_periods
from tieout.models.words import terms
from tieout.search.graph import LINK_KINDS, Row
from tieout.search.index import Index, Level, index_of
from tieout.search.query import Query, narrowed
from tieout.search.texts import Scores

RANK_OFFSET = 20  # of reciprocal rank fusion
LEVEL_WEIGHTS = (0.25, 0.5, 1.0)  # a good section lifts what is in it, but a poor one hides nothing
LABEL_WEIGHT = 1.0
LINE_WEIGHT = 1.0
OTHER_PERIOD = 0.6  # what is left of the score of a row, or a filing, without the period asked
FOLLOWED = 5  # how many of the best results have their cross-references followed
FOLLOWED_WEIGHT = 0.3
LEAST_LIKENESS = 0.35  # under this, with no word in common, a text has nothing to do with the query
MOST_COLUMNS = 6


def search(ledgers: Sequence[Ledger], words: str, limit: int = 10) -> list[Hit]:
    """The sentences and table rows that best fit the words, best first."""
    if not terms(words):
        raise InputError("There is nothing to search for: give a word or two, such as “lease payments”.")
    query, ledgers = narrowed(words, ledgers)
    indexes = [index for index in map(index_of, ledgers) if index.units]
    if not indexes:
        return []
    asked = [_spans_asked(query, index.ledger) for index in indexes]
    scores = _scores(query, indexes, asked)
    return list(islice(_hits(query, indexes, asked, scores), max(limit, 0)))


def _scores(query: Query, indexes: Sequence[Index], asked: Sequence[set[Span]]) -> Scores:
    """For every unit of every index in turn, from 0 to 1."""
    by_level = [_level_scores(query, [index.levels[depth] for index in indexes]) for depth in range(3)]
    scores = sum(weight * level for weight, level in zip(LEVEL_WEIGHTS, by_level, strict=True))
    scores += LABEL_WEIGHT * _by_rank(np.concatenate([_label_scores(query, index) for index in indexes]))
    scores += LINE_WEIGHT * np.concatenate([_line_scores(query, index) for index in indexes])
    scores *= np.concatenate([_period_scores(index, spans) for index, spans in zip(indexes, asked, strict=True)])
    best = float(np.sort(scores)[-FOLLOWED:][0])
    parts = np.split(scores, np.cumsum([len(index.units) for index in indexes])[:-1])
    followed = np.concatenate(
        [_followed(query, index, part >= best) for index, part in zip(indexes, parts, strict=True)]
    )
    scores += FOLLOWED_WEIGHT * followed * np.sqrt(by_level[-1])
    return np.asarray(scores / (sum(LEVEL_WEIGHTS) + LABEL_WEIGHT + LINE_WEIGHT + FOLLOWED_WEIGHT), np.float32)


def _level_scores(query: Query, levels: Sequence[Level]) -> Scores:
    """BM25 and dense vectors, fused by rank across all the documents, and handed down to the units."""
    sparse = np.concatenate([level.texts.scores(query.concepts) for level in levels])
    dense = np.concatenate([level.vectors @ query.vector for level in levels])
    fused = (_by_rank(sparse) + _by_rank(dense * ((sparse > 0) | (dense > LEAST_LIKENESS)))) / 2
    starts = np.cumsum([0, *(len(level.texts) for level in levels)])
    return np.concatenate([fused[start + level.of_unit] for start, level in zip(starts, levels, strict=False)])


def _by_rank(scores: Scores) -> Scores:
    """1 for the best, falling with rank; 0 where the score is not positive. Equals share a rank."""
    ranks = np.searchsorted(np.sort(-scores), -scores)
    return np.asarray((scores > 0) * RANK_OFFSET / (RANK_OFFSET + ranks), np.float32)


def _label_scores(query: Query, index: Index) -> Scores:
    """A long query says many things, so a row is also judged by how much of its own label the query has."""
    rows = [len(label & query.terms) ** 3 / max(len(label), 1) ** 2.5 for label in index.label_terms]
    return _for_rows(index, rows)


def _line_scores(query: Query, index: Index) -> Scores:
    statements = {table.id for table in index.ledger.tables if table.statement}
    named = [any(cell.line in query.lines for cell in row) for row in index.rows]
    return _for_rows(
        index,
        [
            is_named * (1 if row[0].source in statements else 0.3)
            for is_named, row in zip(named, index.rows, strict=True)
        ],
    )


def _for_rows(index: Index, scores: Sequence[float]) -> Scores:
    return np.concatenate([np.zeros(len(index.ledger.sentences)), scores]).astype(np.float32)


def _spans_asked(query: Query, ledger: Ledger) -> set[Span]:
    calendar = ledger.profile.calendar
    return {span for mention in find_periods(query.text, calendar) if (span := calendar.span(mention.period))}


def _period_scores(index: Index, asked: set[Span]) -> Scores:
    scores = np.ones(len(index.units), np.float32)
    if asked:
        ends = {span.last for span in asked}
        has_period = [not row or bool(row & ends) for row in index.row_ends]
        scores[len(index.ledger.sentences) :] = np.where(has_period, 1, OTHER_PERIOD)
        profile = index.ledger.profile
        if profile.period_end and profile.calendar.nearest_quarter_end(profile.period_end).last not in ends:
            scores *= np.sqrt(OTHER_PERIOD)
    return scores


def _followed(query: Query, index: Index, is_best: np.typing.NDArray[np.bool_]) -> Scores:
    """1 for the units that the best ones refer to, and for those on a company related to one that is in play."""
    graph, sentences = index.graph, index.ledger.sentences
    references = graph.edge_kinds == 2 * LINK_KINDS.index("reference")
    referred = graph.targets[references & np.isin(graph.sources, index.unit_nodes[is_best])]
    nodes = [index.ledger.nodes[node] for node in referred if node < len(index.ledger.nodes)]
    ids, titles = {node.id for node in nodes}, {node.title for node in nodes if node.kind == "section"}
    related = {
        sentence
        for entity in index.ledger.entities
        if query.terms.issuperset(terms(entity.relation)) or query.terms.issuperset(terms(entity.name)[:2])
        for sentence in entity.sentences
    }
    return np.array(
        [unit.id in related or unit.source in ids or not titles.isdisjoint(unit.section) for unit in index.units],
        np.float32,
    )


def _hits(query: Query, indexes: Sequence[Index], asked: Sequence[set[Span]], scores: Scores) -> Iterator[Hit]:
    """Best first. What a filing prints twice is shown once."""
    starts = np.cumsum([0, *(len(index.units) for index in indexes)])
    seen = set()
    for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
        number = int(np.searchsorted(starts, place, side="right")) - 1
        index, position = indexes[number], int(place - starts[number])
        unit = index.units[position]
        if isinstance(unit, Sentence):
            key, hit = unit.text, _hit(unit, index, unit.kind, unit.text, scores[place])
        else:
            cells = _columns(query, index.ledger, index.rows[position - len(index.ledger.sentences)], asked[number])
            shown = sorted(cells, key=lambda cell: cell.position)
            text = "; ".join(f"{cell.column}: {cell.text}" if cell.column else cell.text for cell in shown)
            label = " › ".join((*unit.path[-1:], unit.label))
            key = " ".join(sorted({cell.text.strip("$()% ") for cell in cells}))
            hit = _hit(cells[0], index, "cell", f"{label} — {text}", scores[place])
        if key not in seen:
            seen.add(key)
            yield hit


def _columns(query: Query, ledger: Ledger, row: Row, asked: set[Span]) -> list[Fact]:
    """The cells whose headers best fit the query, best first."""

    def fit(cell: Fact) -> tuple[int, int]:
        span = ledger.profile.calendar.span(cell.period) if cell.period else None
        same_end = [each for each in asked if span and each.last == span.last]
        return len(query.terms.intersection(terms(cell.qualifier))), 2 if span in asked else bool(same_end)

    return sorted(row, key=fit, reverse=True)[:MOST_COLUMNS]


def _hit(unit: Fact | Sentence, index: Index, kind: HitKind, text: str, score: float) -> Hit:
    return Hit(
        id=unit.id,
        kind=kind,
        document=index.ledger.name,
        page=unit.page,
        section=unit.section,
        text=text,
        score=float(score),
    )
