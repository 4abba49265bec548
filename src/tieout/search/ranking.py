"""Score every sentence and row by its section, its paragraph or table, and itself."""

from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from tieout.core.period import Span
from tieout.models.words import terms
from tieout.search.graph import REFERENCE
from tieout.search.index import Index, Level
from tieout.search.query import Query
from tieout.search.texts import Scores

Mask = NDArray[np.bool_]
RANK_OFFSET = 20  # of reciprocal rank fusion
LEVEL_WEIGHTS = (0.25, 0.75, 1.0)  # a good section lifts what is in it, but a poor one hides nothing
LABEL_WEIGHT = 1.0
SENTENCE_WEIGHT = 0.5
LINE_WEIGHT = 1.0
IN_A_NOTE = 0.3  # what a standard line is worth outside its own statement
SAME_YEAR, OTHER_PERIOD = 0.85, 0.6  # what is left of the score of a row without the period asked
FOLLOWED = 5  # how many of the best results have their cross-references followed
FOLLOWED_WEIGHT = 0.5
LEAST_LIKENESS = 0.35  # under this, with no word in common, a text has nothing to do with the query


def unit_scores(query: Query, indexes: Sequence[Index], asked: Sequence[set[Span]]) -> Scores:
    """For the units of each index in turn, from 0 to 1. `asked` has the query's periods in each one's calendar."""
    sections, blocks, units = (_level_scores(query, [index.levels[depth] for index in indexes]) for depth in range(3))
    scores: Scores = np.array(LEVEL_WEIGHTS, np.float32) @ np.array([sections, blocks, units])
    # Rows and sentences each have a ranking of their own too, so that both kinds are among the results.
    is_sentence = np.concatenate([np.arange(len(index.units)) < len(index.ledger.sentences) for index in indexes])
    scores += SENTENCE_WEIGHT * by_rank(scores * is_sentence * (units > 0))
    scores[~is_sentence] += LABEL_WEIGHT * by_rank(np.concatenate([_label_scores(query, each) for each in indexes]))
    scores[~is_sentence] += LINE_WEIGHT * np.concatenate([_line_scores(query, index) for index in indexes])
    ends = np.cumsum([len(index.units) for index in indexes])
    is_best = np.split(by_rank(scores) > RANK_OFFSET / (RANK_OFFSET + FOLLOWED), ends[:-1])
    followed = np.concatenate(
        [_referred_to(index, best) | _related(query, index) for index, best in zip(indexes, is_best, strict=True)]
    )
    # A reference to a long note says little of any one paragraph in it, so their own ranks still count.
    scores += FOLLOWED_WEIGHT * followed * (1 + 3 * np.sqrt(blocks)) / 4
    scores *= np.concatenate([_period_scores(index, spans) for index, spans in zip(indexes, asked, strict=True)])
    scores *= (blocks > 0) | (units > 0) | followed
    return scores / np.float32(sum(LEVEL_WEIGHTS) + LABEL_WEIGHT + LINE_WEIGHT + FOLLOWED_WEIGHT)


def _level_scores(query: Query, levels: Sequence[Level]) -> Scores:
    """BM25 and dense vectors, fused by rank across all the documents, and handed down to the units."""
    sparse = np.concatenate([level.texts.scores(query.concepts) for level in levels])
    dense = np.concatenate([level.vectors @ query.vector for level in levels])
    fused = _fused(sparse, dense)
    starts = np.cumsum([0, *(len(level.texts) for level in levels)])
    return np.concatenate([fused[start + level.of_unit] for start, level in zip(starts, levels, strict=False)])


def _fused(sparse: Scores, dense: Scores) -> Scores:
    return (by_rank(sparse) + by_rank(dense * ((sparse > 0) | (dense > LEAST_LIKENESS)))) / 2


def by_rank(scores: Scores) -> Scores:
    """1 for the best, falling with rank; 0 where the score is not positive. Equals share a rank."""
    ranked = np.zeros(len(scores), np.float32)
    negated = -scores[scores > 0]
    ranked[scores > 0] = RANK_OFFSET / (RANK_OFFSET + np.searchsorted(np.sort(negated), negated))
    return ranked


def _label_scores(query: Query, index: Index) -> Scores:
    """A long query says many things, so a row is also judged by how much of its own label the query has."""
    shared, length = index.labels.each(lambda label: len(label & query.terms)), index.labels.each(len)
    return np.asarray(np.sqrt(shared) * (shared / np.maximum(length, 1, dtype=float)) ** 2, np.float32)


def _line_scores(query: Query, index: Index) -> Scores:
    def worth(row: tuple[frozenset[str], bool]) -> float:
        lines, is_in_statement = row
        return bool(lines & query.lines) * (1 if is_in_statement else IN_A_NOTE)

    return index.lines.each(worth)


def _period_scores(index: Index, asked: set[Span]) -> Scores:
    scores, profile = np.ones(len(index.units), np.float32), index.ledger.profile
    own = {profile.calendar.nearest_quarter_end(profile.period_end).last} if profile.period_end else set()
    # A later year is one that something falls due in, which is in a label and not in a column's date.
    ends = {span.last for span in asked if not own or span.last <= max(own) + 1}

    def fit(found: Set[int]) -> float:
        if not (ends and found) or ends & found:
            return 1
        return SAME_YEAR if {end // 4 for end in ends} & {end // 4 for end in found} else OTHER_PERIOD

    scores[len(index.ledger.sentences) :] = index.ends.each(fit)
    return scores * np.float32(np.sqrt(fit(own)))


def _referred_to(index: Index, is_best: Mask) -> Mask:
    """The units in the paragraphs, tables and sections that the best ones refer to."""
    graph, ledger = index.graph, index.ledger
    referred = graph.targets[(graph.edge_kinds == REFERENCE) & np.isin(graph.sources, index.unit_nodes[is_best])]
    nodes = [ledger.nodes[node] for node in referred if node < len(ledger.nodes)]
    ids, titles = {node.id for node in nodes}, {node.title for node in nodes if node.kind == "section"}
    return index.blocks.each(ids.__contains__) + index.sections.each(lambda path: not titles.isdisjoint(path)) > 0


def _related(query: Query, index: Index) -> Mask:
    """The units that name the suppliers, customers or subsidiaries asked about. Few say how a company is related."""
    named = np.zeros(len(index.units), bool)
    for entity in index.ledger.entities:
        if query.terms.issuperset(terms(entity.relation)) and (name := tuple(terms(entity.name))):
            named |= index.unit_texts.phrase_scores(name[:-1] or name) > 0  # without its legal form
    return named
