"""The sentences and rows of the filings that bear on some words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.caching import cached_on_first
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.ledger.amounts import find_amounts
from tieout.models.words import stem, terms, words
from tieout.search.retrieve import search
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, coverage, telling_words
from tieout.verify.lookup import PRINTED_MOVES, is_clear
from tieout.verify.readings import printed_as
from tieout.verify.rivals import is_plain
from tieout.verify.wording import any_of

MOST_HITS, MOST_PRINTING = 8, 30
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_BASE_YEAR = re.compile(r"\b(?:compared (?:with|to)|from|than|over|versus|since)(?: in)?(?: fiscal)? \d{4}", re.I)
_QUARTER = re.compile(r"quarter|\bQ[1-4]|three months", re.I)
_OPENING = re.compile(rf"^{any_of('joints')}")
LONGEST_LIST = 6
ON_TOPIC = 0.5
LEAST_QUOTED = 0.6  # the part of a clause's words that a sentence must have to be its source


@cached_on_first(16)  # each figure of a sentence asks for the same
def passages_for(books: Books, text: str) -> list[tuple[Passage, Citation]]:
    """Best first. A sentence comes with its neighbours, since "The increase was due to" follows what increased."""
    found = []
    for hit in search(books.ledgers, text, MOST_HITS) if terms(text) else ():
        if fact := books.facts.get(hit.id):
            found.append((Passage(hit.text, " ".join(hit.section[-2:])), cite_fact(fact, books.sentences)))
        else:
            following = _neighbours(books)[1].get(hit.id)
            found += [_quotation(books, hit.document, key) for key in (hit.id, following) if key]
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
    years = set(_YEAR.findall(statement))

    def is_off(text: str) -> bool:
        return bool(named := _YEAR.findall(_BASE_YEAR.sub("", text))) and years.isdisjoint(named)

    if all(years.isdisjoint(_YEAR.findall(passage.text)) for passage, _ in found):
        return found
    kept = (each for each in found if not is_off(each[0].text))
    return [(Passage(passage.text) if is_off(passage.setting) else passage, citation) for passage, citation in kept]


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
    printing = [_quotation(books, fact.document, fact.source) for fact in equal[:MOST_PRINTING]]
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
    years, own = _YEAR.findall(statement), str(fact.end.year) if fact.end else ""
    return bool(own and years) and own not in years and own in books.sentences[fact.source].text


def _quotation(books: Books, document: str, key: str) -> tuple[Passage, Citation]:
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
