"""A text as its sentences, headings and rows, each with the figures that it states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tieout.ledger.sentences import split_sentences
from tieout.verify.figures import PRINTED_SCALES, Figure, find_figures
from tieout.verify.markup import plain
from tieout.verify.wording import MOVE, pattern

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
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, a list item, a heading or a table's row."""

    text: str
    start: int
    figures: tuple[Figure, ...]  # with their offsets in the whole text
    cause: int | None = None  # where, in its own text, it begins to give a reason
    is_working: bool = False
    is_heading: bool = False
    opens_paragraph: bool = False
    cells: tuple[str, ...] | None = None  # in a table's row, each figure's "Row label, Column header"
    corner: str = ""  # of its table

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_row(self) -> bool:
        return self.cells is not None

    @property
    def is_title(self) -> bool:
        """A heading that holds for all that follows, until the next."""
        is_bare = self.is_heading and not (self.figures or self.is_row or self.text.endswith(":"))
        return self.text.startswith("#") or is_bare

    def before(self, figure: Figure) -> str:
        """The words back to the figure before it, without its hedge."""
        start = max((each.end for each in self.figures if each.end <= figure.start), default=self.start)
        return self.text[start - self.start : max(start, figure.hedge_start) - self.start]

    def after(self, figure: Figure) -> str:
        """The words on to the next figure."""
        end = min((each.hedge_start for each in self.figures if each.start >= figure.end), default=self.end)
        return self.text[figure.end - self.start : end - self.start]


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
    kept = [each for each in found if each.figures or not _DATELINE.fullmatch(each.text)]
    return [
        replace(each, opens_paragraph=not before or bool(_BLANK_LINE.search(text, before.end, each.start)))
        for before, each in zip([None, *kept], kept, strict=False)
    ]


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
    said, implied = _CAUSE.search(text), _ON.match(text, figures[-1].end) if figures and MOVE.search(text) else None
    cause = said.start() if said else implied.start("on") if implied else None
    is_heading = text.startswith("#") or text.endswith(":") or (len(text.split()) < 7 and text[-1:].isalnum())
    placed = tuple(_moved(figure, start) for figure in figures)
    return Statement(text, start, placed, cause, bool(_OPERATOR.search(text)), is_heading)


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
            header = [] if row.figures else _titles(line)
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
    has_corner = len(header) > len(cells)
    titles = [""] * (len(cells) - len(header)) + list(header[has_corner:])
    figures, names = [], []
    for column, cell in enumerate(cells):
        is_run_together = any(not after[0].strip() for after in cells[column + 1 : column + 2])
        for number, figure in enumerate(find_figures(cell[0], currency)):
            title = titles[column + (number > 0 and is_run_together)]
            figures.append(_moved(figure.in_scales(*PRINTED_SCALES), line.start() + cell.start()))
            names.append(", ".join(filter(None, (label[0].strip(), title.strip()))))
    corner = header[0].strip() if has_corner else ""
    return Statement(line[0], line.start(), tuple(figures), is_heading=True, cells=tuple(names), corner=corner)


def _moved(figure: Figure, offset: int) -> Figure:
    return replace(
        figure, start=figure.start + offset, end=figure.end + offset, hedge_start=figure.hedge_start + offset
    )
