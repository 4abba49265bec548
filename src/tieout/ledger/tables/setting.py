"""What the text around a table says about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from tieout.core.document import Block
from tieout.core.ledger import Profile, Statement
from tieout.ledger.periods import Mention, find_periods
from tieout.ledger.profile.naming import LEGAL_NAME, is_proper
from tieout.ledger.sentences import split_sentences
from tieout.ledger.tables.declarations import Declared, declarations_in, declared_by
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.statements import is_parent_only, statement_named, statement_of
from tieout.ledger.tables.wording import period_pieces, without_period_and_unit

_LOOK_BACK = 7  # blocks
_TITLE_LENGTH = 130
_FEW_BLOCKS = 80
_ANNOUNCES = re.compile(
    r"following table|table below|as follows|of the following|\(in [tmb][^()]*\)\W*$", re.IGNORECASE
)
_SUMMARISES = re.compile(r"summar|selected|effect|impact|certain", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[(\[](?:\d\d?|[a-z])[)\]]|[*†‡]")
_VERB = re.compile(r"\b(?:follow(?:s|ing)|below|were|was|is|are|consists?|consisted|see)\b", re.IGNORECASE)
_CONTINUES = re.compile(r"continued|^liabilities and|^equity and liabilities|ing activities:?$", re.IGNORECASE)
_POINTS = re.compile(r"following|\btables?\b|follows|below|summar|:$|\(in [tmb]", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    title: str
    introduction: str
    captions: tuple[str, ...]  # the short lines just above the table, nearest first
    declared: Declared
    periods: Sequence[Mention]  # those that the captions and the introduction name
    statement: Statement | None
    parent_only: bool
    company: str  # the one whose name stands over it, if any


def follows_directly(blocks: Sequence[Block], earlier: int, index: int) -> bool:
    """Whether only footnotes, captions and page furniture stand between two tables."""
    between = [block for block in blocks[earlier + 1 : index] if not _FOOTNOTE.match(block.text)]
    return len(between) < 5 and all(_is_caption(block.text) for block in between)


def is_excerpt(blocks: Sequence[Block], profile: Profile) -> bool:
    """Whether a document is a page or two of a filing, without its cover."""
    return profile.form is None and len(blocks) <= _FEW_BLOCKS


def setting_of(blocks: Sequence[Block], index: int, panel: Panel, profile: Profile, before: Setting | None) -> Setting:
    """`before` is the setting of the table that this one follows directly."""
    captions, paragraph = words_above(blocks, index)
    if any(map(statement_named, panel.captions)) and not _POINTS.search(paragraph):
        paragraph = ""
    if is_excerpt(blocks, profile):
        captions, paragraph = _words_on_page(blocks, index, captions, paragraph)
        profile = replace(profile, period_end=None)
    introduction = _lead_in(paragraph)
    section = blocks[index].section
    titles = [text for text in (*captions, *(line.label for line in panel.corner)) if without_period_and_unit(text)]
    named = [text for text in (*panel.captions, *titles) if statement_named(text)]
    title = next(iter(named or titles), section[-1] if section else "")
    dated = (*captions, introduction) if _POINTS.search(introduction) else captions
    declared = declared_by((*captions, introduction, *re.findall(r"\([^()]*\)", paragraph)))
    recent = [block.text for block in blocks[max(0, index - 2 * _LOOK_BACK) : index] if block.kind == "heading"]
    is_whole = named and not _SUMMARISES.search(introduction)
    setting = Setting(
        title=title,
        introduction=introduction,
        captions=captions,
        declared=declared.over(_declared_on_page(blocks, index)),
        periods=[mention for text in dated for mention in _periods_in(text, profile)],
        statement=statement_of(title, [line.label for line in panel.lines]) if is_whole else None,
        parent_only=is_parent_only((title, *captions), section, recent, bool(before and before.parent_only)),
        company=next(filter(None, map(_company_in, captions if named else ())), ""),
    )
    if before and before.statement == "balance_sheet" and any("ended" in text.lower() for text in panel.captions):
        before = replace(before, statement=None)
    return _continued(setting, before) if before and not introduction and not setting.statement else setting


def _continued(setting: Setting, before: Setting) -> Setting:
    """A table with no words of its own goes on from the one before. One with a title shares only its scale."""
    has_title = any(without_period_and_unit(text) and not _CONTINUES.search(text) for text in setting.captions)
    if has_title and not re.search(r"\btables\b", before.introduction):
        return replace(setting, declared=setting.declared.over(before.declared._replace(shares=None, counts=None)))
    return replace(
        setting if has_title else before,
        introduction=before.introduction,
        declared=setting.declared.over(before.declared),
        periods=setting.periods or before.periods,
    )


def _company_in(caption: str) -> str:
    name = LEGAL_NAME.match(caption)
    is_alone = name and re.fullmatch(r"(?i)(?:,? (?:and|&) .{0,30}subsidiar\w+.{0,12})?", caption[name.end() :])
    return name[0] if name and is_alone and is_proper(name[0]) else ""


def _words_on_page(
    blocks: Sequence[Block], index: int, captions: tuple[str, ...], paragraph: str
) -> tuple[tuple[str, ...], str]:
    """An excerpt may hold all its text before its table, with the title and the introduction anywhere in it."""
    texts = [block.text for block in takewhile(lambda block: not block.rows, reversed(blocks[:index]))]
    titles = [text for text in texts if statement_named(text) and text not in captions]
    if not _POINTS.search(paragraph):
        paragraph = next((text for text in reversed(texts) if _ANNOUNCES.search(text)), paragraph)
    return (*captions, *titles), paragraph


def _declared_on_page(blocks: Sequence[Block], index: int) -> Declared:
    """In a short document, the nearest declaration before a table is its own, or else the first after it."""
    ordered = (*reversed(blocks[:index]), *blocks[index:]) if len(blocks) <= _FEW_BLOCKS else ()
    return declared_by(sentence for block in ordered for sentence, _ in declarations_in(block.text))


def _periods_in(text: str, profile: Profile) -> list[Mention]:
    """A length with no date, as in "Three months ended", ends where the report does."""
    end = profile.period_end
    mentions = find_periods(text, profile.calendar, end)
    if end is None or any(mention.kind == "span" for mention in mentions):
        return mentions
    lengths = [
        (clue, piece) for piece in period_pieces(text) for clue in piece.clues if clue.months in (3, 6, 9) or clue.weeks
    ]
    return mentions + [Mention(clue.ending(end, profile.calendar), at.start, at.end, "span") for clue, at in lengths]


def words_above(blocks: Sequence[Block], index: int) -> tuple[tuple[str, ...], str]:
    """The captions above a table, and the paragraph that leads into it."""
    captions: list[str] = []
    paragraph, has_heading = "", False
    for block in _blocks_above(blocks, index):
        if block.kind == "heading" or _is_caption(block.text):
            captions.append(block.text)
            has_heading = has_heading or block.kind == "heading"
            if paragraph:
                break
        elif paragraph or any(map(statement_named, captions)):
            break
        elif not has_heading or re.search(r"follow|below|:$", block.text[-200:]):
            paragraph = block.text
        else:
            break
    return tuple(captions), paragraph


def _blocks_above(blocks: Sequence[Block], index: int) -> Iterator[Block]:
    for block in reversed(blocks[max(0, index - _LOOK_BACK) : index]):
        if block.kind == "table":
            cells = [cell.text for row in block.rows for cell in row]
            if len(cells) > 4 or any(re.fullmatch(r"[\d,.()$ ]+", text) for text in cells):
                return
            yield from (Block("paragraph", text, block.place) for text in reversed(cells))  # a title set in a table
        elif _FOOTNOTE.match(block.text) or block.text.lower().startswith("(exact name"):
            return
        elif block.kind != "figure":
            yield block


def _is_caption(text: str) -> bool:
    if len(text) > 2 * _TITLE_LENGTH:
        return False
    words = without_period_and_unit(text)
    is_sentence = text[:1] in ("•", "‰") or _VERB.search(words) or (words.endswith(".") and len(words) > 60)
    return bool(statement_named(text)) or (len(words) <= _TITLE_LENGTH and not is_sentence)


def _lead_in(paragraph: str) -> str:
    """The sentence of a paragraph that points to the table, or else its last."""
    sentences = [sentence for _, sentence in split_sentences(paragraph)] or [""]
    return ([sentence for sentence in sentences if _POINTS.search(sentence)] or sentences)[-1]
