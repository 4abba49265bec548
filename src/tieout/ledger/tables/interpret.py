"""Turns every table of a document into facts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from tieout.core.document import Block, Document
from tieout.core.ledger import Fact, Profile, Table, node_id
from tieout.ledger.numbers import uses_decimal_comma
from tieout.ledger.tables.axis import clue_of
from tieout.ledger.tables.contents import is_a_list
from tieout.ledger.tables.facts import FactReader
from tieout.ledger.tables.lines import read_lines
from tieout.ledger.tables.panels import Panel, continue_headers, is_headed_alike, read_panels
from tieout.ledger.tables.primary import settle_statements, with_entities
from tieout.ledger.tables.scales import infer_scales, printed_in_full, standing_declarations
from tieout.ledger.tables.setting import Setting, follows_directly, is_excerpt, setting_of
from tieout.ledger.tables.statements import PARENT
from tieout.ledger.tables.timeline import Timeline

_FAULTS = (ArithmeticError, LookupError, ValueError)


@dataclass(slots=True)
class Interpretation:
    facts: list[Fact] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Layout:
    """A table of figures, before its numbers are given meaning."""

    block: int
    panels: list[Panel]
    setting: Setting


def interpret_tables(document: Document, profile: Profile, name: str, digest: str) -> Interpretation:
    blocks, read = document.blocks, Interpretation()
    layouts = lay_out(blocks, profile, read.notices, document.decimal_comma)
    timeline = Timeline(profile, _header_dates(layouts, profile), is_known=not is_excerpt(blocks, profile))
    reader = FactReader(blocks, profile, name, digest, timeline)
    standing = standing_declarations(blocks)
    for layout, in_full in zip(layouts, printed_in_full([layout.panels for layout in layouts]), strict=True):
        declared = standing[layout.block]._replace(money=0) if in_full else standing[layout.block]
        with _noticing(blocks[layout.block], read.notices):
            table = _table(blocks[layout.block], layout, digest)
            read.facts += reader.facts(table, layout.panels, layout.setting, declared)
            read.tables.append(table)
    read.notices += reader.notices
    names = {node_id("t", digest, blocks[each.block].place): each.setting.company for each in layouts}
    read.tables = with_entities(read.tables, names, profile.company, blocks)
    read.tables = settle_statements(read.tables, _row_labels(read.facts), by_rows=timeline.is_known)
    read.facts = infer_scales(read.facts, reader.unscaled, read.tables, blocks)
    return read


def lay_out(blocks: Sequence[Block], profile: Profile, notices: list[str], decimal_comma: bool = False) -> list[Layout]:
    decimal_comma |= uses_decimal_comma(cell.text for block in blocks for row in block.rows for cell in row)
    layouts: list[Layout] = []
    for index, block in enumerate(blocks):
        if not block.rows:
            continue
        with _noticing(block, notices):
            panels = read_panels(read_lines(block.rows, decimal_comma))
            if not panels or is_a_list(panels):
                continue
            before = layouts[-1] if layouts and follows_directly(blocks, layouts[-1].block, index) else None
            if before:
                continue_headers(panels[0], before.panels[-1])
            setting = setting_of(blocks, index, panels[0], profile, before.setting if before else None)
            if layouts and not before and setting.statement and setting.title == layouts[-1].setting.title:
                continue_headers(panels[0], layouts[-1].panels[-1])  # a statement's next page
            if before and blocks[before.block].place.page != block.place.page and not setting.statement:
                is_same = (setting.title, setting.introduction) == (before.setting.title, before.setting.introduction)
                panels[0].resumes = is_same and is_headed_alike(panels[0], before.panels[-1])
            layouts.append(Layout(index, panels, setting))
    return layouts


@contextmanager
def _noticing(block: Block, notices: list[str]) -> Iterator[None]:
    """A table that cannot be read costs that table and a notice, not the filing."""
    try:
        yield
    except _FAULTS as fault:
        where = f"on page {block.place.page}" if block.place.page else f"at {block.place.anchor}"
        notices.append(f"The table {where} could not be read ({fault}), so its figures are left out.")


def _table(block: Block, layout: Layout, digest: str) -> Table:
    return Table(
        id=node_id("t", digest, block.place),
        block=layout.block,
        page=block.place.page,
        section=block.section,
        title=layout.setting.title,
        introduction=layout.setting.introduction,
        statement=layout.setting.statement,
        entity=PARENT if layout.setting.parent_only else "",
    )


def _row_labels(facts: Iterable[Fact]) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {}
    for (source, _), label in {(fact.source, fact.position[0]): fact.label for fact in facts}.items():
        labels.setdefault(source, []).append(label)
    return labels


def _header_dates(layouts: Iterable[Layout], profile: Profile) -> Iterator[date]:
    for column in (column for layout in layouts for panel in layout.panels for column in panel.columns):
        clue = clue_of(column.text, profile.calendar)
        if clue.day and (day := clue.end(profile.calendar)):
            yield day
