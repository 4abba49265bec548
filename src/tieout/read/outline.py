"""Decide which paragraphs are headings, and give every block the stack of headings above it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from tieout.core.document import Block

MAX_HEADING_CHARS = 160

_PART = re.compile(r"part\s+(?:iv|i{1,3})\b(?!\s*,)", re.I)
_ITEM = re.compile(r"items?\s+\d{1,2}(?:\.\d\d)?\s?[a-k]?\b(?!\s*(?:,|of\b))", re.I)
_LAST_ITEM = re.compile(r"item\W*16\W+form 10\WK summary", re.I)  # the statements often follow it, unannounced
_NOTE = re.compile(r"note\s+(?:\d{1,2}[a-z]?|[a-z])\b(?!\.\d|\s*(?:,|of\b|to\b))", re.I)
_NUMBERED = re.compile(r"\(?\d{1,2}[.)]?\s*[-–—:]?\s*[A-Z]")
_SCOPE = r"(?:(?:the|unaudited|condensed|consolidated|combined|interim|group|parent|company|and)\s+){0,5}"
_NOTES = re.compile(rf"{_SCOPE}notes\s+(?:to|forming part of)\s+{_SCOPE}(?:financial statements|accounts)", re.I)
_STATEMENT = re.compile(
    rf"(?:.{{3,60}} (?:subsidiaries|companies|inc\.|corporation|plc) )?{_SCOPE}"
    r"(?:balance sheets?|(?:income|cash flows?) statements?|profit and loss account"
    r"|statements?\s+of\s+[a-z(][a-z’'(),/& -]{3,90})\s*(?:[-–—(].{0,60})?$",
    re.I,
)
_FINANCIAL = re.compile(
    r"balance|income|operations|earnings|cash|equity|position|condition|loss|deficit|assets|capital|investment", re.I
)
_REPORT = re.compile(r"reports? of independent|independent auditor\S* report|signatures?$|schedule [iv]+\b", re.I)
# Lines that stand under a title and qualify it: its scale, its dates, its audit status.
_SUBTITLE = re.compile(
    r"\(.*\)$|\(?(?:[a-z$€£.]+ ){0,4}in (?:\S+ )?(?:thousands|millions|billions)\b"
    r"|unaudited$|see (?:accompanying|notes)"
    r"|the accompanying|(?:as (?:of|at)|at|for the|(?:fiscal )?years? ended|\w+ (?:months|weeks) ended)\b.*\b\d{4}\W*$"
    r"|(?:as (?:of|at)|at|(?:for the )?(?:\w+ )?(?:years?|months|weeks|quarters?) end(?:ed|ing))"
    r"(?: [a-z]+ \d{1,2}| \d{1,2} [a-z]+)?,?$"
    r"|[a-z]+ \d{1,2}, \d{4}(?:,? and .*\d{4})?$|/s/|table of contents$",
    re.I,
)
_COMPANY = re.compile(
    r"\b(?:inc|corp|corporation|company|co|ltd|limited|plc|llc|l\.?p|n\.?v|s\.?a|ag|se|subsidiaries|companies)\.?$",
    re.I,
)
_CONTINUED = re.compile(r"[\s(–—-]\(?(?:continued|cont['’]?d\.?)\)?$", re.I)
_TICK_BOXES = frozenset("☐☒☑")
_ASIDE = re.compile(r"(?:foot)?notes?|sources?|nb", re.I)  # what opens the small print under a table
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True, slots=True)
class Look:
    """How a whole paragraph is set. A paragraph that is only partly bold is not bold."""

    size: float = 0  # in points; 0 where the format has no sizes
    bold: bool = False
    italic: bool = False
    underline: bool = False
    centered: bool = False
    level: int = 0  # 1 to 6 where the format declares it, as <h2> and ## do


@dataclass(frozen=True, slots=True)
class Draft:
    """A block as a reader finds it. A paragraph may yet become a heading; a heading stays one."""

    block: Block
    look: Look | None = None  # None for what can never be a heading, such as a link in a table of contents
    lead: str = ""  # the emphasised words that open a paragraph, where they may be a run-in heading


class _Tier(IntEnum):
    """What a heading's words say about its level, whatever its type size."""

    PART = 0
    ITEM = 1
    STATEMENT = 2
    NOTE = 3
    FREE = 4
    RUN_IN = 5


@dataclass(frozen=True, slots=True)
class _Heading:
    text: str
    tier: _Tier
    look: Look
    is_umbrella: bool = False  # the next line is a heading that is set just like it

    @property
    def prominence(self) -> tuple[float, ...]:
        look = self.look
        declared = -look.level if look.level else -7
        return declared, round(look.size), look.bold, look.centered, self.text.isupper(), look.underline, -look.italic

    def holds(self, other: "_Heading") -> bool:
        """Whether a later heading opens a subsection of this one."""
        if self.tier == _Tier.FREE and self.look.level and other.look.level:
            return self.look.level < other.look.level
        if other.tier == _Tier.FREE and self.tier in (_Tier.STATEMENT, _Tier.NOTE, _Tier.FREE):
            if self.tier == _Tier.NOTE or _NOTES.match(self.text):
                return other.look.size < self.look.size + 2
            return (self.prominence, self.is_umbrella) > (other.prominence, other.is_umbrella)
        if other.tier == _Tier.STATEMENT and _LAST_ITEM.match(self.text):
            return False
        if (self.tier, other.tier) == (_Tier.STATEMENT, _Tier.NOTE):
            return bool(_NOTES.match(self.text))
        return self.tier < other.tier


def outline(drafts: Sequence[Draft]) -> tuple[Block, ...]:
    """The blocks with their headings marked and their sections filled in."""
    body = _body_look(drafts)
    stack: list[_Heading] = []
    section: tuple[str, ...] = ()
    blocks = []
    for index, draft in enumerate(drafts):
        block = draft.block
        heading = _heading(draft, body, stack)
        if (
            heading
            and not _is_letterhead(block.text, drafts[max(index - 1, 0) : index + 2])
            and not _repeats(heading, stack)
        ):
            heading = replace(heading, is_umbrella=_is_umbrella(heading, drafts[index + 1 : index + 2], body, stack))
            while stack and not stack[-1].holds(heading):
                stack.pop()
            stack.append(heading)
            section = tuple(entry.text for entry in stack)
            if heading.tier != _Tier.RUN_IN:
                blocks.append(replace(block, kind="heading", section=section))
                continue
            blocks.append(
                Block("heading", heading.text, replace(block.place, anchor=f"{block.place.anchor}h"), section)
            )
        blocks.append(replace(block, kind="paragraph" if block.kind == "heading" else block.kind, section=section))
    return tuple(blocks)


def is_statement_title(text: str) -> bool:
    return bool(_STATEMENT.match(text) and _FINANCIAL.search(text))


def is_subtitle(text: str) -> bool:
    """Whether a line only qualifies a title, as "(In millions)" does."""
    return len(text) < 2 * MAX_HEADING_CHARS and bool(_SUBTITLE.match(text))


def _body_look(drafts: Sequence[Draft]) -> Look:
    """The look of most of the running text."""
    weights: Counter[Look] = Counter()
    for draft in drafts:
        if draft.look and len(draft.block.text) > MAX_HEADING_CHARS:
            weights[draft.look] += len(draft.block.text)
    if weights:
        return weights.most_common(1)[0][0]
    sizes = Counter(draft.look.size for draft in drafts if draft.look)
    return Look(size=sizes.most_common(1)[0][0] if sizes else 0)


def _heading(draft: Draft, body: Look, stack: Sequence[_Heading]) -> _Heading | None:
    text, look = draft.block.text, draft.look
    if draft.block.kind == "heading":
        return None if is_subtitle(text) else _Heading(text, _tier(text, stack), look or Look())
    if look is None or draft.block.kind != "paragraph":
        return None
    if len(text) <= MAX_HEADING_CHARS and _WORD.search(text) and not is_subtitle(text):
        tier = _tier(text, stack)
        if _stands_out(text, look, body) or (tier != _Tier.FREE and _is_plain_title(text)):
            return _Heading(text, tier, look)
    title = _run_in(draft.lead, text)
    return _Heading(title, _Tier.RUN_IN, look) if title else None


def _is_umbrella(heading: _Heading, following: Sequence[Draft], body: Look, stack: Sequence[_Heading]) -> bool:
    """Two headings in a row are on two levels even where they look alike; on a cover they are just lines."""
    is_inside = any(entry.tier in (_Tier.ITEM, _Tier.NOTE) for entry in stack)
    inner = _heading(following[0], body, stack) if following and is_inside else None
    return inner is not None and inner.tier == heading.tier == _Tier.FREE and inner.prominence == heading.prominence


def _stands_out(text: str, look: Look, body: Look) -> bool:
    if _ASIDE.fullmatch(text.rstrip(":")):
        return False
    words = len(text.split())
    if (
        text[0] in "•●▪◦·*"
        or not _TICK_BOXES.isdisjoint(text)
        or text.endswith((",", ";"))
        or (text.endswith((".", ":")) and words > 9)
    ):
        return False
    if text[0].islower() and text.split()[0].islower():
        return False
    emphasised = look.bold > body.bold or look.italic > body.italic or look.underline > body.underline
    capitals = text.isupper() and words <= 10 and not text.endswith(".") and sum(map(str.isdigit, text)) <= 4
    return emphasised or capitals or (look.size >= body.size + 1 > 1 and not text.endswith("."))


def _is_plain_title(text: str) -> bool:
    """Whether a line that opens as a title does is not a sentence, a footnote or an entry in a list of contents."""
    words = text.split()
    lower = sum(word.islower() and len(word) > 3 for word in words)
    is_entry = len(words) > 2 and words[-1].isdigit()
    return text[0].isupper() and not is_entry and (lower <= 1 or (lower <= 4 and not text.endswith((".", ":"))))


def _tier(text: str, stack: Sequence[_Heading]) -> _Tier:
    if _PART.match(text):
        return _Tier.PART
    if _ITEM.match(text):
        return _Tier.ITEM
    if _NOTE.match(text) or (_NUMBERED.match(text) and _is_next_note(text, stack)):
        return _Tier.NOTE
    if _NOTES.match(text) or _REPORT.match(text):
        return _Tier.STATEMENT
    # Inside a note or schedule, a statement's title belongs to it: a guarantor's or the parent's own accounts.
    inside = any(entry.tier == _Tier.NOTE or entry.text.lower().startswith("schedule") for entry in stack)
    return _Tier.STATEMENT if is_statement_title(text) and not inside else _Tier.FREE


def _is_next_note(text: str, stack: Sequence[_Heading]) -> bool:
    """Whether "7. Debt" carries on the notes' numbering, rather than a list inside one of them."""
    if not any(_NOTES.match(entry.text) for entry in stack):
        return False
    notes = [entry.text for entry in stack if entry.tier == _Tier.NOTE]
    return not notes or bool(_NUMBERED.match(notes[-1]) and _number(text) > _number(notes[-1]))


def _number(text: str) -> int:
    return int("".join(filter(str.isdigit, text.lstrip("(")[:2])))


def _run_in(lead: str, text: str) -> str:
    """The title in "Goodwill. We test ...", where the emphasis ends before a new sentence."""
    title = lead.rstrip(" .:—–-")
    rest = text[len(title) :].lstrip()
    if not (2 < len(title) <= 90 and title[0].isupper() and len(rest) > 20) or _ASIDE.fullmatch(title):
        return ""
    is_punctuated = rest[0] in ".:—–" or (rest[0] == "-" and not rest[1].islower())
    return (
        title if is_punctuated or (rest[0].isupper() and text[len(title)] == " " and rest.endswith((".", ":"))) else ""
    )


def _is_letterhead(text: str, around: Sequence[Draft]) -> bool:
    """Whether a line is the company's name over or under a statement's title."""
    titles = [draft.block.text for draft in around if draft.block.text != text]
    return any(is_statement_title(title) or _NOTES.match(title) for title in titles) and bool(
        _COMPANY.search(text) and not re.search(r"\bparent\b", text, re.I) and not _NOTE.match(text)
    )


def _repeats(heading: _Heading, stack: Sequence[_Heading]) -> bool:
    """Whether a heading only says, on a new page, that an open section goes on."""
    title = _CONTINUED.sub("", heading.text).rstrip(" -–—").casefold()
    is_carried = title != heading.text.casefold() or heading.tier < _Tier.STATEMENT or _NOTES.match(title)
    return bool(is_carried) and any(
        entry.text.casefold().startswith(title)
        for entry in stack
        if entry.tier <= heading.tier and (len(title) > 8 or entry.text.casefold() == title)
    )
