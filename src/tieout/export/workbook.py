"""An answer or a table as a workbook: results are formulas over workings, and those over cited inputs."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from openpyxl.comments import Comment

from tieout.core.answer import Answer, Citation
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.metric_table import MetricTable, TableBlock, TableCell
from tieout.core.quantity import Quantity
from tieout.export.files import printable
from tieout.export.formulas import Formulas, entries_of, unnamed
from tieout.export.sheets import Book, Figure, Sheet
from tieout.program.execute import Result, run
from tieout.program.steps import common_scale, part_title
from tieout.program.syntax import numbers_in

_INPUTS = {"Row": 64, "Column": 36, "Value": 21, "Unit": 10, "As printed": 24, "Document": 26, "Page": 6}
_INPUTS |= {"Company": 26, "Start": 11, "End": 11, "Id": 24}
KEY = "Figures are formulas over the blue cells of the Inputs sheet. They are held in full, and shown in their unit."


def answer_workbook(answer: Answer, facts: Mapping[str, Fact], question: str | None) -> bytes:
    book = Book()
    sheet = book.sheet("Answer", (60, 24, 16, 26, 8))
    model = Model(book, facts, answer.citations)
    sheet.say(question or "Answer", "title")
    sheet.say(answer.text if answer.status == "answered" else f"No answer. {answer.text}")
    if answer.unverified:
        sheet.say("Unverified: no source bears this out.", "strong")
    result = _rerun(answer.program, facts, answer.value) if answer.program else None
    if rows := _live_results(result, model, sheet) if result else _stated_results(answer):
        sheet.skip()
        sheet.add("Result", "Value", "Unit", style="header", right=[2])
        sheet.freeze()
        for label, figure in rows:
            sheet.add(label, figure, figure.unit, style=("strong", "strong", "quiet"))
    if result:
        sheet.say(f"{KEY} The text on this sheet is as it was when exported.", "quiet")
    for heading, lines in (("Steps", answer.steps), ("Notes", answer.notes)):
        if lines:
            sheet.skip()
            sheet.say(heading, "header")
        for line in lines:
            sheet.say(line)
    if quoted := [each for each in answer.citations if not result or each.id not in result.facts]:
        sheet.skip()
        sheet.add("Source", "Row", "Column", "Document", "Page", style="header")
        for each in quoted:
            sheet.add(each.text, each.row, each.column, each.document, each.page)
    return book.content()


def table_workbook(table: MetricTable, facts: Mapping[str, Fact]) -> bytes:
    book = Book()
    sheet = book.sheet("Table", (46, 17, *[16] * max(len(block.columns) for block in table.blocks)))
    cells = [cell for block in table.blocks for row in block.rows for cell in row.cells]
    model = Model(book, facts, [citation for cell in cells for citation in cell.citations])
    notes = book.sheet("Notes", (26, 30, 16, 110), ("Company", "Metric", "Period", "Note"))
    headers = {tuple(column.period for column in block.columns) for block in table.blocks}
    if is_shared := len(headers) == 1:
        sheet.add("Metric", "Unit", *headers.pop(), style="header", right=range(3, len(sheet.widths) + 1))
    sheet.freeze(columns=2)
    for block in table.blocks:
        _write_block(block, sheet, model, is_shared)
        _write_notes(block, notes)
        sheet.skip()
    sheet.say(KEY, "quiet")
    if any(cell.derived for cell in cells):
        sheet.say("Shaded figures rest on a period derived from others, such as the year less nine months.", "derived")
    if any(cell.reason for cell in cells):
        sheet.say("An empty cell is not zero: its comment and the Notes sheet say why it is empty.", "quiet")
    return book.content()


def _write_block(block: TableBlock, sheet: Sheet, model: "Model", has_header: bool) -> None:
    periods = [column.period for column in block.columns]
    if has_header:
        sheet.add(block.company, *[None] * (1 + len(periods)), style="strong")
    else:
        sheet.add(block.company, "Unit", *periods, style="header", right=range(3, len(periods) + 3))
    sheet.add(block.calendar, "Period end", *(column.end for column in block.columns), style="band")
    for row in block.rows:
        results = [_rerun(cell.program, model.facts, cell.value) if cell.program else None for cell in row.cells]
        scale = min(map(common_scale, filter(None, results)), default=0)
        figures = [
            _Program(model, result, sheet, scale, f"{block.company}, {period}").figure(result.tree) if result else None
            for result, period in zip(results, periods, strict=True)
        ]
        units = ", ".join(dict.fromkeys(figure.unit for figure in figures if figure))
        styles = ["", "quiet", *("derived" if cell.derived else "" for cell in row.cells)]
        number = sheet.add(row.metric, units, *figures, style=styles)
        for column, cell in enumerate(row.cells, 3):
            if cell.reason:
                sheet.grid.cell(number, column).comment = Comment(printable(cell.reason), "tieout", 130, 380)


def _write_notes(block: TableBlock, sheet: Sheet) -> None:
    for row in block.rows:
        if row.measure and row.measure.lower() != row.metric.lower():
            sheet.add(block.company, row.metric, "All", f"Taken as {row.measure}.")
        periods: dict[str, list[str]] = {}
        for column, cell in zip(block.columns, row.cells, strict=True):
            for note in _remarks(cell):
                periods.setdefault(note, []).append(column.period)
        for note, named in periods.items():
            sheet.add(block.company, row.metric, "All" if len(named) == len(row.cells) else ", ".join(named), note)


def _remarks(cell: TableCell) -> Sequence[str]:
    return [f"Empty: {cell.reason}"] if cell.reason else list(dict.fromkeys(cell.notes))


def _rerun(program: str, facts: Mapping[str, Fact], stated: Decimal | str | None) -> Result:
    result = run(program, facts, numbers_in(program))
    if isinstance(result.value, Quantity) and result.value.value != stated:
        raise ProgramError("The program now gives another value than the one stated: ask again, and export that.")
    return result


def _live_results(result: Result, model: "Model", sheet: Sheet) -> list[tuple[str, Figure]]:
    program, tree = _Program(model, result, sheet, common_scale(result)), unnamed(result.tree)
    entries = entries_of(tree) if isinstance(tree, ast.Dict) else {"Answer": tree}
    figures = {label: program.figure(node) for label, node in entries.items()}
    if isinstance(result.value, bool):
        return [("Answer", Figure("Yes" if result.value else "No", f'IF({figures["Answer"].formula},"Yes","No")'))]
    return list(figures.items())


def _stated_results(answer: Answer) -> list[tuple[str, Figure]]:
    """For values that no program gave."""
    points = [
        (", ".join(filter(None, (point.company, point.label, point.period))), Figure(Quantity(point.value, point.unit)))
        for point in answer.series
    ]
    if answer.value is None:
        return points
    value = Quantity(answer.value, answer.unit) if isinstance(answer.value, Decimal) else answer.value.capitalize()
    return [("Answer", Figure(value)), *points]


class Model:
    """The sheets of workings and inputs. Each figure is on them once, however many results use it."""

    def __init__(self, book: Book, facts: Mapping[str, Fact], citations: Sequence[Citation]) -> None:
        self.facts, self.citations = facts, {citation.id: citation for citation in citations}
        self.workings = book.sheet("Workings", (60, 22, 16, 44), ("Step", "Value", "Unit", "First used for"), [2])
        self.inputs = book.sheet("Inputs", tuple(_INPUTS.values()), tuple(_INPUTS), [3, 9, 10])
        self.input_rows: dict[str, int] = {}
        self.part_rows: dict[str, int] = {}

    def figure(self, cell: TableCell, sheet: Sheet, purpose: str) -> Figure | None:
        """A cell's program as a formula on the sheet."""
        if not cell.program:
            return None
        result = _rerun(cell.program, self.facts, cell.value)
        return _Program(self, result, sheet, common_scale(result), purpose).figure(result.tree)

    def input_row(self, key: str) -> int:
        if key not in self.input_rows:
            fact, cited = self.facts[key], self.citations[key]
            value = Figure(fact.quantity)
            place = cited.row or fact.label, cited.column, value, value.unit, cited.text, cited.document, cited.page
            styles = ["input" if header == "Value" else "" for header in _INPUTS]
            self.input_rows[key] = self.inputs.add(*place, fact.company, fact.start, fact.end, key, style=styles)
        return self.input_rows[key]


@dataclass(frozen=True, slots=True)
class _Program:
    """One program's cells, as one sheet refers to them."""

    model: Model
    result: Result
    sheet: Sheet
    scale: int
    purpose: str = ""

    def figure(self, node: ast.expr) -> Figure:
        value = self.result.values[node]
        assert not isinstance(value, Mapping), "a series has a cell for each entry"
        formula = Formulas(self.result, self).of(unnamed(node)).text
        return Figure(", ".join(value) if isinstance(value, tuple) else value, formula, self.scale)

    def operand(self, fact: str) -> str:
        return self.model.inputs.reference(self.model.input_row(fact), 3, self.sheet)

    def part(self, node: ast.NamedExpr) -> str:
        key = ast.dump(unnamed(node))
        if key not in self.model.part_rows:
            self.model.part_rows[key] = self._add(part_title(node), self._in_workings(node))
        return self.model.workings.reference(self.model.part_rows[key], 2, self.sheet)

    def entries(self, entries: Mapping[str, ast.expr]) -> Sequence[tuple[str, str]]:
        figures = {label: self._in_workings(node) for label, node in entries.items()}  # first, so that they adjoin
        rows, reference = [self._add(*entry) for entry in figures.items()], self.model.workings.reference
        return [(reference(row, 1, self.sheet), reference(row, 2, self.sheet)) for row in rows]

    def piece(self, formula: str) -> str:
        row = self._add("A piece of a long formula", Figure(None, formula))
        return self.model.workings.reference(row, 2, self.sheet)

    def _in_workings(self, node: ast.expr) -> Figure:
        return replace(self, sheet=self.model.workings).figure(node)

    def _add(self, title: str, figure: Figure) -> int:
        return self.model.workings.add(title, figure, figure.unit, self.purpose, style=("", "", "quiet", "quiet"))
