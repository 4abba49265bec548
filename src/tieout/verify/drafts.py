"""A draft's file as text to check."""

from pathlib import Path

from tieout.core.document import Block
from tieout.core.errors import InputError
from tieout.read import limits, read
from tieout.read.decode import decode

_PLAIN = ("", ".txt", ".text", ".md", ".markdown")


def text_of_draft(path: Path) -> str:
    """Text and Markdown are kept as they are, so that offsets hold in the file. Other formats become Markdown."""
    try:
        limits.check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"The draft {path} cannot be opened ({error.strerror}): check its path.") from error
    if not content.strip() or (path.suffix.lower() in _PLAIN and not content.startswith((b"%PDF-", b"PK\x03\x04"))):
        return decode(content)
    return "\n\n".join(map(_markdown, read(content, path.name).blocks))


def _markdown(block: Block) -> str:
    if block.kind != "table":
        return f"# {block.text}" if block.kind == "heading" else block.text
    lefts = sorted({cell.left for row in block.rows for cell in row})
    rows = (
        (next((cell.text.replace("|", "/") for cell in row if cell.left == left), "") for left in lefts)
        for row in block.rows
        if row
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
