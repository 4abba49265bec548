"""The sentences and rows of the filings that bear on some words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.caching import cached_on_first
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.period import Span
from tieout.models.words import terms
from tieout.search.retrieve import search
from tieout.verify.judge import Passage, coverage

MOST_HITS = 8
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_BASE_YEAR = re.compile(r"\b(?:compared (?:with|to)|from|than|over|versus|since)(?: in)?(?: fiscal)? \d{4}", re.I)
LONGEST_LIST = 6
ON_TOPIC = 0.5


@cached_on_first(16)  # each figure of a sentence asks for the same
def passages_for(books: Books, text: str) -> list[tuple[Passage, Citation]]:
    """Best first. A sentence comes with its neighbours, since "The increase was due to" follows what increased."""
    found = []
    for hit in search(books.ledgers, text, MOST_HITS) if terms(text) else ():
        if fact := books.facts.get(hit.id):
            found.append((Passage(hit.text, " ".join(hit.section[-2:])), cite_fact(fact, books.sentences)))
        else:
            following = _neighbours(books)[1].get(hit.id)
            found += [quotation(books, hit.document, key) for key in (hit.id, following) if key]
    return list({citation.id: (passage, citation) for passage, citation in found}.values())


def about(topic: str, found: list[tuple[Passage, Citation]]) -> list[tuple[Passage, Citation]]:
    """Those that are about a topic: a real reason for one thing is no reason for another."""
    shares = [coverage(topic, [passage]) for passage, _ in found]
    return [each for each, share in zip(found, shares, strict=True) if share >= ON_TOPIC * max(shares)]


def timely(
    books: Books, spans: Sequence[Span], found: list[tuple[Passage, Citation]]
) -> list[tuple[Passage, Citation]]:
    """Those from the report on the period, where there is one: last year's reason is not this quarter's."""
    own = {name for name, report in books.reports.items() if any(report.last == span.last for span in spans)}
    return [each for each in found if each[1].document in own] or found


def of_its_year(statement: str, found: list[tuple[Passage, Citation]]) -> list[tuple[Passage, Citation]]:
    """Where a passage names the statement's year, what is said of other years alone is no evidence."""
    years = set(YEAR.findall(statement))

    def is_off(text: str) -> bool:
        return bool(named := YEAR.findall(_BASE_YEAR.sub("", text))) and years.isdisjoint(named)

    if all(years.isdisjoint(YEAR.findall(passage.text)) for passage, _ in found):
        return found
    kept = (each for each in found if not is_off(each[0].text))
    return [(Passage(passage.text) if is_off(passage.setting) else passage, citation) for passage, citation in kept]


def quotation(books: Books, document: str, key: str) -> tuple[Passage, Citation]:
    sentence = books.sentences[key]
    setting = " ".join((*sentence.section[-2:], _neighbours(books)[0].get(key, "")))
    return Passage(sentence.text, setting), cite_sentence(document, sentence)


@cached_on_first()
def _neighbours(books: Books) -> tuple[dict[str, str], dict[str, str]]:
    """What leads into each sentence (the one before, and the line that opens its list), and the id of the next."""
    before, after, opening, left = {}, {}, "", 0
    for first, second in (pair for ledger in books.ledgers for pair in pairwise(ledger.sentences)):
        opening, left = (first.text, LONGEST_LIST) if first.text.endswith(":") else (opening, left - 1)
        if second.block - first.block in (0, 1):
            before[second.id], after[first.id] = f"{opening if 0 < left < LONGEST_LIST else ''} {first.text}", second.id
        else:
            left = 0
    return before, after
