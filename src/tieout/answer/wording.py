"""A computed answer as a sentence."""

import re
from dataclasses import dataclass, replace

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.companies import everyday_name
from tieout.language.lexicon import PLACES, VOCABULARY
from tieout.plan.index import terms_of
from tieout.program.execute import Result
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale

LONGEST_TEXT = 699
LONGEST_TITLE = 200


@dataclass(frozen=True, slots=True)
class Speller:
    """The figures and periods of one result, as its question wants them written."""

    result: Result
    style: Style
    question: str

    def spelled(self, quantity: Quantity) -> str:
        style = self.style
        scale = common_scale(self.result) if style.scale is None else style.scale
        if style.scale is None and scale == 3 and abs(quantity.value) >= 10**6:
            scale = 6
        elif style.scale is None and abs(quantity.value) * 10 < 10**scale:
            scale = 0
        return spell(quantity, replace(style, scale=scale))

    def difference(self, quantity: Quantity) -> str:
        if quantity.unit != "percent":
            return self.spelled(quantity)
        if re.search(r"\bbps?\b|basis points", self.question, re.I):
            return f"{spell(Quantity(quantity.value * 100), Style(decimals=0))} basis points"
        return f"{self.spelled(quantity).removesuffix('%')} percentage points"

    def period(self, span: Span, books: Books) -> str:
        """Balances go by their printed date, and flows by their fiscal name."""
        facts = [fact for fact in self.result.facts.values() if fact.end]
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


def as_subject(title: str) -> str:
    """A row may be named for a place or a product alone, which is no subject for a sentence."""
    return in_sentence(title) if terms_of(title) & VOCABULARY - PLACES else f"figure for {title}"


def in_sentence(title: str) -> str:
    """A row's label without its capital, unless it is a name."""
    first, _, rest = title.partition(" ")
    if title.isupper() and " " in title and "." not in first:
        return title.lower()
    is_plain = (first.istitle() and first.isalpha() and rest and not rest[0].isupper()) or first in (
        "Total",
        "Revenue",
        "Revenues",
        "Sales",
    )
    return f"{first.lower()} {rest}".strip() if is_plain else title
