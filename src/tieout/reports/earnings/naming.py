"""What a sentence calls its figures, and what it says of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from tieout.core.earnings import Move
from tieout.core.ledger import Fact, Profile, Sentence
from tieout.ledger.bases.clauses import is_from_a_loss
from tieout.ledger.bases.settled import end_of, start_of
from tieout.ledger.bases.words import says
from tieout.ledger.clues import find_pieces
from tieout.ledger.lines.labels import singular
from tieout.reports.earnings.measures import RATES, WORDS, is_a_loss, standard_name

_BREAKS, _JOINTS, _MEASURES = (frozenset(WORDS[kind].split()) for kind in ("breaks", "joints", "measures"))
_TOKEN = re.compile(r"[^\W\d][\w&+/-]*(?:\.\w\.)?|&|[,;:.•]")
_ASIDE = re.compile(r"\([^()]*\)|[’']s\b|\b(?:FY|Q\d) ?\d*\b")
_WHOSE = re.compile(r"(?i) (?:attributable|available|applicable) to (?:(?!(?:per|of|is|to|in)\b)[\w.’',&-]+ ?){1,5}")
_NAMED_AFTER = re.compile(r" (?:in|of|for) ([^,;($£€]*?)(?= (?:and|or) [^,;]{0,20}[$£€\d]|[,;($£€]|$)")
_UNIT_AFTER = re.compile(r" per \w+(?: (?:foot|ton|unit)\b)?|/\w+| \w+/\w+")
_GROWS = re.compile(r"(?i)\b(?:grow\w*|increas\w+(?! to\b)|up(?! to\b)|rise|higher)\b")
_SHRINKS = re.compile(r"(?i)\b(?:declin\w+|decreas\w+|down|fall|drop|lower)\b(?! (?:to|end)\b)")
_MOVE_AFTER = re.compile(r"(?i) (?:[\w/-]+ ){0,3}?(?:growth|increase|decline|decrease|higher|lower)\b")
_EFFECT_BEFORE = re.compile(
    r"(?i)\b(?:impact|benefit|headwind|tailwind|saving|split)|\b(?:exclud|includ)es\b|\bby\b[^,]*$"
)
_EFFECT_AFTER = re.compile(r"(?i) (?:\w+ )?(?:impact|benefit|headwind|tailwind|above|below)\b")
_SAID: dict[Move, re.Pattern[str]] = {
    "raised": re.compile(r"(?i)\brais(?:e[sd]|ing)\b|\bincreas(?:e[sd]|ing) (?:its|our)\b"),
    "cut": re.compile(r"(?i)\blower(?:s|ed|ing)\b|\breduc(?:es|ing|ed (?:its|our))\b|\bcut(?:s|ting)\b"),
    "narrowed": re.compile(r"(?i)\b(?:narrow|tighten)(?:s|ed|ing)\b"),
    "unchanged": re.compile(
        r"(?i)\b(?:(?:re-?)?affirm|reiterat|maintain|confirm)(?:e?s|ed|ing)\b|\bunchanged\b|\bcontinues? to (?:exp|ant)"
    ),
}


@dataclass(frozen=True, slots=True)
class Phrase:
    """A point or a range, with what its sentence says of it."""

    figure: tuple[Fact, ...]
    signs: tuple[int, ...]  # -1 for each fact that the words make a loss or a decline
    name: str
    is_growth: bool
    said: Move | None
    per: str  # the words of a unit that tieout does not know, such as " per gallon"


def phrases(sentence: Sentence, figures: Sequence[tuple[Fact, ...]], profile: Profile) -> Iterator[Phrase]:
    """Those that have a name, and are not merely the effect of one thing on another."""
    text, done, name, is_aside = sentence.text, 0, None, False
    is_announced = says(" ".join((*sentence.section[-1:], text)), "guidance")
    for figure in figures:
        first, end = figure[0], max(map(end_of, figure))
        per = match[0] if (match := _UNIT_AFTER.match(text, end)) else ""
        lead, tail, done = text[done : start_of(first)], text[end:], end + len(per)
        is_a_rate, is_a_range = first.unit == "percent", len(figure) > 1
        if _EFFECT_AFTER.match(tail) or (not is_a_rate and _EFFECT_BEFORE.search(lead.rpartition(", ")[2])):
            name, is_aside = None, True
            continue
        if "previously_reported" not in first.basis or not name or names_in(lead, profile):
            name = _name(figure, lead, tail, None if first.unit == "shares" else name, profile)
            name = name or (first.label if is_announced and is_a_range and first.end else None)
        if name and (is_a_range or not is_aside) and (is_a_rate or first.qualifier != "change"):
            direction = _direction(lead, tail, name) if is_a_rate else 0
            is_lost = direction < 0 or (is_a_loss(name) and not is_a_rate)
            crosses = is_from_a_loss(text[end_of(first) : start_of(figure[-1])])
            signs = (-1, 1) if crosses else (-1 if is_lost else 1,) * len(figure)
            yield Phrase(figure, signs, name, bool(direction), _said(text[: start_of(first)]), per)


def names_in(text: str, profile: Profile) -> list[str]:
    """In "we now expect full-year cost of sales to be" the one name is "cost of sales"."""
    return list(filter(_is_a_measure, _runs(text, profile)))


def _name(figure: Sequence[Fact], lead: str, tail: str, last: str | None, profile: Profile) -> str | None:
    """The words next to it, or with no words there the name before. Only a range may take one from further off."""
    runs, after = _runs(lead, profile), _NAMED_AFTER.match(tail)
    following = names_in(after[1], profile)[:1] if after and (runs or not last) else []
    is_usual_after = following and figure[0].unit != "percent" and standard_name(following[0], "money")
    if runs and _is_a_measure(runs[-1]) and not is_usual_after:
        return runs[-1]
    if following:
        return following[0]
    if not runs:
        return last
    return next(filter(_is_a_measure, reversed(runs)), None) if len(figure) > 1 else None


def _runs(text: str, profile: Profile) -> list[str]:
    """The stretches of words that may be names."""
    for piece in reversed(find_pieces(text)):
        text = f"{text[: piece.start]},{text[piece.end :]}"
    own = {word.lower() for name in (profile.company or "", *profile.aliases) for word in name.split()[:1]}
    runs: list[list[str]] = [[]]
    for token in _TOKEN.findall(_WHOSE.sub(" ", _ASIDE.sub("", text))):
        if token.lower() in _BREAKS or token.lower() in own or token in ",;:.•":
            runs.append([])
        else:
            runs[-1].append(token)
    return [" ".join(words) for run in runs if (words := _trimmed(_trimmed(run)[::-1])[::-1])]


def _is_a_measure(name: str) -> bool:
    return any(singular(word) in _MEASURES for word in name.lower().split())


def _trimmed(words: list[str]) -> list[str]:
    return list(dropwhile(lambda word: word.lower() in _JOINTS, words))


def _direction(lead: str, tail: str, name: str) -> int:
    """1 for a rate of growth, -1 for one of decline, and 0 for any other rate."""
    after = _MOVE_AFTER.match(tail)
    words = f"{lead[-50:]} {after[0] if after else ''}"
    if standard_name(name, "percent") in RATES:
        return 0
    return -1 if _SHRINKS.search(words) else 1 if _GROWS.search(words) else 0


def _said(before: str) -> Move | None:
    """The move that the nearest such verb names."""
    verbs = [(match.start(), move) for move, verb in _SAID.items() for match in verb.finditer(before)]
    return max(verbs)[1] if verbs else None
