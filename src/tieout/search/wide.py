"""Search many filings at once: the database finds the words, FAISS the meaning, and a shortlist is then read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tieout.core.hit import Hit
from tieout.core.ledger import Entry
from tieout.models.vectors import static_vectors
from tieout.models.words import terms
from tieout.search.query import Query, query_of, surveyed
from tieout.search.ranking import LEAST_LIKENESS
from tieout.search.synonyms import Concept
from tieout.search.texts import PARTIAL_WEIGHT, SYNONYM_WEIGHT, Scores
from tieout.store.index import Integers, LibraryIndex, Shelf
from tieout.store.passages import Passage, codes_of

SHORTLIST = 30  # passages by their words, and as many by their meaning
NEAREST = 1000  # from which each shortlist is drawn, as most are the same words in another filing
EACH_COMPANY = 3  # passages on a shortlist, unless there are too few companies to fill it
WORDS_WEIGHT = 0.6  # and the rest is the vectors'
REPEAT_WEIGHT = 0.85  # what is left of a score for each better hit of the same company
MOST_CONCEPTS = 12


def search_widely(index: LibraryIndex, words: str, limit: int, within: Sequence[Entry] | None) -> list[Hit]:
    """The best sentence or row of each of the best passages, in some documents or in all."""
    subject = surveyed(words)
    query, shelf = query_of(subject or words), index.shelf_by_company() if subject else index.shelf()
    if not len(shelf.codes):
        return []
    groups = [(concept.said, *concept.others) for concept in query.concepts[:MOST_CONCEPTS]]
    matched = index.matching(groups, shelf, within) if groups else np.empty(0, np.int64)
    count = max(limit, SHORTLIST)
    if subject:  # only the companies that say it, and each once
        ranking = nearest(query, shelf, matched)
        places = ranking[firsts(shelf.companies_at(ranking))[:count]]
    else:
        rankings = nearest(query, shelf, matched)[: NEAREST + limit], _nearest_of_all(query, shelf, within)
        places = np.unique(np.array([place for each in rankings for place in _shortlist(each, shelf, count)], np.int64))
    return _hits(query, shelf, index.passages_at(places, shelf), limit)


def nearest(query: Query, shelf: Shelf, places: Integers) -> Integers:
    """The places, the most like the query first. Of equals, the last to be added."""
    places = places[::-1]
    differing = shelf.codes.view(np.uint64).take(places, axis=0) ^ codes_of(query.vector[None]).view(np.uint64)
    distances = np.bitwise_count(differing).sum(axis=1, dtype=np.uint16)
    return places[np.argsort(distances, kind="stable")]


def _nearest_of_all(query: Query, shelf: Shelf, within: Sequence[Entry] | None) -> Integers:
    if within is not None:
        return nearest(query, shelf, shelf.places_in(within))[:NEAREST]
    import faiss

    _, found = faiss.knn_hamming(codes_of(query.vector[None]), shelf.codes, min(NEAREST, len(shelf.codes)))
    return nearest(query, shelf, np.sort(found[0]))


def firsts(companies: Integers) -> Integers:
    """Where each company first comes."""
    return np.sort(np.unique(companies, return_index=True)[1])


def _shortlist(ranking: Integers, shelf: Shelf, count: int) -> list[int]:
    """A few of each company's before more of any, and a passage that it repeats from filing to filing only once."""
    seen, taken = set(), Counter[int]()
    early: list[int] = []
    late: list[int] = []
    for place, company in zip(ranking.tolist(), shelf.companies_at(ranking).tolist(), strict=True):
        if (key := (company, shelf.codes[place].tobytes())) not in seen:
            seen.add(key)
            taken[company] += 1
            (early if taken[company] <= EACH_COMPANY else late).append(place)
            if len(early) == count:
                break
    return (early + late)[:count]


def _hits(query: Query, shelf: Shelf, passages: dict[int, Passage], limit: int) -> list[Hit]:
    places = np.array(list(passages), np.int64)
    scores = _scores(query, [passage.words for passage in passages.values()])
    documents, repeats = shelf.documents_at(places), Counter[int]()
    for each in np.lexsort((-places, -scores)):
        company = shelf.companies[documents[each]]
        scores[each] *= REPEAT_WEIGHT ** repeats[company]
        repeats[company] += 1
    hits: dict[tuple[int, str], Hit] = {}
    for each in np.lexsort((-places, -scores))[: np.count_nonzero(scores)]:
        if len(hits) >= limit:
            break
        hit = _best_part(query, passages[places[each]], shelf.names[documents[each]], float(scores[each]))
        hits.setdefault((shelf.companies[documents[each]], hit.text), hit)
    return list(hits.values())


def _best_part(query: Query, passage: Passage, document: str, score: float) -> Hit:
    part = passage.parts[int(_scores(query, [part.words for part in passage.parts]).argmax())]
    return Hit(
        id=part.id,
        kind=part.kind,
        document=document,
        page=part.page,
        section=passage.section,
        text=part.text,
        score=score,
    )


def _scores(query: Query, texts: Sequence[str]) -> Scores:
    """From 0 to 1: how much of the query each text has in words, and how like it it is in meaning."""
    likeness = np.maximum(static_vectors().embed(texts) @ query.vector, 0)
    said = (set(terms(text)) for text in texts)
    present = np.array([sum(_presence(c, own) for c in query.concepts) for own in said]) / (len(query.concepts) or 1)
    # Even nonsense is near to something, so meaning alone counts only beside texts that have some of the words.
    is_related = (present > 0) | ((likeness > LEAST_LIKENESS) & present.any())
    return np.asarray(is_related * (WORDS_WEIGHT * present + (1 - WORDS_WEIGHT) * likeness), np.float32)


def _presence(concept: Concept, said: set[str]) -> float:
    if said.issuperset(concept.said):
        return 1
    if any(map(said.issuperset, concept.others)):
        return SYNONYM_WEIGHT
    return PARTIAL_WEIGHT * len(said.intersection(concept.said)) / len(concept.said)
