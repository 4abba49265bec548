"""Facts as Parquet, CSV or XLSX, a row each."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from typing import Any

from tieout.core.errors import InputError
from tieout.core.fact import Fact
from tieout.export.files import inert, printable, replacing
from tieout.export.records import to_record

EXCEL_ROWS = 1_048_576
EXCEL_DIGITS = 15
PARQUET_DIGITS = 38
PARQUET_PLACES = 10  # so that exports share one schema, unless a value needs more

_FIELDS = tuple(field.name for field in fields(Fact))
_JOINTS = {"section": " > ", "path": " > ", "notes": " | ", "owner": " | ", "basis": " | "}  # for formats without lists
_WIDTHS = {"company": 24, "document": 24, "section": 40, "label": 48, "path": 30, "column": 28, "value": 22}


def write_facts(facts: Iterable[Fact], path: Path) -> None:
    """Write the facts in the format that the file's suffix names."""
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise InputError(f"Cannot tell a format from the name {path.name}: end it in .parquet, .csv or .xlsx.")
    with replacing(path) as draft:
        writer(list(facts), draft)


def _flat(fact: Fact, name: str) -> object:
    value = getattr(fact, name)
    if name == "owner":
        value = [f"{owner.kind}: {owner.name}" for owner in value]
    return _JOINTS[name].join(value) if name in _JOINTS else value


def _write_csv(facts: Sequence[Fact], path: Path) -> None:
    # Without the byte order mark, Excel misreads "€" and "’".
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_FIELDS)
        for fact in facts:
            values = (_flat(fact, name) for name in _FIELDS)
            writer.writerow(inert(value) if isinstance(value, str) else to_record(value) for value in values)


def _write_parquet(facts: Sequence[Fact], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    places = max([PARQUET_PLACES, *(-int(fact.value.as_tuple().exponent) for fact in facts)])
    digits = places + max((fact.value.adjusted() + 1 for fact in facts), default=0)
    if digits > 2 * PARQUET_DIGITS:
        raise InputError("A value has too many digits for Parquet: write the facts as CSV.")
    decimal = (
        pa.decimal128(PARQUET_DIGITS, places) if max(digits, places) <= PARQUET_DIGITS else pa.decimal256(76, places)
    )
    types = {"value": decimal, "page": pa.int32(), "scale": pa.int32(), "start": pa.date32(), "end": pa.date32()}
    types |= dict.fromkeys(_JOINTS, pa.list_(pa.string()))
    types["owner"] = pa.list_(pa.struct({"kind": pa.string(), "name": pa.string()}))
    columns = {name: [getattr(fact, name) for fact in facts] for name in _FIELDS}
    columns["owner"] = to_record(columns["owner"])
    pq.write_table(pa.table(columns, pa.schema({name: types.get(name, pa.string()) for name in _FIELDS})), path)


def _write_xlsx(facts: Sequence[Fact], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    if len(facts) >= EXCEL_ROWS:
        raise InputError(
            f"{len(facts):,} facts do not fit on a sheet: write Parquet or CSV, or choose fewer documents."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Facts")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(_FIELDS))}{len(facts) + 1}"
    for column, name in enumerate(_FIELDS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, 12)
    sheet.append(_FIELDS)
    for fact in facts:
        sheet.append([_excel_cell(sheet, _flat(fact, name)) for name in _FIELDS])
    book.save(path)


def _excel_cell(sheet: Any, value: object) -> object:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Decimal):
        written: str = to_record(value)
        if len(written.replace(".", "").strip("-0")) <= EXCEL_DIGITS:
            cell = WriteOnlyCell(sheet, float(value))  # a float holds that many digits exactly
            places = len(written.partition(".")[2])
            cell.number_format = f"#,##0.{'0' * places}" if places else "#,##0"
            return cell
        value = written  # as a number, Excel would round it
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, printable(value))
    cell.data_type = "s"  # or "=SUM(A1)" would be a formula, and "#N/A" an error
    return cell if value else None


_WRITERS: dict[str, Callable[[Sequence[Fact], Path], None]] = {
    ".parquet": _write_parquet,
    ".csv": _write_csv,
    ".xlsx": _write_xlsx,
}
