"""The sentences and rows of the filings that bear on some words."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from tieout.core.answer import Citation
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.quantity import Quantity
from tieout.ledger.amounts import find_amounts
from tieout.models.words import terms, words
from tieout.program.books import Books
from tieout.search.retrieve import search
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, coverage

MOST_HITS = 8
LEAST_QUOTED = 0.6  # the part of a clause's words that a sentence must have to be its source


def passages_for(books: Books, text: str) -> list[tuple[Passage, Citation]]:
    """Best first. A sentence comes with its neighbours, since "The increase was due to" follows what increased."""
    found = []
    for hit in search(books.ledgers, text, MOST_HITS) if terms(text) else ():
        heading = " ".join(hit.section[-2:])
        if sentence := books.sentences.get(hit.id):
            before, after = _neighbours(books)
            found.append(
                (Passage(sentence.text, f"{heading} {before.get(hit.id, '')}"), cite_sentence(hit.document, sentence))
            )
            if following := after.get(hit.id):
                next_one = books.sentences[following]
                found.append(
                    (Passage(next_one.text, f"{heading} {sentence.text}"), cite_sentence(hit.document, next_one))
                )
        elif fact := books.facts.get(hit.id):
            found.append((Passage(hit.text, heading), cite_fact(fact, books.sentences)))
    return list({citation.id: (passage, citation) for passage, citation in found}.values())


def quoting(finding: Finding) -> Finding | None:
    """A figure that a sentence prints among much the same words, though the ledger did not make a fact of it."""
    mention, figure = finding.mention, finding.figure
    if mention.index is None:
        return None
    said = " ".join(token.text for token in mention.topic if token.kind == "word")
    statement = mention.statement.text
    for passage, citation in passages_for(mention.index.books, statement):
        if citation.kind == "cell":
            continue
        printed = [Quantity(amount.value, amount.unit) for amount in find_amounts(passage.text)]
        truth = next((each for each in printed if figure.fits(each)), None)
        is_name = figure.unit in (None, "count") and finding.claim.text.lower() in words(passage.text)
        least = LEAST_QUOTED + 0.25 * (finding.claim.status == "wrong")
        if (truth or is_name) and min(coverage(said, [passage]), coverage(statement, [passage]) + 0.2) >= least:
            settled = finding.settled("supported", truth, note="the filing says so.")
            return replace(settled, claim=replace(settled.claim, citations=(citation,)))
    return None


@lru_cache(maxsize=16)
def _neighbours(books: Books) -> tuple[dict[str, str], dict[str, str]]:
    """The text of the sentence before each one, and the id of the sentence after it."""
    pairs = [(a, b) for a, b in pairwise(books.sentences.values()) if b.block - a.block in (0, 1)]
    return {b.id: a.text for a, b in pairs}, {a.id: b.id for a, b in pairs}
