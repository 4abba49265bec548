"""Bytes to text, in the encodings that people save."""

import codecs
import re
import unicodedata

from tieout.core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]{3,20})""", re.I)
_CONTROLS = [chr(code) for code in range(32) if not 9 <= code <= 13]
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # left in text that was copied from a terminal
SAMPLE = 4096


def decode(content: bytes) -> str:
    """The text, with Unix line ends and each accent joined to its letter."""
    text = content.decode(_encoding(content), errors="replace")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    sample = text[:SAMPLE]
    if sum(map(sample.count, _CONTROLS)) > max(2, len(sample) // 50):
        raise InputError("The file is binary, not a document: give HTML, PDF, text, Markdown, CSV or XLSX.")
    for control in filter(text.__contains__, _CONTROLS):  # far quicker than a pattern
        text = text.replace(control, "")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def _encoding(content: bytes) -> str:
    for mark, name in _MARKS:
        if content.startswith(mark):
            return name
    sample = content[:SAMPLE]
    for name, zeros, letters in (("utf-16-le", sample[1::2], sample[::2]), ("utf-16-be", sample[::2], sample[1::2])):
        if zeros.count(0) > 0.7 * len(zeros) and letters.count(0) < 0.1 * len(letters):
            return name
    # Valid UTF-8 is almost never an accident, whatever the file declares; a stray bad byte does not change that.
    as_utf8 = content.decode("utf-8", errors="replace")
    broken = as_utf8.count("\ufffd")
    if not broken or len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 4 * broken:
        return "utf-8"
    return _declared(sample) or _legacy(content)


def _declared(sample: bytes) -> str | None:
    match = _DECLARED.search(sample)
    name = match[1].decode() if match else "ascii"
    try:
        b"a".decode(name, errors="replace")
    except (LookupError, UnicodeError):
        return None
    # Pages that claim Latin-1 or ASCII are really Windows-1252, as browsers assume.
    return None if codecs.lookup(name).name.startswith(("utf", "ascii", "iso8859-1")) else name


def _legacy(content: bytes) -> str:
    """Windows-1252, unless whole words of other bytes show another alphabet: detectors misjudge a lone £ or €."""
    if len(re.findall(rb"[\x80-\x9f\xa1-\xff]{4}", content[: 64 * SAMPLE])) < 3:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    return best.encoding if best else "cp1252"
