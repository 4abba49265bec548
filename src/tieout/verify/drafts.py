"""A draft's file as text to check."""

import re
from dataclasses import dataclass
from pathlib import Path

from tieout.core.document import Block
from tieout.core.errors import InputError
from tieout.read import limits, read
from tieout.read.admission import admit_file
from tieout.read.decode import decode

_CELL = re.compile(r"[-+−($£€]*\d+(?:[,.]\d+)+[%)a-zA-Z]{0,2}")  # a bare number may end a label, as in "Phase 2"
_NOTE_MARK = re.compile(r"^\((\d\d?)\) ")  # in round brackets it could be a negative figure
_PLAIN = ("", ".txt", ".text", ".md", ".markdown")
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True, slots=True)
class Draft:
    """A text to check, with the file that it was read from, if any."""

    text: str
    name: str = "the draft"
    content: bytes = b""

    @classmethod
    def at(cls, path: Path) -> "Draft":
        """Text and Markdown are kept as they are, so that offsets hold in the file. Other formats become Markdown."""
        try:
            limits.check_size(path.stat().st_size)
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"The draft {path} cannot be opened ({error.strerror}): check its path.") from error
        if not content.strip() or (path.suffix.lower() in _PLAIN and not content.startswith((b"%PDF-", _ZIP))):
            admit_file(content)
            return cls(decode(content), path.name, content)
        return cls("\n\n".join(map(_markdown, read(content, path.name).blocks)), path.name, content)

    @property
    def is_word(self) -> bool:
        return self.content.startswith(_ZIP) and b"word/document" in self.content


def _markdown(block: Block) -> str:
    if block.kind != "table":
        return f"# {block.text}" if block.kind == "heading" else _NOTE_MARK.sub(r"[\1] ", block.text)
    lefts = sorted({cell.left for row in block.rows for cell in row})
    rows = (
        (next((cell.text.replace("|", "/") for cell in row if cell.left == left), "") for left in lefts)
        for row in block.rows
        if row
    )
    return "\n".join(f"| {' | '.join(_parted(list(row)))} |" for row in rows)


def _parted(row: list[str]) -> list[str]:
    """A PDF's tight columns may run together, and leave the last blank. Then a figure for each column parts them."""
    words = " ".join(row).split()
    cut = len(words) - len(row) + 1
    is_full = cut > 0 and all(map(_CELL.fullmatch, words[cut:]))
    return [" ".join(words[:cut]), *words[cut:]] if not row[-1] and is_full else row
