"""The facts of one table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tieout.core.document import Block, Tag
from tieout.core.ledger import Fact, Profile, Table, node_id
from tieout.core.period import Period
from tieout.ledger.tables.dating import Dating
from tieout.ledger.tables.declarations import Declared, declared_by
from tieout.ledger.tables.lines import Figure
from tieout.ledger.tables.nesting import OpenBlocks, nest
from tieout.ledger.tables.notes import Notes
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.qualifiers import qualifier_of, qualifiers_of
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.statements import statement_named
from tieout.ledger.tables.timeline import Timeline
from tieout.ledger.tables.units import Measure, Units
from tieout.ledger.tables.wording import is_only_unit, without_period_and_unit, without_unit

_SAYS_NOTHING = re.compile(
    r"consolidated|group|notes?|name|description|items?|type|date|category|.* and subsidiar(?:ies|y companies)", re.I
)


@dataclass(slots=True)
class FactReader:
    """Reads the tables of one document."""

    blocks: Sequence[Block]
    profile: Profile
    name: str
    digest: str
    timeline: Timeline
    unscaled: set[str] = field(default_factory=set)  # the ids of amounts whose scale nothing has declared
    notices: list[str] = field(default_factory=list)
    _open: OpenBlocks = field(default_factory=list)  # at the end of the last panel

    def facts(self, table: Table, panels: Sequence[Panel], setting: Setting, standing: Declared) -> list[Fact]:
        notes = Notes(self.blocks, table.block, setting)
        facts: list[Fact] = []
        dating, declared = None, setting.declared
        for panel in panels:
            self._open = self._open if panel.resumes else []
            nest(panel.lines, self._open)
            declared = _declared_for(panel).over(declared)
            dating = Dating(panel, setting, self.timeline, dating)
            units = Units(panel, setting, declared, standing, self.profile.currency)
            facts += self._panel_facts(table, panel, _outer_path(panel, table, len(panels) > 1), dating, units, notes)
            if dating.notice and not self.profile.form and dating.notice not in self.notices:
                self.notices.append(dating.notice)
        return facts

    def _panel_facts(
        self, table: Table, panel: Panel, outer: tuple[str, ...], dating: Dating, units: Units, notes: Notes
    ) -> Iterator[Fact]:
        qualifiers = qualifiers_of(panel, dating.columns)
        headers = [column.text for column in panel.columns]
        corner = " ".join(line.label for line in panel.corner)
        header_marks = [[mark for header in column.headers for mark in header.marks] for column in panel.columns]
        corner_marks = [mark for line in panel.corner for mark in line.marks]
        has_references = panel.has_references
        for row, line in enumerate(panel.lines):
            path = (*outer, *(without_unit(name) for name in line.path if without_period_and_unit(name)))
            for figure in line.figures:
                cell, column = figure.entry.cell, figure.column
                measure, period = units.measure(line, figure), dating.period(row, column)
                if column == 0 and has_references:
                    measure, period = Measure(None, 0), None
                if tag := _tag_of(figure, period):
                    measure, period = _tagged_measure(tag, figure, measure), tag.period
                fact_id = node_id(
                    "f", self.digest, cell.place, 1 if figure.bound == "high" and figure.shares_its_cell else None
                )
                if not measure.is_known:
                    self.unscaled.add(fact_id)
                marks = (*figure.entry.marks, *line.marks, *header_marks[column], *corner_marks)
                yield Fact(
                    id=fact_id,
                    company=self.profile.company,
                    document=self.name,
                    page=cell.place.page or table.page,
                    section=table.section,
                    origin="table",
                    label=line.label.rstrip(":") or table.title or qualifiers[column],
                    path=path,
                    column=headers[column],
                    notes=notes.of((corner, headers[column], *line.path, line.label), marks) + line.remarks,
                    text=figure.entry.text,
                    value=figure.number.digits.scaleb(measure.scale),
                    unit=measure.unit,
                    start=period.start if period else None,
                    end=period.end if period else None,
                    scale=measure.scale,
                    qualifier=qualifier_of(qualifiers[column], measure.unit, figure.bound),
                    source=table.id,
                    position=(line.row, column),
                    box=cell.place.box,
                    concept=tag.concept if tag else None,
                    axes=tag.members if tag else (),
                    form=figure.bound or ("due" if dating.falls_due(row, column) else "level"),
                )


def _declared_for(panel: Panel) -> Declared:
    """What the corner and the headers declare for the whole panel.

    An aside over one column may have lost its span, so it serves for the money in the others, but not for shares.
    """
    asides = [row[0].text for row in panel.header if len(row) == 1]
    asides += [text for text in panel.captions if is_only_unit(text) and len(text) > 9]
    is_plain = all(not without_period_and_unit(column.text) for column in panel.columns)
    general = [
        text for text in panel.captions if re.search("(?i)except|shares in", text) or (is_plain and text in asides)
    ]
    declared = declared_by((*(line.label for line in panel.corner), *panel.banners, *general))
    return declared.over(declared_by(asides)._replace(shares=None, counts=None))


def _outer_path(panel: Panel, table: Table, has_siblings: bool) -> tuple[str, ...]:
    """The words in a panel's corner and over all its columns, which every row stands under."""
    corner = [
        line.label for line in panel.corner if has_siblings or (line.label != table.title and not table.statement)
    ]
    names = (without_period_and_unit(text) for text in (*corner, *panel.banners) if not statement_named(text))
    return tuple(name for name in names if name and not _SAYS_NOTHING.fullmatch(name))


def _tag_of(figure: Figure, period: Period | None) -> Tag | None:
    """A figure can carry several tags: the one for the period that it is printed under, and the widest scope."""
    tags = figure.entry.cell.tags
    if figure.shares_its_cell:
        tags = tags[:1] if figure.bound == "low" else tags[1:]
    return min(tags, key=lambda tag: (tag.period != period, len(tag.members))) if tags else None


def _tagged_measure(tag: Tag, figure: Figure, read: Measure) -> Measure:
    """A tag for a pure number says less than a printed percent sign or the word "years"."""
    if tag.unit in (None, "ratio") or read.unit == tag.unit == "percent":
        return read if read.unit in ("percent", "years", "days", "ratio", "count") else Measure(tag.unit, 0)
    digits = figure.number.digits
    return Measure(tag.unit, tag.value.adjusted() - digits.adjusted() if digits and tag.value else read.scale)
