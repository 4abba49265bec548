"""Which figures of a sentence are what it compares with, and how long before its own period they are."""

import re
from collections.abc import Sequence

from tieout.ledger.prose.series import HEDGE, Series
from tieout.ledger.wordlists import has_any

AGAINST = r"(?:compare[ds] (?:to|with)|comparison (?:to|with)|versus|vs\.?|against|from|than|over|relative to|since)"
ANY_AGAINST = re.compile(rf"\b{AGAINST}\b", re.IGNORECASE)
_EARLIER = r"(?:prior|previous|last|preceding)[- ](?:fiscal |financial )?"
YEAR_AGO = rf"\b(?:{_EARLIER}year\b|year[- ](?:ago|earlier|before))"
_QUARTER_AGO = (
    rf"\b(?:{_EARLIER}|linked[- ]|sequential |trailing )quarter\b(?! of (?:\x00|the|fiscal))"
    r"|\bquarter (?:ago|earlier|before)"
)
_AGO = re.compile(rf"(?P<year>{YEAR_AGO})|{_QUARTER_AGO}", re.IGNORECASE)
# What follows these is of the sentence's own period again.
_CAUSE = r"\b(?:due (?:\w+ )?to|driven|because|as a result|reflect|which|as follows)|\x00,? (?:to|by) "
# As in "(previous year: £4m)" and "from the prior quarter's margin of 3%".
_AGO_BEFORE = re.compile(
    rf"(?:{_AGO.pattern})(?:(?:(?!{_CAUSE})[^,;():]){{0,40}} of| ?[\w ]{{0,12}}:) (?:{HEDGE} )?$", re.IGNORECASE
)
_COMPARATIVE = re.compile(
    rf"\b(?:compare[ds] (?:to|with)|versus|vs\.?|against)\b(?:(?!{_CAUSE})[^,;]){{0,110}}$|\bfrom (?:{HEDGE} )?$",
    re.IGNORECASE,
)
_SAME_COMPARISON = re.compile(r",? ?\(?(?:or )?|(?: (?!to |and |in )[\w-]++){0,4} (?:(?:in|on|at|of) )?")
_DATES_IT = re.compile(r"\b(?:in|for|during|of|at) (?:(?:the|a|same|comparable|corresponding|period|quarter) )*$")
_ENDS_PHRASE = re.compile(r"[;(]|, (?!respectively|for |in |at )|\b(?:and|but|while|due)\b")


def comparatives(sentence: Sequence[Series]) -> list[bool]:
    """A comparison runs on to the end of its clause."""
    flags: list[bool] = []
    for series in sentence:
        opens = _COMPARATIVE.search(series.before[-130:]) and "rang" not in series.before[-16:]
        runs_on = (
            flags and flags[-1] and not series.before.startswith(")") and _SAME_COMPARISON.fullmatch(series.before)
        )
        flags.append(bool(opens or runs_on or series.is_bracketed_comparative))
    return flags


def quarters_back(series: Series, is_comparative: bool) -> int:
    """4 for a figure that is said to be of the year before, 1 for one of the quarter before, and otherwise 0."""
    if not has_any(f"{series.before[-90:]}{series.after[:70]}".lower(), ("year", "quarter")):
        return 0
    if ago := _AGO.search(series.after, 0, 70):
        between = series.after[: ago.start()]
        # In "rose to $5 linked quarter" and "a 2% prior-quarter rise" the words say what it is measured from.
        is_its_own = is_comparative or _DATES_IT.search(between) or (ago["year"] and between in (" ", " a "))
        if is_its_own and not ANY_AGAINST.search(between) and not _ENDS_PHRASE.search(between):
            return 4 if ago["year"] else 1
    if (ago := _AGO_BEFORE.search(series.before[-90:])) and (is_comparative or _names_the_figure(ago[0])):
        return 4 if ago["year"] else 1
    return 0


def _names_the_figure(words: str) -> bool:
    """Unlike "a rise over the prior year of $2", which is the size of a change, these name the earlier figure."""
    return bool(words.endswith(": ") or re.search(r"(?:year|quarter)(?:['’]s | (?!of )\w.* of )", words))
