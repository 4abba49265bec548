"""Bytes to text, in the encodings that people save."""

import re
import unicodedata

import chardet

from tieout.core.errors import InputError

_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A lone £ is a letter in other code pages, so those stand only for a file with a declaration or a word of theirs.
_FOREIGN = re.compile(rb"(?i:charset|encoding) ?=|[\x80-\x9f\xa1-\xff]{5}")
_CONTROLS = [chr(code) for code in range(32) if not 9 <= code <= 13]
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # left in text that was copied from a terminal
SAMPLE = 4096


def decode(content: bytes) -> str:
    """The text, with Unix line ends and each accent joined to its letter."""
    found = chardet.detect(
        content,
        encoding_era=_ERAS,
        include_encodings=None if _FOREIGN.search(content, 0, 16 * SAMPLE) else _WESTERN,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    text = _COLOUR.sub("", content.decode(found["encoding"] or "utf-8", errors="replace"))
    sample = text[:SAMPLE]
    if sum(map(sample.count, _CONTROLS)) > max(2, len(sample) // 50):
        raise InputError("The file is binary, not a document: give HTML, PDF, text, Markdown, CSV or XLSX.")
    for control in filter(text.__contains__, _CONTROLS):  # far quicker than a pattern
        text = text.replace(control, "")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)
