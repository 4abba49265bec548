"""Lines of plain text or Markdown to paragraphs and headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.document import Block, Place
from tieout.read.outline import Draft, Look, is_statement_title, is_subtitle
from tieout.read.text.aligned import is_rule
from tieout.read.text.markdown import plain
from tieout.read.text.tokens import Line

WRAPPED_CHARS = 55  # a shorter line ended because its paragraph did
CENTERED_SPACES = 15

_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_IMAGE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")
_ITEM = re.compile(r"[-*+•●] +\S|\(?\d{1,2}[.)] +[A-Z]|#{1,6} |!\[")


def paragraphs(lines: Sequence[Line], place: Place) -> Iterator[Draft]:
    open_lines: list[Line] = []
    for line in lines:
        text = line.raw.strip()
        is_blank = not text or is_rule(text) or text.startswith("```")
        if open_lines and (is_blank or not _continues(open_lines[-1].raw.strip(), text)):
            yield from _draft(open_lines, place, underline=text[:1] if is_rule(text) else "")
            open_lines = []
        if not is_blank:
            open_lines.append(line)
    if open_lines:
        yield from _draft(open_lines, place, underline="")


def _continues(before: str, text: str) -> bool:
    if _ITEM.match(text) or before.startswith("#") or (is_statement_title(text) and text[0].isupper()):
        return False
    if text[0].islower():
        return True
    is_title = before.isupper() or is_statement_title(before) or is_subtitle(before) or before.endswith("**")
    return (
        len(before) >= WRAPPED_CHARS
        and not is_title
        and not (text[0] == "(" and is_subtitle(text) and len(before) < 70)
    )


def _draft(lines: Sequence[Line], place: Place, underline: str) -> Iterator[Draft]:
    source = " ".join(word for line in lines for word in line.raw.split()).removeprefix("> ")
    heading = _HEADING.fullmatch(source)
    text, shifts, lead, is_bold = plain(heading[2].rstrip("# ") if heading else source)
    spot = replace(place, anchor=f"{place.anchor}l{lines[0].number}", shifts=shifts)
    text = " ".join(text.split())
    if not text:
        return
    if _IMAGE.fullmatch(source):
        yield Draft(Block("figure", text, spot))
    elif heading:
        yield Draft(Block("heading", text, spot), Look(bold=True, level=len(heading[1])))
    else:
        is_centered = lines[0].raw.startswith(" " * CENTERED_SPACES) and len(lines) == 1
        look = Look(
            bold=(lead == text and is_bold) or underline == "=",
            italic=lead == text and not is_bold,
            underline=bool(underline) and len(lines) == 1,
            centered=is_centered,
        )
        yield Draft(Block("paragraph", text, spot), look, lead)
