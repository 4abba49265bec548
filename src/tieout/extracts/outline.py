"""A document's sections, each with its extent and with the number that it is cited by."""

import re
from dataclasses import dataclass

from tieout.extracts.printing import Printing
from tieout.read.outline import is_subtitle

NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})?(?: ?[a-k](?![\w&']))?|\b(?:[ivx]{1,4}|[a-z])(?![\w&']))"
KINDS = "note", "item", "part", "schedule", "exhibit"
_NAMED = re.compile(rf"({'|'.join(KINDS)})s?\s*({NUMBER})(?!\d)\W*", re.IGNORECASE)
_BARE = re.compile(r"\(?(\d{1,2}(?:\.\d{1,2})?)(?:[.)]|\s)\W*(?=[^\W\d])")
_NOTES = re.compile(r"\bnotes (?:to|forming)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Section:
    blocks: range  # its heading is the first
    title: str
    name: str  # its title without its number
    above: tuple[str, ...]  # the headings over it, outermost first
    kind: str = ""  # one of `KINDS`, where it has a number
    number: str = ""

    @property
    def is_note(self) -> bool:
        """Some filings do not number their notes."""
        return self.kind == "note" or any(_NOTES.search(each) for each in self.above[-1:])


def sections_of(printing: Printing) -> list[Section]:
    return [_section(printing, index) for index, block in enumerate(printing.blocks) if block.kind == "heading"]


def numbered(title: str, above: tuple[str, ...]) -> tuple[str, str, str]:
    """A heading's kind, its number and the rest. Among the notes, "7. Debt" is Note 7."""
    if named := _NAMED.match(title):
        return named[1].lower(), plain_number(named[2]), title[named.end() :]
    if (bare := _BARE.match(title)) and is_in_notes(above):
        return "note", plain_number(bare[1]), title[bare.end() :]
    return "", "", title


def plain_number(number: str) -> str:
    return number.replace(" ", "").upper().lstrip("0")


def is_in_notes(headings: tuple[str, ...]) -> bool:
    return any(_NOTES.search(each) or numbered(each, ())[0] == "note" for each in headings)


def own_headings(headings: tuple[str, ...]) -> tuple[str, ...]:
    """Without those over its note, whose words say nothing of any one note."""
    notes = (n for n, each in enumerate(headings) if numbered(each, headings[:n])[0] == "note")
    return headings[next(notes, 0) :]


def _section(printing: Printing, index: int) -> Section:
    blocks = printing.blocks
    title, above = blocks[index].text, blocks[index].section[:-1]
    kind, number, name = numbered(title, above)
    if not name and (following := blocks[index + 1 : index + 2]) and following[0].kind == "heading":
        title, name = f"{title} {following[0].text}", following[0].text  # the title is on a line of its own
    return Section(range(index, _end(printing, index)), title.rstrip(" .:"), name, above, kind, number)


def _end(printing: Printing, index: int) -> int:
    """A title that holds nothing, as the next is set just like it, shares what that one holds."""
    blocks, own = printing.blocks, printing.blocks[index].section
    for later in range(index + 1, len(blocks)):
        block = blocks[later]
        if block.section[: len(own)] != own or (block.kind == "heading" and block.section == own):
            is_empty = all(is_subtitle(each.text) for each in blocks[index + 1 : later])
            is_subheading = block.kind == "heading" and not (numbered(block.text, own)[0] or numbered(own[-1], own)[0])
            return _end(printing, later) if is_empty and is_subheading and len(block.section) == len(own) else later
    return len(blocks)
