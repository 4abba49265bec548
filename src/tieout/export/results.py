"""An answer, an extract, a table, statements or an earnings sheet as a file."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tieout.books.books import Books
from tieout.core.answer import Answer, Citation
from tieout.core.earnings import EarningsSheet
from tieout.core.errors import InputError
from tieout.core.extract import Extract
from tieout.core.ledger import Corpus, Fact
from tieout.core.market import is_market_data, market_fact
from tieout.core.metric_table import MetricTable
from tieout.core.statement import FinancialStatement
from tieout.export.earnings_layout import citations_in
from tieout.export.earnings_page import earnings_page
from tieout.export.extracts import extract_rows, extract_workbook
from tieout.export.files import inert, printable, save, writing
from tieout.export.inputs import keep_inputs
from tieout.export.records import to_record
from tieout.extracts.text import markdown
from tieout.store.database import Database

Tabular = Answer | Extract | MetricTable | Sequence[FinancialStatement]
Exported = Tabular | EarningsSheet
_KINDS: dict[type, str] = {Extract: ".xlsx, .csv or .md", EarningsSheet: ".xlsx or .html"}
_TABLE_FIELDS = ("company", "metric", "measure", "period", "start", "end", "value", "unit", "derived", "reason")
_STATEMENT_FIELDS = "company statement row label level total period start end value unit derived recast_in".split()
_ANSWER_FIELDS = ("question", "status", "text", "label", "company", "period", "value", "unit")


def export(result: Exported, corpus: Database, path: Path | None, kind: str | None, question: str | None) -> bytes:
    are_statements = isinstance(result, Sequence) and result and all(isinstance(e, FinancialStatement) for e in result)
    if not (are_statements or isinstance(result, Answer | EarningsSheet | Extract | MetricTable)):
        raise InputError(
            "Only an answer, an extract, an earnings sheet, a table or statements can be exported, "
            f"not {type(result).__name__}."
        )
    if path:
        keep_inputs(path, (), corpus.entries)
    match kind or (path.suffix.lower().removeprefix(".") if path else "xlsx"):
        case "xlsx":
            with writing(path or "the workbook"):
                content = _workbook(result, corpus, question)
        case "csv" if not isinstance(result, EarningsSheet):
            content = _csv(_rows(result, question))
        case "md" if isinstance(result, Extract):
            content = printable(markdown(result)).encode()
        case "html" if isinstance(result, EarningsSheet):
            content = earnings_page(result)
        case _:
            kinds = _KINDS.get(type(result), ".xlsx or .csv")
            raise InputError(f"Cannot export as {kind or (path and path.name)}: choose {kinds}.")
    if path:
        save(content, path)
    return content


def _workbook(result: Exported, corpus: Database, question: str | None) -> bytes:
    from tieout.export.earnings_workbook import earnings_workbook
    from tieout.export.statements import Evidence, statements_workbook
    from tieout.export.workbook import answer_workbook, table_workbook

    if isinstance(result, Extract):
        return extract_workbook(result)
    if isinstance(result, EarningsSheet):
        return earnings_workbook(result, _operands(citations_in(result), corpus))
    if isinstance(result, Answer):
        return answer_workbook(result, _operands(result.citations if result.program else (), corpus), question)
    parts = result.blocks if isinstance(result, MetricTable) else result
    cited = [each for part in parts for row in part.rows for cell in row.cells for each in cell.citations]
    facts = _operands(cited, corpus)
    if isinstance(result, MetricTable):
        return table_workbook(result, facts)
    books = Books([corpus.ledger(name) for name in {each.document for each in cited}])
    sums = {key: found for printed in books.statements.values() for each in printed for key, found in each.sums.items()}
    return statements_workbook(result, Evidence(facts, sums, corpus.filenames()))


def _operands(citations: Sequence[Citation], corpus: Corpus) -> dict[str, Fact]:
    filed = {citation.document for citation in citations if not is_market_data(citation)}
    if gone := filed - {entry.name for entry in corpus.entries()}:
        raise InputError(f"{min(gone)} is no longer in the library, so its figures cannot be exported: add it again.")
    ids = {citation.id for citation in citations}
    sent = {citation.id: market_fact(citation) for citation in citations if is_market_data(citation)}
    return sent | {fact.id: fact for name in filed for fact in corpus.ledger(name).facts if fact.id in ids}


def _rows(result: Tabular, question: str | None) -> Iterator[Sequence[object]]:
    if isinstance(result, Extract):
        return extract_rows(result)
    if isinstance(result, Answer):
        return _answer_rows(result, question)
    return _table_rows(result) if isinstance(result, MetricTable) else _statement_rows(result)


def _statement_rows(statements: Sequence[FinancialStatement]) -> Iterator[Sequence[object]]:
    yield *_STATEMENT_FIELDS, "notes", "sources"
    for statement in statements:
        for number, row in enumerate(statement.rows, 1):
            for column, cell in zip(statement.columns, row.cells, strict=True):
                if cell.value is not None:
                    place = statement.company, statement.statement, number, row.label, row.level, _yes(row.total)
                    when = column.period, column.start, column.end
                    value = cell.value, cell.unit, _yes(cell.derived), column.recast_in
                    yield *place, *when, *value, " | ".join(cell.notes), _sources(cell.citations)


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"


def _answer_rows(answer: Answer, question: str | None) -> Iterator[Sequence[object]]:
    yield *_ANSWER_FIELDS, "notes", "sources"
    values: list[tuple[object, ...]] = [(p.label, p.company, p.period, p.value, p.unit) for p in answer.series]
    own = [(None, None, None, answer.value, answer.unit)] if answer.value is not None or not values else []
    for value in (*own, *values):
        yield question, answer.status, answer.text, *value, " | ".join(answer.notes), _sources(answer.citations)


def _table_rows(table: MetricTable) -> Iterator[Sequence[object]]:
    yield *_TABLE_FIELDS, "notes", "sources"
    for block in table.blocks:
        for row in block.rows:
            for column, cell in zip(block.columns, row.cells, strict=True):
                place = block.company, row.metric, row.measure, column.period, column.start, column.end
                value = cell.value, cell.unit, _yes(cell.derived), cell.reason
                yield *place, *value, " | ".join(cell.notes), _sources(cell.citations)


def _sources(citations: Iterable[Citation]) -> str:
    places = (
        (each.document, each.page and f"page {each.page}", each.row, each.column, each.text) for each in citations
    )
    return " | ".join(", ".join(map(str, filter(None, place))) for place in places)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    fields = ((inert(printable(each)) if isinstance(each, str) else to_record(each) for each in row) for row in rows)
    csv.writer(text).writerows(fields)
    return text.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel misreads "€" and "’"
