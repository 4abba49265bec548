"""What the text around a table says about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.core.document import Block
from tieout.core.ledger import Profile, Statement
from tieout.ledger.periods import Mention, find_periods
from tieout.ledger.tables.declarations import Declared, declared_in
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.statements import is_parent_only, statement_named
from tieout.ledger.tables.wording import without_period_and_unit

_LOOK_BACK = 6  # blocks
_TITLE_LENGTH = 130
_SENTENCE_END = re.compile(r"(?<=[a-z\d)%]{2}\.) +(?=[A-Z(])|(?<= \.) ")
_FOOTNOTE = re.compile(r"[(\[](?:\d\d?|[a-z])[)\]]|[*†‡]")
_FOR_A_PERIOD = re.compile(
    r"\b(?:ended|during|for (?:the )?(?:fiscal|years?|\d{4})|activity|changes in)\b", re.IGNORECASE
)
_AT_A_DATE = re.compile(
    r"\b(?:as of|as at|at (?:the end|year|fiscal|\d|jan|feb|mar|apr|may|ju|aug|sep|oct|nov|dec))", re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    title: str
    introduction: str
    captions: tuple[str, ...]  # the short lines between its title and the table
    declared: Declared
    periods: Sequence[Mention]
    statement: Statement | None
    parent_only: bool

    @property
    def lean(self) -> int:
        """Above zero where the words speak of a period, below it where they speak of a date."""
        words = " ".join((self.introduction, *self.captions))
        return bool(_FOR_A_PERIOD.search(words)) - bool(_AT_A_DATE.search(words))

    @property
    def last_year(self) -> int | None:
        return max((mention.period.end.year for mention in self.periods if mention.kind == "date"), default=None)


def setting_of(blocks: Sequence[Block], index: int, panel: Panel, profile: Profile, before: Setting | None) -> Setting:
    """`before` is the setting of the table above, where only captions or footnotes stand between the two."""
    captions, introduction, paragraph = [], "", ""
    for block in _blocks_above(blocks, index):
        if block.kind == "heading" or _is_caption(block.text):
            if not introduction:
                captions.append(block.text)
        elif not introduction and not any(statement_named(caption) for caption in captions):
            paragraph = block.text
            introduction = _lead_in(paragraph)
            if captions and not re.search(r"follow|below|:$", introduction):
                introduction = paragraph = ""
                break
        else:
            break
    titles = [text for text in (*panel.corner, *captions) if without_period_and_unit(text)]
    named = [text for text in (*titles, *panel.captions) if statement_named(text)]
    section = blocks[index].section
    continues = before if not titles and not introduction else None
    title = next(iter(named or titles), continues.title if continues else section[-1] if section else "")
    declared = Declared()
    for text in (*captions, introduction, *re.findall(r"\([^()]*\)", paragraph)):
        declared = declared.over(declared_in(text))
    periods = [mention for text in (*captions, introduction) for mention in find_periods(text, profile.calendar)]
    statement = statement_named(title) if named and not introduction else None
    if before and not introduction and not statement:
        introduction, declared, periods = (
            before.introduction,
            declared.over(before.declared),
            periods or [*before.periods],
        )
    return Setting(
        title=title,
        introduction=introduction,
        captions=tuple(captions),
        declared=declared,
        periods=periods,
        statement=continues.statement if continues else statement,
        parent_only=continues.parent_only if continues else is_parent_only((title, *captions), section, introduction),
    )


def _blocks_above(blocks: Sequence[Block], index: int) -> Iterator[Block]:
    for block in reversed(blocks[max(0, index - _LOOK_BACK) : index]):
        if block.kind == "table":
            cells = [cell.text for row in block.rows for cell in row]
            if len(cells) > 4 or any(re.fullmatch(r"[\d,.()$ ]+", text) for text in cells):
                return
            yield from (Block("paragraph", text, block.place) for text in reversed(cells))  # a title set in a table
        elif _FOOTNOTE.match(block.text):
            return
        elif block.kind != "figure":
            yield block


def _is_caption(text: str) -> bool:
    if not without_period_and_unit(text[:300]):
        return True
    is_sentence = (
        re.search(r"\b(?:follow(?:s|ing)|below|were|was|is|are|consists?|consisted)\b", text)
        or text.endswith(".")
        and len(text) > 60
    )
    return len(text) <= _TITLE_LENGTH and not is_sentence


def _lead_in(paragraph: str) -> str:
    """The sentence of a paragraph that points to the table, or else its last."""
    sentences = _SENTENCE_END.split(paragraph)
    pointing = [sentence for sentence in sentences if re.search(r"following|\btables?\b|as follows|:$", sentence)]
    return (pointing or sentences)[-1]
