"""A computed answer as a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.books.books import Books
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.companies import everyday_name
from tieout.program.execute import Result
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale

LONGEST_TEXT = 699
LONGEST_TITLE = 200
_AFTER_THE_HEAD = re.compile(
    r" \(|, (?:net|at|excluding|including|less)\b| (?:of|in|on|for|from|to|at|as|per|under|before|after|due|held|paid"
    r"|outstanding|payable|receivable|available|attributable)\b|(?<=s) [a-z]+(?:ed|ten|ing)\b"
)


@dataclass(frozen=True, slots=True)
class Speller:
    """The figures and periods of one result, as its question wants them written."""

    result: Result
    style: Style
    question: str

    def spelled(self, quantity: Quantity) -> str:
        style = self.style
        scale = common_scale(self.result) if style.scale is None else style.scale
        if style.scale is None and scale == 3 and abs(quantity.value) >= 10**6 and self._reads_in_millions:
            scale = 6
        elif style.scale is None and abs(quantity.value) * 10 < 10**scale:
            scale = 0
        return spell(quantity, replace(style, scale=scale))

    @property
    def _reads_in_millions(self) -> bool:
        """Thousands that are listed side by side stay as they are printed, unless they are round."""
        return all(each.value % 10**5 == 0 for each in self.result.labelled.values() if abs(each.value) >= 10**6)

    def difference(self, quantity: Quantity) -> str:
        if quantity.unit != "percent":
            return self.spelled(quantity)
        if re.search(r"\bbps?\b|basis points", self.question, re.I):
            return f"{spell(Quantity(quantity.value * 100), Style(decimals=0))} basis points"
        return f"{self.spelled(quantity).removesuffix('%')} percentage points"

    def period(self, span: Span, books: Books, facts: Sequence[Fact]) -> str:
        """Balances go by their printed date, and flows by their fiscal name."""
        if any(fact.start for fact in facts):
            own = books.span_of(facts[0])
            return str(own if own and len(facts) == 1 else span)
        nearest = books.calendar.nearest_quarter_end
        days = [fact.end for fact in facts if fact.end and (len(facts) == 1 or nearest(fact.end).last == span.last)]
        return f"{days[0]:%B} {days[0].day}, {days[0].year}" if days else str(span)


def clipped(text: str) -> str:
    """Between words, so that no figure is cut short."""
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1].rpartition(' ')[0]}…"


def clipped_title(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[:LONGEST_TITLE]}…"


def possessive(books: Books) -> str:
    name = short_name(books)
    if name.lower().endswith(("'s", "’s")):
        return name
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def short_name(books: Books) -> str:
    return everyday_name(books.company) if books.company else "The document"


def capitalised(text: str) -> str:
    """A name such as "eValve" stays as it is."""
    return text if text[1:2].isupper() else f"{text[:1].upper()}{text[1:]}"


def in_a_row(things: Sequence[str], joint: str = "and") -> str:
    """With semicolons where the things have commas of their own."""
    if any(", " in each for each in things) and things[2:]:
        return f"{'; '.join(things[:-1])}; {joint} {things[-1]}"
    return f" {joint} ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))


def is_plural(title: str) -> bool:
    """Going by its head noun, which is the last word before any preposition or participle."""
    head = _AFTER_THE_HEAD.split(title)[0].strip()
    return bool(re.search(r"[a-z](?<![siu])s$", head))
