"""Runs of styled text to one line, with its footnote marks and tags set apart."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from lxml.etree import _Element as Element

from tieout.core.document import Block, Place, Tag
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Instance
from tieout.read.outline import MAX_HEADING_CHARS, Draft, Look

SPACE_POINTS = 2.5  # the width of a no-break space that indents a line

_MARK = r"\d{1,2}|[a-zA-Z]|[ivx]{2,4}|\*{1,4}|[†‡§#]{1,2}"
_MARKS = re.compile(rf"[(\[]?(?:{_MARK})(?:[()\[\], ]{{1,4}}(?:{_MARK})){{0,8}}[)\].,]?")
_MARK_TEXT = re.compile(r"[^()\[\],. ]+")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\xad]")


class Run(NamedTuple):
    text: str
    style: Style
    facts: tuple[Element, ...] = ()  # the ix:nonFraction elements that open here


class Passage(NamedTuple):
    """A paragraph, or a part of a cell."""

    text: str
    place: Place
    style: Style | None  # what all of its words have in common; None where it is only a footnote mark
    lead: str = ""
    indent: float = 0
    marks: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()

    def draft(self) -> Draft:
        style = self.style
        is_heading = style and style.level and len(self.text) < 2 * MAX_HEADING_CHARS
        block = Block("heading" if is_heading else "paragraph", self.text, self.place, marks=self.marks, tags=self.tags)
        if style is None or (style.link and not style.level):
            return Draft(block)
        look = Look(style.size, style.bold, style.italic, style.underline, style.centered, style.level)
        return Draft(block, look, self.lead)


def passage_of(runs: Sequence[Run], place: Place, instance: Instance) -> Passage | None:
    text = ""
    marks: list[str] = []
    tags: list[Tag] = []
    printed: list[tuple[Style, int]] = []  # each run with words, and where it ends
    for raised, group in groupby(runs, lambda run: run.style.raised and not run.facts):
        members = list(group)
        if raised and (found := _marks(members)):
            if text:
                marks += found
            else:
                text = "".join(f"({mark})" if mark.isalnum() else mark for mark in found) + " "
            if members[-1].text[-1:].isspace() and not text.endswith(" "):
                text += " "
            continue
        for run in members:
            raw = run.text if run.text.isascii() else _INVISIBLE.sub("", run.text)
            words = " ".join(raw.split())
            if raw[:1].isspace() and text and text[-1] != " ":
                text += " "
            tags += [tag for fact in run.facts if (tag := instance.tag(fact, len(text)))]
            if words:
                text += words
                printed.append((run.style, len(text)))
                if raw[-1].isspace():
                    text += " "
    text = text.rstrip()
    if not text:
        return None
    if not printed:
        return Passage(text, place, None)
    first = printed[0][0]
    indent = first.margin + first.first_line + SPACE_POINTS * _leading_spaces(runs)
    if len(printed) == 1:
        return Passage(text, place, first, "", indent, tuple(marks), tuple(tags))
    lead = [end for _, end in takewhile(lambda run: run[0].bold or run[0].italic or run[0].underline, printed)]
    starts = [0, *(end for _, end in printed)]
    worded = [style for (style, end), start in zip(printed, starts, strict=False) if text[start:end].strip(" .:—–-")]
    style = _common(worded or [first])
    return Passage(text, place, style, text[: lead[-1]] if lead else "", indent, tuple(marks), tuple(tags))


def joined(passages: Sequence[Passage]) -> Passage:
    """The passages as one line."""
    whole = passages[0]
    if len(passages) == 1:
        return whole
    text, tags = "", []
    for part in passages:
        tags += [replace(tag, offset=tag.offset + len(text)) for tag in part.tags]
        text += f"{part.text} "
    styles = [part.style for part in passages if part.style]
    marks = tuple(mark for part in passages for mark in part.marks)
    style = _common(styles) if styles and whole.style else None
    return whole._replace(text=text[:-1], style=style, marks=marks, tags=tuple(tags))


def marks_in(text: str) -> tuple[str, ...]:
    """The footnote marks that a raised text consists of; none for "th" or "®"."""
    return tuple(_MARK_TEXT.findall(text)) if _MARKS.fullmatch(text) else ()


def _marks(runs: Sequence[Run]) -> tuple[str, ...]:
    return marks_in(" ".join("".join(run.text for run in runs).split()).replace("( ", "(").replace(" )", ")"))


def _common(styles: Sequence[Style]) -> Style:
    if len(set(styles)) == 1:
        return styles[0]
    return styles[0]._replace(
        size=max(style.size for style in styles),
        bold=all(style.bold for style in styles),
        italic=all(style.italic for style in styles),
        underline=all(style.underline for style in styles),
        link=all(style.link for style in styles),
    )


def _leading_spaces(runs: Sequence[Run]) -> int:
    count = 0
    for run in runs:
        rest = run.text.lstrip()
        if space := run.text.removesuffix(rest):
            count += space.count("\xa0") + 2 * space.count("\u2002") + 4 * space.count("\u2003")
        if rest:
            break
    return count
