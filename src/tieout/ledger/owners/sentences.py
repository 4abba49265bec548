"""Whose the figures in a sentence are, where no tag says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat

from tieout.core.fact import Owner
from tieout.core.ledger import Fact, Sentence
from tieout.core.period import Period
from tieout.ledger.owners.instruments import NAMED_DEBT
from tieout.ledger.owners.parts import BUSINESSES, Mention, Owners, Parts

# What follows these explains a figure or is set against it, and is not its subject.
_ASIDE = re.compile(
    r"\b(?:due (?:\w+ )?to|driven|because|reflect|result(?:ing)? (?:of|from)|offset|includ|exclud|despite|led by"
    r"|primarily|mainly|of which|compared)",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(r";|, (?:and|while|whereas|but) ")
_COMPLEMENT = re.compile(
    r"(?: and \$[\d.,]+(?: [mb]illion)?)?(?:, respectively,)?(?: (?!and |or )[\w&-]+){0,6}?"
    r" (?:in|for|from|at|of|by|with|within|to) (?:(?:the|our|its) )?|\s"
)
_BREAK = re.compile(r"[,;:]| (?:and|while|whereas|but) ")
_BULLETS = tuple("•●▪◦")
_MARK = re.compile(r"^(?:\(\w{1,2}\)|\d\d?\.?|\*+) ?")
_OPENING = 40  # characters, by which a footnote is known
_WHOLE = re.compile(r"\b(?:consolidated|company-?wide|total company)\b", re.IGNORECASE)


def contexts(sentences: Iterable[Sentence], parts: Parts, marked: Iterable[tuple[str, Owners]]) -> Iterator[Owners]:
    """For each sentence, the owners of the cells that it is a footnote to, or the business whose list it is in.

    `marked` has each footnote with the owners of a cell that bears its mark.
    """
    footnotes: dict[str, Owners] = {}
    for note, owners in dict.fromkeys(marked):
        footnotes[note[:_OPENING]] = tuple(each for each in footnotes.get(note[:_OPENING], owners) if each in owners)
    lead_in = ""
    for _, block in groupby(sentences, lambda sentence: sentence.block):
        texts = [sentence.text for sentence in block]
        context = footnotes.get(_MARK.sub("", texts[0][: 2 * _OPENING])[:_OPENING], ())
        if texts[0].startswith(_BULLETS):
            named = {each.owner for each in parts.mentions(lead_in) if each.owner.kind in BUSINESSES}
            context = tuple(named) if len(named) == 1 else context
        else:
            lead_in = texts[-1] if texts[-1].endswith(":") and not _ASIDE.search(texts[-1][:-12]) else ""
        yield from repeat(context, len(texts))


class Sentences:
    """A figure is of the part that its complement names, or else its subject, or else its section's heading."""

    def __init__(self, parts: Parts, statements: Iterable[Fact]) -> None:
        """`statements` are the whole company's cells in the primary statements."""
        self._parts = parts
        self._statements: defaultdict[tuple[Period | None, str | None], list[Fact]] = defaultdict(list)
        for fact in statements:
            self._statements[fact.period, fact.unit].append(fact)

    def owners(self, text: str, facts: Sequence[Fact], context: Owners) -> list[Owners]:
        """Those of each of a sentence's figures, in order. `context` stands in for the section's, if there is any."""
        mentions = list(self._parts.mentions(text))
        if "%" in text or " due " in text or " maturing " in text:
            mentions += [Mention(Owner("instrument", debt[0]), *debt.span()) for debt in NAMED_DEBT.finditer(text)]
        section = context or tuple(filter(None, map(self._parts.headed_by, facts[0].section)))[-1:]
        section = () if section and _WHOLE.search(text) else section
        if not mentions and not section:
            return [()] * len(facts)
        owners: list[Owners] = []
        subject: list[Owner] = []
        since = 0
        for fact in facts:
            start, end = fact.position[1], fact.position[1] + len(fact.text)
            complement = [each for each in mentions if each.start <= start < each.end] or [
                each for each in mentions if each.start > end and _is_complement(text, end, each)
            ]
            subject = _subject(text, [each for each in mentions if since <= each.start < start], since, fact) or subject
            since = max([end, *(each.end for each in complement)])
            found = _under(section, _under(subject, [each.owner for each in complement[:1]]))
            owners.append(() if not found or self._is_in_a_statement(fact) else _told_apart(found))
        return owners

    def _is_in_a_statement(self, fact: Fact) -> bool:
        value, slack = abs(fact.value), fact.last_digit / 2
        cells = self._statements.get((fact.period, fact.unit), ()) if value >= 200 * slack else ()
        return any(abs(abs(cell.value) - value) <= slack for cell in cells)


def _is_complement(text: str, end: int, mention: Mention) -> bool:
    return bool(_COMPLEMENT.fullmatch(text, end, mention.start)) and not _ASIDE.search(text, end, mention.start)


def _subject(text: str, before: Sequence[Mention], since: int, fact: Fact) -> list[Owner]:
    """The parts among the words that lead up to a figure, since the figure before it.

    Those in an aside, in an earlier clause, or in the rest of the earlier figure's phrase are not its subject.
    """

    def is_subject(mention: Mention) -> bool:
        if since and not _BREAK.search(text, since, mention.start):
            return False
        is_apart = _ASIDE.search(text, since, mention.start) or _NEW_CLAUSE.search(text, mention.end, fact.position[1])
        return not is_apart or text[mention.start : mention.end] in fact.label

    return [mention.owner for mention in before if is_subject(mention)]


def _under(outer: Sequence[Owner], inner: Sequence[Owner]) -> list[Owner]:
    """The words nearer to a figure overrule those farther off that name a part of the same kind."""
    return [*(owner for owner in outer if all(owner.kind != each.kind for each in inner)), *inner]


def _told_apart(found: Sequence[Owner]) -> Owners:
    """Of several parts of one kind, the figure may be any one's, or their sum."""
    owners = tuple(dict.fromkeys(found))
    if len({owner.kind for owner in owners}) < len(owners):
        return (Owner("unknown", ", ".join(owner.name for owner in owners)),)
    return owners
