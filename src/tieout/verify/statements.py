"""A text as statements, and each statement as clauses that hold one figure apiece."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tieout.ledger.sentences import split_sentences
from tieout.plan.periods import find_whens
from tieout.verify.figures import PRINTED_SCALES, Figure, find_figures
from tieout.verify.wording import MOVE, any_of, direction_of, pattern

LONGEST_STATEMENT = 1200
_LINE = re.compile(r"[^\n]+(?:\n\s*+(?=[=≈])[^\n]+|(?<=[\w,])\n(?=[a-z])[^\n]+)*+")
_MARKUP = re.compile(
    r"https?://[^\s<>\"')\]]+|\*\*|__|`|\[\^?\d+\]|\\(?:text|times|approx)?|^[ \t]*+(?:[-*•>]|\d{1,2}[.)])(?= )"
    r"|\b(?:pages?|pp?\.) ?\d+(?:[-–]\d+)?",
    re.M,
)
_OPERATOR = re.compile(r"[=≈]|\d\)? ?[+*/×÷] ?\(?[$\d]")
_CAUSE = pattern("cause")
_STRONG = re.compile(rf"[;:=≈(—–]| - |,(?! \w+,? (?:and|&) [A-Za-z])|{any_of('cause')}", re.I)
_WEAK = pattern("joints")
_GAPS = {1: pattern("exceeding"), -1: pattern("lagging")}
_LEVEL = re.compile(r"\b(?:to|from|at|than|reach\w*|was|were|is)\b", re.I)
_MOVE_AFTER = re.compile(
    rf"\)? ?(?:year[- ]over[- ]year |yoy |\w+ (?=growth|increase|decline))?{any_of('rise', 'fall')}", re.I
)
_MOVE_NOUN = re.compile(r"(?:growth|increase|decrease|decline|change|drop|rise|cagr|compound)(?: rate)?$", re.I)
_COMPARISON = re.compile(rf"{any_of('comparison')}(?! operat| continuing)", re.I)


@dataclass(frozen=True, slots=True)
class Clause:
    """A figure with the words before and after it that say what it is."""

    figure: Figure
    head: str
    tail: str
    start: int
    end: int
    is_change: bool = False
    direction: int = 0  # of the change, or of the move that led to this level
    is_base: bool = False  # it is what another figure is compared with

    @property
    def words(self) -> str:
        return f"{self.head} ; {self.tail}"


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, a list item, a heading or a table's row."""

    text: str
    start: int
    clauses: tuple[Clause, ...]
    cause: int | None = None  # where, in its own text, it begins to give a reason
    is_working: bool = False
    is_heading: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def statements_of(text: str, currency: str | None = None, scales: Sequence[int] = ()) -> list[Statement]:
    """`scales` are the powers of ten that a figure with no scale of its own may be in."""
    plain = _MARKUP.sub(lambda match: " " * len(match[0]), text.replace("\r", " ").replace("\xa0", " "))
    if re.search(r"\bin (?:\S+ )?(?:thousands|millions|billions)\b|[=≈]", plain, re.I):
        scales = PRINTED_SCALES
    found: list[Statement] = []
    header: list[str] = []
    for line in _LINE.finditer(plain):
        if line[0].count("|") > 1:
            found += [_row(line, header, currency)] if header else []
            header = header or line[0].strip().strip("|").split("|")
            continue
        header = []
        for offset, sentence in split_sentences(line[0].replace("\n", " ")):
            for cut in range(0, len(sentence), LONGEST_STATEMENT):
                piece = sentence[cut : cut + LONGEST_STATEMENT]
                start = line.start() + offset + cut + len(piece) - len(piece.lstrip())
                found.append(_statement(piece.strip(), start, currency, scales))
    return found


def _statement(text: str, start: int, currency: str | None, scales: Sequence[int]) -> Statement:
    is_listed = bool(re.search(r": *\(?\$?[\d,.]+\)?$", text))
    figures = [figure.in_scales(*(PRINTED_SCALES if is_listed else scales)) for figure in find_figures(text, currency)]
    # A bare number among others is copied from a table as often as not.
    figures = [
        f.in_scales(*PRINTED_SCALES) if f.unit is None and f.digits > 3 and len(figures) > 1 else f for f in figures
    ]
    undated = _without_periods(text)
    cuts = [0, *(_cut(undated, a.end, b.hedge_start) for a, b in pairwise(figures))]
    last = _STRONG.search(undated, figures[-1].end) if figures else None
    clauses: list[Clause] = []
    for figure, (first, stop) in zip(figures, pairwise([*cuts, last.start() if last else len(text)]), strict=False):
        head, tail = text[first : max(first, figure.hedge_start)], text[figure.end : stop]
        clause = Clause(_moved(figure, start), head, tail, start + first, start + stop)
        clauses.append(_with_role(clause, undated[first : figure.hedge_start], clauses[-1] if clauses else None))
    if clauses and clauses[-1].is_change and _COMPARISON.match(clauses[-1].tail.lstrip()):
        clauses[-1] = replace(clauses[-1], tail=re.split(r" (?:and|but|while) ", clauses[-1].tail)[0])
    cause = _CAUSE.search(text)
    is_heading = text.startswith("#") or text.endswith(":") or (len(text.split()) < 7 and text[-1:].isalnum())
    return Statement(
        text, start, tuple(clauses), cause.start() if cause else None, bool(_OPERATOR.search(text)), is_heading
    )


def _row(line: re.Match[str], header: Sequence[str], currency: str | None) -> Statement:
    """Each cell of a Markdown table goes by its row's label and its column's header."""
    cells = list(re.finditer(r"[^|]+", line[0].rstrip()))
    cells = cells[1:] if cells and not cells[0][0].strip() else cells
    clauses = []
    for cell, title in zip(cells[1:], header[1:], strict=False):
        start, is_change = line.start() + cell.start(), bool(MOVE.search(title))
        for figure in find_figures(cell[0], currency)[:1]:
            placed = _moved(figure.in_scales(*PRINTED_SCALES), start)
            sign = (-1 if figure.value < 0 else 1) * is_change
            clauses.append(Clause(placed, cells[0][0], title, start, start + len(cell[0]), is_change, sign))
    return Statement(line[0], line.start(), tuple(clauses), is_heading=True)


def _moved(figure: Figure, offset: int) -> Figure:
    return replace(
        figure, start=figure.start + offset, end=figure.end + offset, hedge_start=figure.hedge_start + offset
    )


def _without_periods(text: str) -> str:
    for start, end, _ in find_whens(text):
        text = f"{text[:start]}{'_' * (end - start)}{text[end:]}"
    return text


def _cut(text: str, start: int, end: int) -> int:
    """Where the words between two figures pass from the first to the second."""
    if strong := _STRONG.search(text, start, end):
        joined = re.compile(r"(?: (?:in|for|at) (?:the )?_+)? (?=and |but |while )").match(text, start, end)
        return joined.end() if joined else strong.start()
    joints = list(_weak_joints(text, start, end))
    closing = (joint for joint in joints if text[joint.end() : end].strip().lower() in ("", "a", "an", "the"))
    parting = (joint for joint in joints if joint[0].lower() in ("and", "but", "while", "whereas"))
    chosen = next(closing, None) or next(parting, None) or next(iter(joints), None)
    return chosen.start() if chosen else start


def _weak_joints(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return (joint for joint in _WEAK.finditer(text, start, end) if text[joint.start() - 1] != "-")


def _with_role(clause: Clause, head: str, before: Clause | None) -> Clause:
    """Whether the figure is a change, as in "rose 5%", or a level, as in "rose to 5%"."""
    figure, moves = clause.figure, list(MOVE.finditer(head))
    since = head[moves[-1].end() :] if moves else head
    is_rate = figure.unit == "percent" and bool(moves and _MOVE_NOUN.search(head[: moves[-1].end()]))
    is_direct = len(re.findall(r"[^\W_]+", since)) < 3 and not _LEVEL.search(since)
    if gap := next((sign for sign, words in _GAPS.items() if words.match(clause.tail.lstrip())), None):
        return replace(clause, is_change=True, direction=gap)
    if after := _MOVE_AFTER.match(clause.tail):
        return replace(clause, is_change=True, direction=direction_of(after[0]))
    if moves and (is_direct or since.split()[-1:] == ["by"] or (is_rate and not re.search(r"(to|from) $", since))):
        return replace(clause, is_change=True, direction=-1 if figure.value < 0 else direction_of(moves[-1][0]))
    if before and before.is_change and re.fullmatch(r"[ ,(]*(?:or|and)?(?: by)? *", head):
        return replace(clause, is_change=True, direction=before.direction)
    led_here = bool(moves) and bool(re.fullmatch(r"(?: \w+ly| in _+)? (?:to|from) ", since))
    direction = direction_of(moves[-1][0]) if led_here else 0
    return replace(clause, direction=direction, is_base=bool(_COMPARISON.search(" ".join(head.split()[-5:]))))
