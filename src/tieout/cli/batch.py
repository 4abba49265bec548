"""Batches of JSON lines: a reply for each line, in order, and a bad line stops nothing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from tieout.cli.terminal import progress_bar, show_json
from tieout.core.errors import InputError, TieoutError
from tieout.export.records import to_record

_Line = TypeVar("_Line", bound=msgspec.Struct)


class _Identified(msgspec.Struct):
    id: str | int | None = None


def run_batch(
    file: Path, shape: type[_Line], reply: Callable[[_Line], object], failure: Callable[[str], object]
) -> None:
    """`failure` makes the reply to a bad line from its message."""
    required = shape.__struct_fields__[0]
    lines = [(number, line) for number, line in enumerate(_text_of(file).split("\n"), 1) if line.strip()]
    with progress_bar() as bar:
        for number, line in bar.track(lines, description="Working"):
            identity = None
            try:
                identity = msgspec.json.decode(line, type=_Identified).id
                result = reply(msgspec.json.decode(line, type=shape))
            except (msgspec.DecodeError, RecursionError) as error:
                result = failure(f'Line {number} cannot be used ({error}): write it as {{"{required}": "..."}}.')
            except InputError as error:
                result = failure(str(error))
            except TieoutError:
                raise  # the library or a model is at fault, and would be for every line
            except Exception as error:  # noqa: BLE001 - a fault of ours on one line must not cost the others
                result = failure(f"tieout failed on line {number} ({error!r}): please report it.")
            show_json([{"id": identity} | to_record(result)])


def _text_of(file: Path) -> str:
    from tieout.read.decode import decode

    try:
        content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    except OSError as error:
        raise InputError(f"The batch file {file} cannot be opened ({error.strerror}): check its path.") from error
    return decode(content).replace("\r\n", "\n").replace("\r", "\n")
