"""What a document's numbers and sentences mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal, Protocol

from tieout.core import fact as public
from tieout.core.correction import Correction
from tieout.core.document import Axes, Box, Place, member_words
from tieout.core.period import Calendar, Period
from tieout.core.quantity import Quantity

Statement = Literal["income", "comprehensive_income", "balance_sheet", "cash_flow", "equity"]
FEED_FORM = "company facts"  # the form of a document that is the SEC's feed, not a filing
ANNUAL_FORMS = ("10-K", "20-F", "40-F", "annual report")  # as their names begin
TRANSITION_FORMS = ("10-KT", "10-QT")
_PUBLIC_FIELDS = tuple(each.name for each in fields(public.Fact))


def node_id(kind: str, digest: str, place: Place, offset: int | None = None) -> str:
    """An id from the file's hash and a place in it. It is also a name in the formula language.

    `kind` is `f` for a fact, `s` a sentence, `t` a table, `p` a paragraph, `h` a section and `g` a figure.
    """
    return f"{kind}{digest[:10]}_{place.anchor}{'' if offset is None else f'c{offset}'}"


@dataclass(frozen=True, slots=True)
class Profile:
    """Whose document it is, and for when. A page with no cover leaves most of it unknown."""

    company: str | None = None
    aliases: tuple[str, ...] = ()  # other names that the document uses for the company
    ticker: str | None = None
    form: str | None = None  # such as "10-K", "10-Q/A", "annual report" or "earnings release"
    period_end: date | None = None
    filed: date | None = None
    calendar: Calendar = field(default_factory=lambda: Calendar(assumed=True))
    currency: str | None = None  # the reporting currency, which also says what "$" means
    names: tuple[str, ...] = ()  # its own segments, brands and products
    former_names: tuple[str, ...] = ()  # those of its aliases that were once its name
    subsidiaries: tuple[str, ...] = ()  # those that it names, and those that file with it
    correction: Correction = field(default_factory=Correction)  # the other fields already follow it
    tax_number: str | None = None  # the cover's IRS employer identification number
    file_number: str | None = None  # the cover's commission file number
    cik: int | None = None  # the SEC's central index key

    @property
    def is_transition(self) -> bool:
        """Whether it reports the months between an old year-end and a new one."""
        return (self.form or "").startswith(TRANSITION_FORMS)

    @property
    def closes_a_year(self) -> bool:
        """Whether its period ends at the company's year-end, as that of an annual or a transition report does."""
        return self.period_end is not None and (self.form or "").startswith(ANNUAL_FORMS + TRANSITION_FORMS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact(public.Fact):
    """A printed number, with what only tieout's own code needs to know about it."""

    negated: bool = False  # the line's canonical sign is the opposite of the printed one
    qualifier: str = ""  # what the column says besides its period and unit, such as "Europe" or "% change"
    position: tuple[int, int] = (0, 0)  # its row and column of figures in a table; (0, offset) in a sentence
    box: Box | None = None
    axes: Axes = ()  # from inline XBRL
    instrument: public.Instrument | None = None  # where its owner is a debt
    from_feed: bool = False  # a service sent it, so it is on no page
    is_scale_known: bool = True  # False where nothing says whether its digits are units, thousands or millions

    @property
    def period(self) -> Period | None:
        return Period(self.start, self.end) if self.end else None

    @property
    def members(self) -> tuple[str, ...]:
        """Its XBRL dimension members, in words."""
        return tuple(member_words(member) for _, member in self.axes)

    @property
    def quantity(self) -> Quantity:
        return Quantity(self.value, self.unit)

    @property
    def last_digit(self) -> Decimal:
        """What one unit of the last printed digit is worth."""
        return Decimal(1).scaleb((self.value * 0).adjusted())  # a zero keeps the exponent, and is quick to ask

    def published(self) -> public.Fact:
        return public.Fact(**{name: getattr(self, name) for name in _PUBLIC_FIELDS})


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """What a table of figures is about."""

    id: str
    block: int  # its position among the document's blocks
    page: int | None
    section: tuple[str, ...]
    title: str = ""  # its own heading, or the caption in its corner
    introduction: str = ""  # the sentence that leads into it
    statement: Statement | None = None  # only for a primary statement itself, not a note or summary of it
    entity: str = ""  # the parent or the subsidiary whose own accounts it is; none for the group's

    @property
    def parent_only(self) -> bool:
        return bool(self.entity)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sentence:
    """A quotable piece of text: a sentence, a list item, a row of a table of words, or a figure's text."""

    id: str
    block: int
    page: int | None
    section: tuple[str, ...]
    text: str
    kind: Literal["sentence", "figure"] = "sentence"
    source: str  # the id of its paragraph, table or figure
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Node:
    """A section, paragraph, table or figure of the graph. Its cells are the ledger's facts."""

    id: str
    kind: Literal["section", "paragraph", "table", "figure"]
    block: int
    title: str = ""


@dataclass(frozen=True, slots=True)
class Link:
    """An edge between two nodes or facts, by their ids."""

    kind: Literal["structural", "reference", "semantic", "temporal", "accounting"]
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Entity:
    """Another company that the document names."""

    name: str
    relation: Literal["subsidiary", "supplier", "customer"]
    sentences: tuple[str, ...]  # the ids of the sentences that say so


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger:
    """All that is derived from one file, in reading order."""

    name: str
    digest: str  # the SHA-256 of the file
    profile: Profile
    facts: tuple[Fact, ...] = ()
    tables: tuple[Table, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    nodes: tuple[Node, ...] = ()
    links: tuple[Link, ...] = ()
    entities: tuple[Entity, ...] = ()
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A document as the library lists it."""

    name: str
    digest: str
    profile: Profile
    pages: int | None
    facts: int
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt(Entry):
    """A document that is given as one piece of a whole. Unlike others, those that name no company stand together."""

    @classmethod
    def of(cls, entry: Entry) -> "Excerpt":
        return cls(**{each.name: getattr(entry, each.name) for each in fields(entry)})


@dataclass(frozen=True, slots=True)
class Added:
    """What became of a file that was given to the library."""

    path: Path
    status: Literal["added", "unchanged", "failed"]
    entry: Entry | None = None
    error: str | None = None
    restates: tuple[str, ...] = ()  # a sentence for each figure of the library's earlier filings that it changes
    notices: tuple[str, ...] = ()  # what became of another file under the same name


class Corpus(Protocol):
    """Documents to answer from."""

    def entries(self, names: Sequence[str] | None = None) -> Sequence[Entry]:
        """The named documents, or all of them."""

    def ledger(self, name: str) -> Ledger: ...
