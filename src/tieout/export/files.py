"""Write a file whole or not at all, with text that a spreadsheet will not run."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from tieout.core.errors import InputError

_HARMLESS = re.compile(r"[-+]?[\d.,]*%?|-+")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def save(content: bytes, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write beside `path`, which takes its place only if the writing succeeds."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{token_hex(8)}{target.suffix}")
    with writing(path):
        draft.touch()
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turn a failure of the disk into an InputError. Even a workbook in memory is made through temporary files."""
    from lxml.etree import SerialisationError

    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror or error}): choose another place for it.") from error
    except SerialisationError as error:
        raise InputError(f"Cannot write {path} ({error}): make room in the temporary folder, or set TMPDIR.") from error


def printable(text: str) -> str:
    """Without the characters that XML, and so a workbook, cannot hold."""
    return _NOT_IN_XML.sub("", text)


def inert(text: str) -> str:
    """A CSV field that a spreadsheet shows as text, even where it starts as a formula does."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
    return f"'{text}" if is_formula else text
