"""Find a quotation in the characters of a page, whose spacing, ligatures and footnote marks differ from it."""

import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher

LEAST_SHARE = 0.6  # of a quotation's characters that must be found
LEAST_RUN = 4  # a shorter run that matches far from the rest is chance
NEAR = 12


@dataclass(frozen=True, slots=True)
class Target:
    """What to highlight: a table's cell, or a sentence and perhaps one figure in it."""

    anchor: str
    page: int | None
    box: tuple[float, float, float, float] | None
    sentence: str | None = None
    offset: int = 0  # of the sentence in its paragraph
    figure: range = range(0)  # its offsets in the sentence


@dataclass(frozen=True, slots=True)
class Found:
    """Offsets in the text that was searched."""

    sentence: range
    figure: range


def find(target: Target, text: str, expected: int = 0) -> Found | None:
    """Where the target's sentence is in the text. Of two copies, the one nearer to the expected offset wins."""
    wanted, wanted_at = _ink(target.sentence or "")
    printed, printed_at = _ink(text)
    pairs = _exact(wanted, printed, printed_at, expected) or _loose(wanted, printed)
    if not pairs or len(pairs) < LEAST_SHARE * len(wanted):
        return None
    figure = [printed_at[there] for here, there in pairs if wanted_at[here] in target.figure]
    return Found(
        range(printed_at[pairs[0][1]], printed_at[pairs[-1][1]] + 1),
        range(figure[0], figure[-1] + 1) if figure else range(0),
    )


def _ink(text: str) -> tuple[str, list[int]]:
    """The characters that print, and the offset of each. Hyphens go too, as a line's end adds or hides them."""
    kept = [
        (plain, offset)
        for offset, letter in enumerate(text)
        for plain in unicodedata.normalize("NFKD", letter)
        if plain.isprintable() and plain not in " -|"
    ]
    return "".join(plain for plain, _ in kept), [offset for _, offset in kept]


def _exact(wanted: str, printed: str, printed_at: list[int], expected: int) -> list[tuple[int, int]]:
    starts, start = [], printed.find(wanted) if wanted else -1
    while start >= 0:
        starts.append(start)
        start = printed.find(wanted, start + 1)
    if not starts:
        return []
    best = min(starts, key=lambda start: abs(printed_at[start] - expected))
    return [(here, best + here) for here in range(len(wanted))]


def _loose(wanted: str, printed: str) -> list[tuple[int, int]]:
    # Keep to the neighbourhood of the longest run, or stray words elsewhere would stretch the highlight.
    longest = SequenceMatcher(None, wanted, printed, autojunk=False).find_longest_match()
    slack = NEAR + len(wanted) // 4
    start = max(0, longest.b - longest.a - slack)
    window = printed[start : longest.b - longest.a + len(wanted) + slack]
    runs = [run for run in SequenceMatcher(None, wanted, window, autojunk=False).get_matching_blocks() if run.size]
    while len(runs) > 1 and runs[0].size < LEAST_RUN and runs[1].b - runs[0].b > NEAR:
        runs.pop(0)
    while len(runs) > 1 and runs[-1].size < LEAST_RUN and runs[-1].b - runs[-2].b - runs[-2].size > NEAR:
        runs.pop()
    return [(run.a + step, start + run.b + step) for run in runs for step in range(run.size)]
