"""A text as statements, and each statement as clauses that hold one figure apiece."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from tieout.language.periods import find_whens
from tieout.ledger.sentences import split_sentences
from tieout.verify.figures import PRINTED_SCALES, Figure, find_figures
from tieout.verify.markup import plain
from tieout.verify.wording import MOVE, any_of, direction_of, pattern

LONGEST_STATEMENT = 1200
_LINE = re.compile(r"[^\n]+(?:\n\s*+(?=[=≈])[^\n]+|(?<=[\w,])\n(?=[a-z])[^\n]+)*+")
_DATELINE = re.compile(
    r"\W*(?:(?:date|dated|prepared|written|(?:last )?updated)\b.{0,80}"
    r"|(?:[A-Z][a-z]+ (?:[4-9]|1\d|2[0-3]),|(?:[4-9]|1\d|2[0-3]) [A-Z][a-z]+) 20\d\d)",  # no quarter ends then
    re.I,
)
_OPERATOR = re.compile(r"[=≈]|\d(?:[MB]| ?[mb]illion)?\)? ?(?:[+*/×÷] ?|(?<= )− )\(?[$\d]")
_CAUSE = pattern("cause")
# A reason, in "fell 5% in 2024 on a slow spring".
_ON = re.compile(r"(?: (?:in|for) (?:fiscal )?\w*\d)?(?P<on> on )(?![^,;]*\b(?:basis|average|\d+)\b)(?=[a-z]+ \w)")
_STRONG = re.compile(rf"[;:=≈(—–]| - |,(?! \w+,? (?:and|&) [A-Za-z])|{any_of('cause')}", re.I)
_NEXT_NAME = re.compile(r"\b(?:than|as|versus|against|ahead of|behind|followed by|(?<=[^a-z] )and)\b(?= +[A-Za-z])")
_COMPARATIVE = re.compile(r"higher|lower|more|fewer|stronger|weaker|softer", re.I)
_WEAK, _REMARK = pattern("joints"), pattern("remark")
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

    @property
    def is_share(self) -> bool:
        return self.figure.unit == "percent" and self.tail.startswith(" of ")


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, a list item, a heading or a table's row."""

    text: str
    start: int
    clauses: tuple[Clause, ...]
    cause: int | None = None  # where, in its own text, it begins to give a reason
    is_working: bool = False
    is_heading: bool = False
    is_row: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_title(self) -> bool:
        """A heading that holds for all that follows, until the next."""
        is_bare = self.is_heading and not (self.clauses or self.is_row or self.text.endswith(":"))
        return self.text.startswith("#") or is_bare


def statements_of(text: str, currency: str | None = None, scales: Sequence[int] = ()) -> list[Statement]:
    """`scales` are the powers of ten that a figure with no scale of its own may be in."""
    text = plain(text)
    if re.search(r"\bin (?:\S+ )?(?:thousands|millions|billions)\b|[=≈]", text, re.I):
        scales = PRINTED_SCALES
    found: list[Statement] = []
    for is_table, lines in groupby(_LINE.finditer(text), key=lambda line: "|" in line[0] or not line[0].strip("-= ")):
        if is_table:
            found += _table(list(lines), currency, scales)
        else:
            found += (statement for line in lines for statement in _sentences(line, currency, scales))
    return [each for each in found if each.clauses or not _DATELINE.fullmatch(each.text)]


def _sentences(line: re.Match[str], currency: str | None, scales: Sequence[int]) -> Iterator[Statement]:
    for offset, sentence in split_sentences(line[0].replace("\n", " ")):
        for cut in range(0, len(sentence), LONGEST_STATEMENT):
            piece = sentence[cut : cut + LONGEST_STATEMENT]
            start = line.start() + offset + cut + len(piece) - len(piece.lstrip())
            yield _statement(piece.strip(), start, currency, scales)


def _statement(text: str, start: int, currency: str | None, scales: Sequence[int]) -> Statement:
    is_listed = bool(re.search(r": *\(?\$?[\d,.]+\)?$", text))
    figures = [figure.in_scales(*(PRINTED_SCALES if is_listed else scales)) for figure in find_figures(text, currency)]
    # A bare number among others is copied from a table as often as not.
    figures = [
        f.in_scales(*PRINTED_SCALES) if f.unit is None and f.digits > 3 and len(figures) > 1 else f for f in figures
    ]
    undated = _without_periods(text)
    cuts = [0, *(_cut(undated, a, b.hedge_start) for a, b in pairwise(figures))]
    last = _STRONG.search(undated, figures[-1].end) if figures else None
    clauses: list[Clause] = []
    for figure, (first, stop) in zip(figures, pairwise([*cuts, last.start() if last else len(text)]), strict=False):
        head, tail = text[first : max(first, figure.hedge_start)], _REMARK.split(text[figure.end : stop])[0]
        clause = Clause(_moved(figure, start), head, tail, start + first, start + stop)
        clauses.append(_with_role(clause, undated[first : figure.hedge_start], clauses[-1] if clauses else None))
    if clauses and clauses[-1].is_change and _COMPARISON.match(clauses[-1].tail.lstrip()):
        clauses[-1] = replace(clauses[-1], tail=re.split(r" (?:and|but|while) ", clauses[-1].tail)[0])
    said, implied = _CAUSE.search(text), _ON.match(text, figures[-1].end) if _has_moved(clauses) else None
    cause = said.start() if said else implied.start("on") if implied else None
    is_heading = text.startswith("#") or text.endswith(":") or (len(text.split()) < 7 and text[-1:].isalnum())
    return Statement(text, start, tuple(clauses), cause, bool(_OPERATOR.search(text)), is_heading)


def _has_moved(clauses: Sequence[Clause]) -> bool:
    return bool(clauses) and (clauses[-1].is_change or clauses[-1].direction != 0)


def _table(lines: Sequence[re.Match[str]], currency: str | None, scales: Sequence[int]) -> Iterator[Statement]:
    """A row with no figure, at the top or after a blank line, is a header. A lone line with bars in it is prose."""
    header: list[str] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if not re.search(r"\w", line[0]):
            continue
        if len(lines) == 1 and not line[0].startswith("|"):
            yield from _sentences(line, currency, scales)
            continue
        is_first = not (before and before[0].strip() and line.start() == before.end() + 1)
        row = _row(line, [] if is_first else header, currency)
        if is_first:
            header = [] if row.clauses else _titles(line)
        yield row


def _cells(line: re.Match[str]) -> list[re.Match[str]]:
    cells = list(re.finditer(r"[^|]+", line[0].rstrip()))
    return cells[1:] if cells and not cells[0][0].strip() and cells[0].start() == 0 else cells


def _titles(line: re.Match[str]) -> list[str]:
    """A PDF's narrow columns may run together, and leave blank ones after them."""
    titles = [cell[0] for cell in _cells(line)]
    words = " ".join(titles[1:]).split()
    return [titles[0], *words] if not titles[-1].strip() and len(words) == len(titles) - 1 else titles


def _row(line: re.Match[str], header: Sequence[str], currency: str | None) -> Statement:
    """Each figure goes by its row's label and its column's header."""
    label, *cells = _cells(line)
    titles = [""] * (len(cells) - len(header)) + list(header[len(header) > len(cells) :])
    clauses = []
    for column, cell in enumerate(cells):
        start = line.start() + cell.start()
        is_run_together = any(not after[0].strip() for after in cells[column + 1 : column + 2])
        figures = find_figures(cell[0], currency)
        for number, figure in enumerate(figures):
            title = titles[column + (number > 0 and is_run_together)]
            # As in "$5.2 million (+4%)".
            is_change = bool(MOVE.search(title) or re.search(r"[Δ∆]|\bvs\b", title)) or (
                number > 0 and figure.unit == "percent" != figures[0].unit
            )
            placed = _moved(figure.in_scales(*PRINTED_SCALES), start)
            sign = (-1 if figure.value < 0 else direction_of(cell[0]) or 1) * is_change
            clauses.append(Clause(placed, label[0], title, start, start + len(cell[0]), is_change, sign))
    return Statement(line[0], line.start(), tuple(clauses), is_heading=True, is_row=True)


def _moved(figure: Figure, offset: int) -> Figure:
    return replace(
        figure, start=figure.start + offset, end=figure.end + offset, hedge_start=figure.hedge_start + offset
    )


def _without_periods(text: str) -> str:
    for start, end, _ in find_whens(text):
        text = f"{text[:start]}{'_' * (end - start)}{text[end:]}"
    return text


def _cut(text: str, first: Figure, end: int) -> int:
    """Where the words between two figures pass from the first to the second."""
    start = first.end
    if text.startswith(") and ", start):
        return start + 1
    strong = _STRONG.search(text, start, end)
    if strong and strong[0] == "(" and strong.end() == end and (names := list(_NEXT_NAME.finditer(text, start, end))):
        return names[-1].start()  # as in "twice as much as Europe ($4 million)"
    if strong:
        joined = re.compile(r"(?: (?:in|for|at) (?:the )?_+)? (?=and |but |while )").match(text, start, end)
        return joined.end() if joined else strong.start()
    joints = list(_weak_joints(text, start, end))
    closing = (joint for joint in joints if text[joint.end() : end].strip().lower() in ("", "a", "an", "the"))
    parting = (joint for joint in joints if joint[0].lower() in ("and", "but", "while", "whereas"))
    is_parallel = text.endswith(" to ", 0, first.hedge_start) and text.endswith(" to ", 0, end)
    chosen = next(parting if is_parallel else closing, None) or next(parting, None) or next(iter(joints), None)
    return chosen.start() if chosen else start


def _weak_joints(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return (joint for joint in _WEAK.finditer(text, start, end) if text[joint.start() - 1] != "-")


def _with_role(clause: Clause, head: str, before: Clause | None) -> Clause:
    """Whether the figure is a change, as in "rose 5%", or a level, as in "rose to 5%"."""
    figure, moves = clause.figure, list(MOVE.finditer(head))
    since = head[moves[-1].end() :] if moves else head
    is_rate = figure.unit == "percent" and bool(moves and _MOVE_NOUN.search(head[: moves[-1].end()]))
    # "Lifted margin 2%" gives a change, and "the higher margin, 20%" a level.
    most_between = 0 if moves and _COMPARATIVE.fullmatch(moves[-1][0]) else 2
    is_direct = len(re.findall(r"[^\W_]+", since)) <= most_between and not _LEVEL.search(since)
    if figure.direction:
        return replace(clause, is_change=True, direction=figure.direction)
    if head.endswith("+") and not re.search(r"[\w%)] ?\+$", head):
        return replace(clause, is_change=True, direction=1)
    if gap := next((sign for sign, words in _GAPS.items() if words.match(clause.tail.lstrip())), None):
        return replace(clause, is_change=True, direction=gap)
    if after := _MOVE_AFTER.match(clause.tail):
        return replace(clause, is_change=True, direction=direction_of(after[0]))
    if moves and (is_direct or since.split()[-1:] == ["by"] or (is_rate and not re.search(r"(to|from) $", since))):
        return replace(clause, is_change=True, direction=-1 if figure.value < 0 else direction_of(moves[-1][0]))
    if before and before.is_change and not clause.is_share and re.fullmatch(r"[ ,(]*(?:or|and)?(?: by)? *", head):
        return replace(clause, is_change=True, direction=before.direction)
    led_here = bool(moves) and bool(re.fullmatch(r"(?: \w+ly| in _+)?,? (?:to|from) ", since))
    direction = direction_of(moves[-1][0]) if led_here else 0
    is_bracketed = before and re.fullmatch(r" ?\( ?_+:? ", head)  # "$5 million (2023: $4 million)"
    is_base = is_bracketed or _COMPARISON.search(" ".join(_CAUSE.split(head)[-1].split()[-5:]))
    return replace(clause, direction=direction, is_base=bool(is_base))
