"""The amounts that sentences quote, against the statements and against the tables of their own section."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tieout.core.ledger import Fact, Ledger
from tieout.core.tie import Tie
from tieout.ledger.lines import is_tagged
from tieout.ledger.lines.labels import plain, ranks_of
from tieout.ledger.ties.accounts import Account, grouped
from tieout.ledger.ties.verdict import on_page, weighed

# A sentence's figure that is further from the table's than this share is about something else, such as a part of it.
FURTHEST = Decimal("0.25")

_OPENING = re.compile(r"(?:(?:in|for|during|at|as of|as at) [\w ,]{4,60}, )?(?:(?:our|the|total|company['’]s|group) )*")
_VERB = re.compile(
    r" (?:(?:for|in|at|as of) (?:the |fiscal |[a-z]+ )?(?:\d|year|quarter|period"
    r"|first|second|third|fourth|three|six|nine)"
    r"|(?:was|were|is|are|totall?ed|amounted|increased|decreased|rose|fell|grew|declined|reached)\b)"
)


def prose_ties(ledger: Ledger, accounts: Sequence[Account]) -> Iterator[Tie]:
    tabled = grouped((fact for account in accounts for fact in account.facts), lambda fact: (fact.period, fact.unit))
    statements = {fact.id for account in accounts if account.is_group_statement for fact in account.facts}
    rows = grouped((fact for account in accounts for fact in account.facts), _row)
    sentences = {sentence.id: sentence.text for sentence in ledger.sentences}
    for fact in ledger.facts:
        if fact.origin != "text" or not fact.end or fact.qualifier:
            continue
        others = tabled.get((fact.period, fact.unit), [])
        name = plain(fact.label)
        lines = ranks_of(name, ())
        namesakes = [
            other
            for other in others
            if _is_tagged_alike(fact, other)
            or (other.id in statements and other.line in lines)
            or (name and other.section == fact.section and not other.qualifier and plain(other.label) == name)
        ]
        if namesakes:
            nearest = min(namesakes, key=lambda other: _gap(fact, other))
            tie = _tie(fact, nearest)
            is_sure = _is_tagged_alike(fact, nearest) or _is_subject(fact, sentences.get(fact.source, ""))
            if tie.status != "break" or (is_sure and _is_mistake(fact, nearest, [*others, *rows[_row(nearest)]])):
                yield tie


def _row(fact: Fact) -> tuple[str, int]:
    return fact.source, fact.position[0]


def _is_tagged_alike(fact: Fact, other: Fact) -> bool:
    return is_tagged(fact) and (fact.concept, fact.members) == (other.concept, other.members)


def _is_subject(fact: Fact, sentence: str) -> bool:
    """Whether the sentence opens with the label and its verb, so that no other words narrow what the figure is."""
    before, label, after = sentence.lower().partition(fact.label.lower() or "\0")
    return bool(label and _OPENING.fullmatch(before) and _VERB.match(after))


def _gap(fact: Fact, other: Fact) -> Decimal:
    return abs(abs(fact.value) - abs(other.value))


def _slack(fact: Fact, other: Fact) -> Decimal:
    """A sentence may round to its last digit that is not zero: "about $300 million"."""
    rounded_to = Decimal(1).scaleb(int(fact.value.normalize().as_tuple().exponent))
    is_padded = fact.value and "." not in fact.text
    return ((max(rounded_to, fact.last_digit) if is_padded else fact.last_digit) + other.last_digit) / 2


def _tie(fact: Fact, other: Fact) -> Tie:
    expected = other.value.copy_sign(fact.value)  # a sentence says "loss" where a table has brackets
    return weighed("prose", fact, expected, _slack(fact, other), [other], f"the table{on_page(other)} shows")


def _is_mistake(fact: Fact, nearest: Fact, others: Sequence[Fact]) -> bool:
    """A sentence may mean a segment, or another period than it seems to; then one of the others is its figure."""
    if any(_gap(fact, other) <= _slack(fact, other) for other in others):
        return False
    size, true_size = abs(fact.value), abs(nearest.value)
    is_misscaled = any(abs(size * factor - true_size) <= true_size / 100 for factor in (1000, Decimal("0.001")))
    return is_misscaled or abs(size - true_size) <= FURTHEST * true_size
