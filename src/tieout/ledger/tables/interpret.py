"""Turns every table of a document into facts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from tieout.core.document import Block, Document, Tag
from tieout.core.ledger import Fact, Profile, Table, node_id
from tieout.core.period import Period
from tieout.ledger.numbers import uses_decimal_comma
from tieout.ledger.tables.dating import Dating, clue_of
from tieout.ledger.tables.declarations import Declared, declared_in
from tieout.ledger.tables.lines import Entry, read_lines
from tieout.ledger.tables.nesting import nest
from tieout.ledger.tables.notes import footnotes_of, qualifying_words
from tieout.ledger.tables.panels import Column, Panel, read_panels
from tieout.ledger.tables.setting import Setting, setting_of
from tieout.ledger.tables.timeline import Timeline
from tieout.ledger.tables.units import Measure, Units
from tieout.ledger.tables.wording import is_change, is_only_period, is_only_unit, without_period_and_unit, without_unit

_INDEX_HEADER = re.compile(
    r"(?:^| )(?:pages?(?: no\.?| number| reference)?|exhibit(?: no\.?| number)?)$", re.IGNORECASE
)
_INDEX_LABEL = re.compile(
    r"(?:item|part|note) +[\divx]+[abc]?\b|signatures?$|.*statements? of\b|report of independent", re.I
)
_FOR_ALL_TABLES = re.compile(
    r"\b(?:tabular|tables|all (?:dollar )?(?:amounts|figures)|unless (?:otherwise|noted|stated|indicated)|except (?:as|where|when|if) (?:otherwise|noted|indicated)"
    r"|(?:amounts|statements|dollars|figures) (?:\w+ ){0,4}(?:presented|expressed|stated|reported|rounded))\b",
    re.IGNORECASE,
)
_FAULTS = (ArithmeticError, LookupError, ValueError, StopIteration, AssertionError)


@dataclass(slots=True)
class Interpretation:
    facts: list[Fact] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def interpret_tables(document: Document, profile: Profile, name: str, digest: str) -> Interpretation:
    blocks, result = document.blocks, Interpretation()
    decimal_comma = uses_decimal_comma(cell.text for block in blocks for row in block.rows for cell in row)
    shapes: dict[int, list[Panel]] = {}
    for index, block in enumerate(blocks):
        try:
            panels = read_panels(read_lines(block.rows, decimal_comma)) if block.rows else []
        except _FAULTS as fault:
            result.notices.append(_notice(block, fault))
            continue
        if any(line.figures for panel in panels for line in panel.lines) and not _is_an_index(panels):
            shapes[index] = panels
    reader = _Reader(blocks, profile, name, digest, Timeline(profile, _header_dates(shapes, profile)))
    standing = _standing_declarations(blocks, shapes, profile)
    setting, last = None, 0
    for index, panels in shapes.items():
        try:
            follows = (
                all(len(block.text) < 130 and block.kind != "heading" for block in blocks[last + 1 : index])
                and index - last < 5
            )
            setting, last = setting_of(blocks, index, panels[0], profile, setting if follows else None), index
            table = reader.table(index, setting)
            result.facts += list(reader.facts(table, panels, setting, standing[index]))
            result.tables.append(table)
        except _FAULTS as fault:
            result.notices.append(_notice(blocks[index], fault))
    result.facts = _borrow_scales(result.facts, reader.unscaled)
    return result


@dataclass(slots=True)
class _Reader:
    blocks: Sequence[Block]
    profile: Profile
    name: str
    digest: str
    timeline: Timeline
    unscaled: set[str] = field(default_factory=set)  # the amounts whose scale nothing near them states

    def table(self, index: int, setting: Setting) -> Table:
        block = self.blocks[index]
        return Table(
            id=node_id("t", self.digest, block.place),
            block=index,
            page=block.place.page,
            section=block.section,
            title=setting.title,
            introduction=setting.introduction,
            statement=setting.statement,
            parent_only=setting.parent_only,
        )

    def facts(self, table: Table, panels: list[Panel], setting: Setting, standing: Declared) -> Iterator[Fact]:
        footnotes: dict[str, str] | None = None
        dating, declared = None, setting.declared
        for panel in panels:
            nest(panel.lines)
            declared = _declared_by(panel).over(declared)
            dating = Dating(panel, setting, self.timeline, dating)
            units = Units(panel, declared.over(standing), self.profile.currency)
            banners = _banners(panel)
            qualifiers = [
                _qualifier(column, banners, i in dating.due_columns) for i, column in enumerate(panel.columns)
            ]
            above = tuple(
                words
                for text in (*panel.corner[-1:] * (len(panels) > 1), *banners)
                if (words := without_period_and_unit(text))
            )
            general = " ".join(
                (
                    setting.title,
                    *setting.captions,
                    *panel.corner,
                    *re.findall(r"\([^()]*\)|pro forma", setting.introduction),
                )
            )
            for index, line in enumerate(panel.lines):
                path = (*above, *(name for name in line.path if not is_only_period(name) and not is_only_unit(name)))
                for entry in line.figures:
                    assert entry.number
                    column = panel.columns[entry.column]
                    measure, period = units.measure(line, entry, entry.number), dating.period(index, entry.column)
                    tag = _tag_of(entry, period)
                    if tag:
                        measure, period = _tagged_measure(tag, entry.number.digits, measure), tag.period
                    marks = (*entry.marks, *line.marks, *(mark for header in column.headers for mark in header.marks))
                    if marks and footnotes is None:
                        footnotes = footnotes_of(self.blocks, table.block)
                    words = (
                        word
                        for text in (general, column.text, *line.path, line.label)
                        for word in qualifying_words(text)
                    )
                    notes = (
                        *words,
                        *(footnotes[mark.lower()] for mark in marks if footnotes and mark.lower() in footnotes),
                    )
                    qualifier = qualifiers[entry.column]
                    if measure.unit == "percent" and is_change(qualifier) and "%" not in qualifier:
                        qualifier = re.sub(r"(?i)(?:percent(?:age)? )?change", "% change", qualifier, count=1)
                    fact = Fact(
                        id=node_id("f", self.digest, entry.cell.place),
                        company=self.profile.company,
                        document=self.name,
                        page=entry.cell.place.page or table.page,
                        section=table.section,
                        origin="table",
                        label=line.label.rstrip(":") or setting.title,
                        path=path,
                        column=column.text,
                        notes=tuple(dict.fromkeys(notes)),
                        text=entry.text,
                        value=entry.number.digits.scaleb(measure.scale),
                        unit=measure.unit,
                        start=period.start if period else None,
                        end=period.end if period else None,
                        scale=measure.scale,
                        qualifier=qualifier,
                        source=table.id,
                        position=(line.row, entry.column),
                        box=entry.cell.place.box,
                        concept=tag.concept if tag else None,
                        members=tuple(_in_words(member) for _, member in tag.members) if tag else (),
                    )
                    if not measure.is_declared:
                        self.unscaled.add(fact.id)
                    yield fact


def _notice(block: Block, fault: Exception) -> str:
    where = f"on page {block.place.page}" if block.place.page else f"at {block.place.anchor}"
    return f"The table {where} could not be read ({type(fault).__name__}), so its figures are left out."


def _is_an_index(panels: list[Panel]) -> bool:
    """Whether a table is a list of contents or of exhibits."""
    lines = [line for panel in panels for line in panel.lines if line.figures]
    if any(_INDEX_HEADER.search(text) or "incorporated by reference" in text.lower() for text in panels[0].captions):
        return not any(entry.number and entry.number.currency for line in lines for entry in line.entries)
    pages = [line.figures[-1].text for line in lines]
    if all(len(line.figures) == 1 for line in lines) and all(page.isdigit() and len(page) < 4 for page in pages):
        return 3 * sum(bool(_INDEX_LABEL.match(line.label)) for line in lines) >= len(lines)
    exhibits = [line for line in lines if re.match(r"\d+(?:\.\d+)?\W*$", line.label or line.entries[0].text)]
    return 2 * sum(any(len(entry.text) > 30 for entry in line.entries) for line in exhibits) >= len(lines)


def _header_dates(shapes: dict[int, list[Panel]], profile: Profile) -> Iterator[date]:
    for panels in shapes.values():
        for column in (column for panel in panels for column in panel.columns):
            clue = clue_of(column.text)
            if clue.day and (day := clue.end(profile.calendar)):
                yield day


def _declared_by(panel: Panel) -> Declared:
    """What the corner and the headers declare for the whole panel."""
    declared = Declared()
    alone = [row[0].text for row in panel.header if len(row) == 1]
    asides = [text for text in panel.captions if is_only_unit(text) and len(text) > 9]
    for text in (*panel.corner, *alone, *asides, *(text for text in panel.captions if "except" in text.lower())):
        declared = declared.over(declared_in(text))
    return declared


def _standing_declarations(
    blocks: Sequence[Block], shapes: dict[int, list[Panel]], profile: Profile
) -> dict[int, Declared]:
    """For each table, the scale that has been declared once for all those that follow."""
    standing, current = {}, Declared()
    is_excerpt = profile.form is None and len(shapes) <= 8
    anywhere = Declared()
    for index, block in enumerate(blocks):
        standing[index] = current
        if not re.search(r"(?i)thousands|millions|billions|000|nearest", block.text):
            continue
        for sentence in re.split(r"(?<=[a-z)]\.) ", block.text):
            declared = declared_in(sentence.replace("nearest ", "nearest in "))
            if declared.money:
                anywhere = anywhere.over(declared)
                under_notes = is_only_unit(sentence) and any(
                    re.match(r"(?i)notes to|.*discussion and analysis", b.text)
                    for b in blocks[max(0, index - 3) : index]
                )
                if (
                    _FOR_ALL_TABLES.search(sentence)
                    or under_notes
                    or (block.kind == "heading" and re.match(r"(?i)notes to", block.text))
                ):
                    current = declared
    return {index: standing[index].over(anywhere) if is_excerpt else standing[index] for index in shapes}


def _banners(panel: Panel) -> list[str]:
    """The headers that stand over every column, and so say nothing of any one."""
    columns = [column for column in panel.columns if column.headers]
    if len(columns) < 2:
        return []
    return [
        header.text
        for header in columns[0].headers
        if all(any(header is h for h in column.headers) for column in columns)
    ]


def _qualifier(column: Column, banners: list[str], is_due: bool) -> str:
    text = " ".join(header.text for header in column.headers if header.text not in banners)
    words = without_unit(text) if is_due else without_period_and_unit(text)
    if is_change(text):
        words = re.sub(r"(?i)\b(?:vs|versus|amount|compared (?:to|with))\b\.?", "", words).strip()
        return words if "change" in words.lower() else f"{words} change".strip()
    return "" if words.lower() in ("amount", "amounts") else words


def _tag_of(entry: Entry, period: Period | None) -> Tag | None:
    """A figure can carry several tags: the one for the period that it is printed under, and the widest scope."""
    return min(entry.cell.tags, key=lambda tag: (tag.period != period, len(tag.members)), default=None)


def _tagged_measure(tag: Tag, digits: Decimal, read: Measure) -> Measure:
    scale = tag.value.adjusted() - digits.adjusted() if digits and tag.value else read.scale
    return (
        Measure(tag.unit, scale)
        if tag.unit and tag.unit != "ratio" and read.unit != "percent"
        else read._replace(is_declared=True)
    )


def _in_words(member: str) -> str:
    name = member.rpartition(":")[2].removesuffix("Member")
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", name)


def _borrow_scales(facts: list[Fact], unscaled: set[str]) -> list[Fact]:
    """A table that states no scale takes that of the tables which print the same figures."""
    known: defaultdict[Decimal, set[int]] = defaultdict(set)
    for fact in facts:
        if fact.scale > 0 and fact.id not in unscaled and len(fact.value.as_tuple().digits) >= 3:
            known[abs(fact.value.scaleb(-fact.scale))].add(fact.scale)
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for fact in facts:
        if fact.id in unscaled:
            votes[fact.source].update(known.get(abs(fact.value), ()))
    scales = {source: vote.most_common(1)[0][0] for source, vote in votes.items() if vote.total() >= 2}
    return [
        replace(fact, value=fact.value.scaleb(scales[fact.source]), scale=scales[fact.source])
        if fact.id in unscaled and fact.source in scales
        else fact
        for fact in facts
    ]
