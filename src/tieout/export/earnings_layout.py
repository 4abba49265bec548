"""An earnings sheet as sections of rows of text, which the terminal, the page and the tool all show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.core.answer import Citation
from tieout.core.earnings import EarningsRow, EarningsSheet, Guidance, Reconciliation
from tieout.core.metric_table import TableCell
from tieout.core.quantity import Quantity
from tieout.program.figures import SCALE_WORDS, Style, spell


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True)
class Line:
    cells: tuple[Text, ...]
    look: str = ""  # "step" or "total" in a bridge, and "warning" for a break or a withdrawal

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(citation for cell in self.cells for citation in cell.citations))


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    headers: tuple[str, ...]
    figures: tuple[int, ...]  # the columns that hold them
    lines: tuple[Line, ...]


def title_of(sheet: EarningsSheet) -> str:
    return f"{sheet.company}: {sheet.period}"


def subtitle_of(sheet: EarningsSheet) -> str:
    return f"{sheet.start} to {sheet.end}, from {sheet.document}"


def sections(sheet: EarningsSheet) -> list[Section]:
    """Those that have any rows."""
    compared = ("", sheet.period, "Year before", "Change")
    bridges = tuple(line for each in sheet.reconciliations for line in _bridge(each))
    found = [
        Section("Headlines", compared, (1, 2, 3), tuple(map(_compared, sheet.headlines))),
        _guidance("Against earlier guidance", sheet.against_guidance),
        _guidance("Guidance", sheet.guidance),
        Section("Segments", compared, (1, 2, 3), tuple(map(_compared, sheet.segments))),
        Section("Key measures", compared, (1, 2, 3), tuple(map(_compared, sheet.kpis))),
        Section("Reconciliations", ("", sheet.period, "Check"), (1,), bridges),
    ]
    return [section for section in found if section.lines]


def citations_in(sheet: EarningsSheet) -> list[Citation]:
    """In the order of the page."""
    return [citation for section in sections(sheet) for line in section.lines for citation in line.citations]


def name_of(row: EarningsRow) -> str:
    owners = [owner.name for owner in row.owner if owner.name.lower() not in row.metric.lower()]
    return f"{row.metric}: {' > '.join(owners)}" if owners else row.metric


def places(citations: Sequence[Citation], document: str) -> str:
    """Such as "p. 2, 5". Another document than the sheet's own is named."""
    pages: dict[str, set[int]] = {}
    for citation in citations:
        pages.setdefault(citation.document, set()).update(filter(None, [citation.page]))
    parts = ((name * (name != document or not own), ", ".join(map(str, sorted(own)))) for name, own in pages.items())
    return "; ".join(f"{name} {f'p. {listed}' if listed else ''}".strip() for name, listed in parts)


def verdict_of(bridge: Reconciliation) -> str:
    if bridge.status != "break":
        return "Foots" if bridge.status == "holds" else "Foots, but for rounding"
    scale = next((scale for scale, word in SCALE_WORDS.items() if word and word in bridge.end.figure.text), 0)
    return f"Does not foot: out by {spell(Quantity(abs(bridge.gap), bridge.end.figure.unit), Style(scale))}"


def _cited(cell: TableCell | None) -> Text:
    return Text(cell.text, cell.citations) if cell else Text("")


def _compared(row: EarningsRow) -> Line:
    return Line((Text(name_of(row)), _cited(row.current), _cited(row.year_before), Text(row.change.text)))


def _guidance(title: str, entries: Sequence[Guidance]) -> Section:
    """With the results only where there are any."""
    width = 7 if any(entry.actual for entry in entries) else 5
    headers = ("", "Period", "Guidance", "Before", "Move", "Actual", "Came in")
    lines = (
        Line(
            (
                Text(entry.metric),
                Text(entry.period or "not stated"),
                Text(entry.text or "none", entry.citations),
                Text(entry.previous.text, entry.previous.citations) if entry.previous else Text(""),
                Text(entry.move),
                _cited(entry.actual),
                Text(entry.outcome or ""),
            )[:width],
            "warning" if entry.move == "withdrawn" else "",
        )
        for entry in entries
    )
    return Section(title, headers[:width], (2, 3, 5), tuple(lines))


def _bridge(bridge: Reconciliation) -> Iterator[Line]:
    yield Line((Text(bridge.start.label), _cited(bridge.start.figure), Text("")))
    yield from (Line((Text(step.label), _cited(step.figure), Text("")), "step") for step in bridge.steps)
    end = Text(bridge.end.label), _cited(bridge.end.figure), Text(verdict_of(bridge))
    yield Line(end, "warning" if bridge.status == "break" else "total")
