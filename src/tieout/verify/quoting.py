"""Figures that a sentence prints, where the ledger has no item for them."""

import re
from dataclasses import replace

from tieout.books.books import Books
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.ledger.amounts import find_amounts
from tieout.models.words import stem, terms, words
from tieout.verify.evidence import passages_for, quotation
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, coverage, telling_words
from tieout.verify.lookup import PRINTED_MOVES, is_clear
from tieout.verify.readings import printed_as
from tieout.verify.rivals import is_plain
from tieout.verify.witnesses import YEAR
from tieout.verify.wording import any_of

MOST_PRINTING = 30
_QUARTER = re.compile(r"quarter|\bQ[1-4]|three months", re.I)
_OPENING = re.compile(rf"^{any_of('joints')}")
LEAST_QUOTED = 0.6  # the part of a clause's words that a sentence must have to be its source


def quoting(finding: Finding) -> Finding | None:
    """A figure that a sentence prints among much the same words, though the ledger did not make a fact of it."""
    mention, figure = finding.mention, finding.figure
    if mention.index is None or mention.subject is None:
        return None
    said = _OPENING.sub("", " ".join(token.text for token in mention.topic if token.kind == "word"))
    statement = mention.statement.text
    books, scope = mention.index.books, mention.subject.scope
    equal = [
        fact
        for _, fact in printed_as(mention.index, figure)
        if fact.origin != "table" and fact.source in books.sentences
    ]
    spans = [(fact.source, books.span_of(fact)) for fact in equal]
    dated = {source for source, span in spans if not (span and span.quarters) or span in mention.dating.spans}
    if not finding.facts and not _QUARTER.search(finding.clause.words):  # an event of the year so far, told in passing
        dated |= {source for source, span in spans if span and span.last in {s.last for s in mention.dating.spans}}
    # Where the words name a row that differs, a sentence about another period does not excuse the figure.
    is_contested = finding.claim.status == "wrong" or any(map(is_clear, finding.readings[:1]))
    ruled_out = {source for source, _ in spans} - dated if is_contested else set()
    ruled_out |= {fact.source for fact in equal} - {
        f.source for f in equal if not _is_another_years(f, statement, books)
    }
    ruled_out |= {fact.source for fact in equal if fact.id in finding.displaced}
    if finding.clause.is_share:
        ruled_out |= {fact.source for fact in equal} - {f.source for f in equal if f.column not in PRINTED_MOVES}
    part = mention.subject.bound_part
    rival = next(filter(is_clear if mention.subject.is_excerpt else is_plain, finding.readings[:1]), None)
    is_refuted = finding.claim.status == "wrong" and any(fact.origin == "table" for fact in finding.facts)
    stated = set(terms(statement))
    equal.sort(key=lambda fact: -len(stated.intersection(terms(books.sentences[fact.source].text))))
    printing = [quotation(books, fact.document, fact.source) for fact in equal[:MOST_PRINTING]]
    for passage, citation in printing or passages_for(books, statement):
        if rival and rival.measure.kind == "sentence":
            # Another sentence plainly gives this thing, so that this one may not borrow its words.
            passage = Passage("" if rival.facts[0].source == citation.id else passage.text)
        # A round figure is in many sentences, so this one must itself name the part of the company.
        named_in = passage if figure.digits > 2 else Passage(passage.text)
        is_elsewhere = scope and finding.claim.status == "wrong" and not coverage(scope, [named_in])
        is_elsewhere = is_elsewhere or (part and coverage(part, [named_in]) < LEAST_QUOTED)
        is_reworded = (
            is_refuted and figure.digits < 3 and not set(terms(passage.text)).issuperset(map(stem, telling_words(said)))
        )
        if citation.kind == "cell" or citation.id in ruled_out or is_elsewhere or is_reworded:
            continue
        printed = [Quantity(amount.value, amount.unit) for amount in find_amounts(passage.text)]
        truth = next((each for each in printed if figure.fits(each)), None)
        is_name = figure.unit in (None, "count") and finding.claim.text.lower() in words(passage.text)
        least = LEAST_QUOTED + 0.25 * is_refuted
        if (truth or is_name) and min(coverage(said, [passage]), coverage(statement, [passage]) + 0.2) >= least:
            settled = finding.settled("supported", truth, note="the filing says so.")
            return replace(settled, claim=replace(settled.claim, citations=(citation,)))
    return None


def _is_another_years(fact: Fact, statement: str, books: Books) -> bool:
    """Its sentence gives it a year, and the statement names only others."""
    years, own = YEAR.findall(statement), str(fact.end.year) if fact.end else ""
    return bool(own and years) and own not in years and own in books.sentences[fact.source].text
