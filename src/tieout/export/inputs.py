"""Refuse an output that would take the place of something that the user cannot make again."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tieout.core.errors import InputError
from tieout.core.ledger import Entry


def keep_inputs(
    output: Path, inputs: Iterable[str | Path] = (), documents: Callable[[], Iterable[Entry]] = tuple
) -> None:
    """Raise InputError where `output` is an input, under any link, or has the bytes of one of the `documents`.

    An input may be a folder, or a document's name.
    """
    if not (target := _existing(output)):
        return
    for file in (file for each in inputs for file in _files_of(each)):
        if file.samefile(target):
            raise InputError(f"Writing {output} would overwrite the input {file}: give the output another name.")
    digest = hashlib.sha256(_content(target)).hexdigest()
    if name := next((entry.name for entry in documents() if entry.digest == digest), None):
        raise InputError(f"Writing {output} would overwrite the original of {name}: give the output another name.")


def keep_own_set(output: Path) -> None:
    """Raise InputError where `output` holds anything but questions that `quiz` made."""
    import msgspec

    try:
        lines = msgspec.json.Decoder(dict).decode_lines(_content(target)) if (target := _existing(output)) else []
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        lines = [{}]
    if any(line.get("made_by") != "machine" for line in lines):
        raise InputError(f"{output} holds something that `quiz` did not make: give the output another name.")


def _existing(path: str | Path) -> Path | None:
    expanded = os.path.expanduser(path)  # noqa: PTH111 - unlike Path's, these two cannot raise
    return Path(expanded) if os.path.isfile(expanded) else None  # noqa: PTH113


def _files_of(path: str | Path) -> Iterator[Path]:
    folder = os.path.expanduser(path)  # noqa: PTH111
    if os.path.isdir(folder):  # noqa: PTH112
        from tieout.read import SUFFIXES

        yield from (file for file in Path(folder).rglob("*") if file.suffix.lower() in SUFFIXES and _existing(file))
    elif file := _existing(path):
        yield file


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} is there already, and cannot be read ({error.strerror}): choose another.") from error
