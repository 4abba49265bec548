"""Bytes to a document tree: sections, paragraphs, grids and figures, each with its place."""

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import limits

SUFFIXES = (".html", ".htm", ".xhtml", ".pdf")


def read(content: bytes, filename: str) -> Document:
    """Read a file of any supported format. Its content decides which; its name only breaks a tie."""
    if not content.strip():
        raise InputError(f"{filename} is empty: download or save it again.")
    limits.require_within(len(content), limits.MAX_BYTES, "bytes")
    if b"%PDF-" in content[:1024]:
        from tieout.read.pdf import read_pdf

        return read_pdf(content)
    from tieout.read.decode import decode
    from tieout.read.html import read_html

    return read_html(decode(content))
