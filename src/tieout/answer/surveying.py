"""Answer "Which companies mention ...?" by counting those whose filings have the words."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from tieout.answer.declining import declined
from tieout.core.answer import Answer, Citation
from tieout.core.ledger import Entry
from tieout.language.companies import everyday_name
from tieout.ledger.clues import find_pieces
from tieout.models.words import STOP_WORDS, terms
from tieout.search.query import query_of, surveyed
from tieout.search.wide import firsts, nearest
from tieout.store.index import Integers, LibraryIndex, Shelf
from tieout.store.passage_terms import MOST_MATCHES
from tieout.store.passages import Part
from tieout.verify.fhri import Components
from tieout.verify.gate import rated

MOST_NAMED, LONGEST_NAME, LONGEST_SUBJECT = 10, 40, 120
_MORE_THAN_WORDS = re.compile(r"\b(not|no|never|but|without|except|both|most|more|latest|last|recent)\b", re.I)
_OR = re.compile(r",?\s+or\s+|,\s+(?=.*\sor\s)", re.I)  # not that of "take-or-pay"
_AND = re.compile(r"\sand\s|,\s", re.I)


def survey(index: LibraryIndex, question: str, given: Sequence[Entry] | None) -> Answer | None:
    """None for any other kind of question."""
    if (subject := surveyed(question)) is None:
        return None
    hint = "`tieout search` finds what is near in meaning."
    is_quoted = re.search(rf"""["'“‘]{re.escape(subject)}[?.]?["'”’]""", question) and not re.search('["“”]', subject)
    wordings = [subject] if is_quoted else _OR.split(subject)
    if len(subject) > LONGEST_SUBJECT or _MORE_THAN_WORDS.search(subject) or find_pieces(subject):
        return declined(f"Companies are counted by a word or phrase alone, with no period or condition. {hint}")
    if not is_quoted and any(map(_AND.search, wordings)):
        return declined('Companies are counted by one phrase, or by any of several: quote it, or join them with "or".')
    capitals = () if subject.isupper() else re.findall(r"\b[A-Z]{2,}\b", " ".join(wordings))
    if unindexed := next((word for word in capitals if word.lower() in STOP_WORDS), None):
        return declined(f'The index cannot tell "{unindexed}" from the everyday word: spell it out.')
    shelf, phrases = index.shelf_by_company(), [phrase for each in wordings if (phrase := terms(each))]
    matched = index.matching([phrases], shelf, given)
    sayings = _sayings(index, shelf, nearest(query_of(subject), shelf, matched), phrases)
    entries = {entry.name: entry for entry in index.database.entries()}
    # Documents that name no company may be any number of companies', and those may be counted already.
    nameless = [name for name, _ in sayings if name in entries and not entries[name].profile.company]
    notes = [f"A document that names no company is not counted, such as {name}." for name in nameless[:1]]
    if not (sayings := [saying for saying in sayings if saying[0] in entries and saying[0] not in nameless]):
        return declined(" ".join([f'No company\'s filing in scope has the words "{subject}" together.', *notes, hint]))
    shown = sayings[:MOST_NAMED]
    names = [everyday_name(entries[name].profile.company or "")[:LONGEST_NAME] for name, _ in shown]
    count, is_whole = len(sayings), len(matched) < MOST_MATCHES
    listed = "; ".join(names) + (f"; and {count - len(names):,} more" if count > len(names) else "")
    counted = f"{'' if is_whole else 'At least '}{count:,} {'company mentions' if count == 1 else 'companies mention'}"
    answer = Answer(
        status="answered",
        text=f'{counted} "{subject}": {listed}.',
        value=Decimal(count) if is_whole else None,
        unit="count" if is_whole else None,
        confidence=1,
        notes=(f"Any filing of a company counts, if it has these very words, whatever their endings. {hint}", *notes),
        citations=tuple(Citation(id=p.id, document=name, page=p.page, kind=p.kind, text=p.text) for name, p in shown),
    )
    return rated(answer, question, count, Components(grounding=1, citation=1), "Each citation has the words.")


def _sayings(
    index: LibraryIndex, shelf: Shelf, ranking: Integers, phrases: Sequence[list[str]]
) -> list[tuple[str, Part]]:
    """A document and its words for each company. The index knows that a passage has the words, but not their order."""
    wanted = [f" {' '.join(phrase)} " for phrase in phrases]
    found: dict[int, tuple[str, Part]] = {}
    while len(ranking):
        companies = shelf.companies_at(ranking)
        tried = firsts(companies)
        for place, passage in index.passages_at(ranking[tried], shelf).items():
            saying = (part for part in passage.parts if any(p in f" {' '.join(terms(part.words))} " for p in wanted))
            if part := next(saying, None):
                [document] = shelf.documents_at(np.array([place]))
                found[int(shelf.companies[document])] = shelf.names[document], part
        is_left = ~np.isin(companies, list(found))
        is_left[tried] = False
        ranking = ranking[is_left]
    return list(found.values())
