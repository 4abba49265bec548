"""A statement's figures against the notes, and the other tables, that repeat them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.period import Period
from tieout.core.tie import Tie
from tieout.ledger.lines import is_tagged
from tieout.ledger.lines.labels import plain
from tieout.ledger.ties.accounts import Account, grouped, unique
from tieout.ledger.ties.verdict import agree, on_page, restated_tie

PARTICULAR = 50  # a figure this many times its last digit does not match by chance
_NOTE_NUMBER = re.compile(r"^note \w+\W+", re.I)
_WHOLE = re.compile(r"(?:total|consolidated|group)\b.*|amount|", re.I)

Series = Mapping[Period | None, Fact]  # one row's figures


def note_ties(accounts: Sequence[Account]) -> Iterator[Tie]:
    """Two rows are the same thing if they are tagged alike, or are named alike and agree for another period."""
    earlier: dict[tuple[Period | None, Decimal], list[Series]] = defaultdict(list)
    tagged: dict[object, Fact] = {}
    for account in sorted(accounts, key=lambda account: not account.is_group_statement):
        if account.table.parent_only:
            continue
        rows = _series(account)
        for row in rows:
            originals = {fact.id: tagged[_tag(fact)] for fact in row.values() if _tag(fact) in tagged}
            candidates = {
                id(other): other for fact in row.values() for other in earlier.get((fact.period, abs(fact.value)), ())
            }
            for other in candidates.values():
                originals = {fact.id: original for fact, original in _matched(row, other)} | originals
            for fact in row.values():
                original = originals.get(fact.id)
                if original and (agree(fact, original) or not _is_repeated(original, account)):
                    tie = restated_tie("note", fact, original, f"the statement{on_page(original)} shows")
                    yield _explained(tie, fact, account) if tie.status == "break" else tie
        if account.is_group_statement and account.table.statement != "equity":
            for row in rows:
                for fact in row.values():
                    earlier[fact.period, abs(fact.value)].append(row)
                    if is_tagged(fact):
                        tagged.setdefault(_tag(fact), fact)


def _explained(tie: Tie, fact: Fact, account: Account) -> Tie:
    """A footnote on the row itself, rather than on its whole table or column, says how it differs."""
    others = [each for each in account.facts if each.position[1] == fact.position[1]]
    notes = [note for note in fact.notes if " " in note and not all(note in each.notes for each in others)]
    description = f'{tie.description} Its footnote says: "{" ".join(notes)}"'
    return replace(tie, status="footnoted", description=description) if notes else tie


def _is_repeated(original: Fact, account: Account) -> bool:
    """Whether the table has the statement's figure on some row; then a namesake that differs is only a part of it."""
    return any(fact.period == original.period and abs(fact.value) == abs(original.value) for fact in account.facts)


def _tag(fact: Fact) -> object:
    return fact.concept, fact.members, fact.period, fact.unit


def _series(account: Account) -> list[Series]:
    rows = grouped(
        (fact for fact in account.facts if fact.end), lambda fact: (fact.path, fact.label, fact.qualifier, fact.unit)
    )
    return [series for facts in rows.values() if (series := unique(facts, lambda fact: fact.period))]


def _matched(row: Series, other: Series) -> list[tuple[Fact, Fact]]:
    pairs = [(fact, other[period]) for period, fact in row.items() if period in other]
    fact, original = pairs[0]
    agreeing = [first for first, second in pairs if agree(first, second)]
    witnesses = sum(abs(first.value) >= PARTICULAR * first.last_digit for first in agreeing)
    if fact.unit != original.unit or len(pairs) < 2 or len(agreeing) < len(pairs) - 1:
        return []
    if _is_named_alike(fact, original) and _WHOLE.fullmatch(fact.qualifier):
        return pairs if witnesses else []
    return pairs if witnesses > 1 and len(pairs) > 2 and _WHOLE.fullmatch(plain(fact.label)) else []


def _is_named_alike(fact: Fact, original: Fact) -> bool:
    """Whether the two have one name, or the first is the total of a note that has the name of the second."""
    name, wanted = (set(plain(label).split()) - {"total", "net"} for label in (fact.label, original.label))
    if (fact.line and fact.line == original.line) or (name and name == wanted):
        return True
    titles = (_NOTE_NUMBER.sub("", heading) for heading in (*fact.section[-1:], *fact.path))
    headings = {word for title in titles for word in plain(title).split()}
    return not name and bool(wanted) and wanted <= headings
