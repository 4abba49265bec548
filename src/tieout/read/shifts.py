"""A fact's id holds its offset in the text as the first release read it, which a better reader must not move."""

import re
from collections.abc import Iterable

from tieout.core.document import Shifts


def shifts_of(pieces: Iterable[tuple[str, str]]) -> Shifts:
    """Each piece of a line is given as it was first read, and as it is read now."""
    shifts: list[tuple[int, int]] = []
    first = now = ""
    for was, text in pieces:
        first, now = _extended(first, was), _extended(now, text)
        if was == text and (words := _extended("", text)):
            shift = len(first) - len(now)
            if shift != (shifts[-1][1] if shifts else 0):
                shifts.append((len(now) - len(words), shift))
    return tuple(shifts)


def _extended(line: str, piece: str) -> str:
    """Readers keep one space between words, and none before the first."""
    piece = re.sub(r"\s+", " ", piece)
    return line + (piece.lstrip() if line[-1:] in ("", " ") else piece)
