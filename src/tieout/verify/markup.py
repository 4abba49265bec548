"""A text without what only lays it out. Every character keeps its offset."""

import re

_MARKUP = re.compile(
    r"https?://[^\s<>\"')\]]+|\*\*|__|`|\[\^?\d+\]|\\(?:text|times|approx)?"
    r"|^[ \t]*+(?:[-*•>]|\d{1,2}[.)])(?=[ \t])|(?<=# )\d{1,2}(?:\.\d)*\.?(?= [A-Z])"
    r"|\b(?:pages?|pp?\.) ?\d+(?:[-–]\d+)?",
    re.M,
)
_GAP = re.compile(r"(?<=[^\s.:|$•*-])(?:\t| {2})(?=[ \t]*+[^\s|])")
_ALIGNED = re.compile(rf"(?:^(?=[^\n]*?{_GAP.pattern})[^\n|]*+(?:\n|\Z)(?:[-= ]++\n)?){{2,}}", re.M)
# "Over the first nine months" is a period of its own, where "over 2023" is what a change is measured from.
_DURING = re.compile(r"\bover(?= the (?:first|last|past|trailing|latest|full|three|six|nine|twelve)\b)", re.I)


def plain(text: str) -> str:
    """Columns that are set apart by tabs or spaces get bars between them, as a Markdown table's have."""
    text = _ALIGNED.sub(_with_bars, re.sub(r"[\r\xa0\u2009\u202f]", " ", text))
    return _DURING.sub("  in", _MARKUP.sub(lambda match: " " * len(match[0]), text))


def _with_bars(lines: re.Match[str]) -> str:
    """Prose may have double spaces too, but few of its gaps come before a figure."""
    gaps = list(_GAP.finditer(lines[0]))
    before_figures = sum(bool(re.match(r"[\s$£€(+−-]*\d", lines[0][gap.end() : gap.end() + 40])) for gap in gaps)
    return _GAP.sub(lambda gap: "|".ljust(len(gap[0])), lines[0]) if 2 * before_figures >= len(gaps) else lines[0]
