"""The sentences and rows of the filings that bear on some words."""

from itertools import pairwise

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.caching import cached_on_first
from tieout.core.citations import cite_fact, cite_sentence
from tieout.models.words import terms
from tieout.search.retrieve import search
from tieout.verify.judge import Passage

MOST_HITS = 8
LONGEST_LIST = 6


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
