"""Whose the figures in a sentence are, where no tag says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tieout.core.fact import Owner
from tieout.core.ledger import Fact
from tieout.core.period import Period
from tieout.ledger.owners.instruments import NAMED_DEBT
from tieout.ledger.owners.parts import Mention, Owners, Parts

# What follows these explains a figure or is set against it, and is not its subject.
_ASIDE = re.compile(
    r"\b(?:due (?:\w+ )?to|driven|because|reflect|result(?:ing)? (?:of|from)|offset|includ|exclud|despite|led by"
    r"|primarily|mainly|of which|compared)",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(r";|, (?:and|while|whereas|but) ")
_COMPLEMENT = re.compile(r"(?: [a-z-]+){0,3}? (?:in|for|from|at|of|by|within|to) (?:(?:the|our|its) )?|\s")
_WHOLE = re.compile(r"\b(?:consolidated|company-?wide|total company)\b", re.IGNORECASE)


class Sentences:
    """A figure is of the part that its complement names, or else its subject, or else its section's heading."""

    def __init__(self, parts: Parts, statements: Iterable[Fact]) -> None:
        """`statements` are the whole company's cells in the primary statements."""
        self._parts = parts
        self._statements: defaultdict[tuple[Period | None, str | None], list[Fact]] = defaultdict(list)
        for fact in statements:
            self._statements[fact.period, fact.unit].append(fact)

    def owners(self, text: str, facts: Sequence[Fact]) -> Iterator[Owners]:
        """Those of each of a sentence's figures, in order."""
        mentions = list(self._parts.mentions(text))
        if "%" in text or " due " in text or " maturing " in text:
            mentions += [Mention(Owner("instrument", debt[0]), *debt.span()) for debt in NAMED_DEBT.finditer(text)]
        section = (
            [] if _WHOLE.search(text) else [o for each in facts[0].section if (o := self._parts.subject_of(each))][-1:]
        )
        subject: list[Owner] = []
        since = 0
        for fact in facts:
            start, end = fact.position[1], fact.position[1] + len(fact.text)
            complement = [each for each in mentions if each.start <= start < each.end] or [
                each for each in mentions if each.start > end and _COMPLEMENT.fullmatch(text, end, each.start)
            ]
            subject = _subject(text, [each for each in mentions if since <= each.start < start], since, fact) or subject
            since = max(end, *(each.end for each in complement), 0)
            own = [each.owner for each in complement[:1]]
            own = [owner for owner in subject if all(owner.kind != each.kind for each in own)] + own
            found = [owner for owner in section if all(owner.kind != each.kind for each in own)] + own
            yield () if not found or self._is_in_a_statement(fact) else _told_apart(found)

    def _is_in_a_statement(self, fact: Fact) -> bool:
        value, slack = abs(fact.value), fact.last_digit / 2
        cells = self._statements.get((fact.period, fact.unit), ()) if value >= 200 * slack else ()
        return any(abs(abs(cell.value) - value) <= slack for cell in cells)


def _subject(text: str, before: Sequence[Mention], since: int, fact: Fact) -> list[Owner]:
    """The parts among the words that lead up to a figure, but not in an aside that has closed before it."""
    return [
        each.owner
        for each in before
        if text[each.start : each.end] in fact.label
        or not (_ASIDE.search(text, since, each.start) or _NEW_CLAUSE.search(text, each.end, fact.position[1]))
    ]


def _told_apart(found: Sequence[Owner]) -> Owners:
    """Of several parts of one kind, the figure may be any one's, or their sum."""
    owners = tuple(dict.fromkeys(found))
    if len({owner.kind for owner in owners}) < len(owners):
        return (Owner("unknown", ", ".join(owner.name for owner in owners)),)
    return owners
