import csv
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pyarrow.parquet as pq
import pytest
from openpyxl import load_workbook

from tieout.core.errors import InputError
from tieout.core.fact import Fact
from tieout.export.facts import write_facts
from tieout.export.files import replacing

FACT = Fact(
    id="f1_e2",
    company="Wrenfield Tools",
    document="wrenfield",
    page=3,
    section=("Item 8", "Income"),
    origin="table",
    label='=HYPERLINK("x","Other €")',
    text="-415",
    value=Decimal("-415E+6"),
    unit="USD",
    start=None,
    end=date(2024, 12, 31),
    source="t1",
)
LONG = replace(FACT, label="#N/A", value=Decimal("12345678901234567.891"))


def test_parquet_keeps_exact_values_and_types(tmp_path):
    write_facts([FACT, LONG], tmp_path / "facts.parquet")
    first, second = pq.read_table(tmp_path / "facts.parquet").to_pylist()
    assert (first["value"], second["value"]) == (FACT.value, LONG.value)
    assert (first["section"], first["start"], first["end"]) == (["Item 8", "Income"], None, date(2024, 12, 31))


def test_csv_disarms_formulas_but_not_negative_numbers(tmp_path):
    write_facts([FACT], tmp_path / "facts.csv")
    [row] = csv.DictReader((tmp_path / "facts.csv").read_text("utf-8-sig").splitlines())
    assert (row["label"], row["text"], row["value"], row["start"]) == (f"'{FACT.label}", "-415", "-415000000", "")


def test_xlsx_keeps_text_as_text_and_never_rounds(tmp_path):
    write_facts([FACT, LONG], tmp_path / "facts.xlsx")
    names, *rows = load_workbook(tmp_path / "facts.xlsx").active.rows
    first, second = ({name.value: cell for name, cell in zip(names, row, strict=True)} for row in rows)
    assert (first["label"].value, first["label"].data_type, second["label"].data_type) == (FACT.label, "s", "s")
    assert (first["value"].value, second["value"].value) == (-415_000_000, "12345678901234567.891")


@pytest.mark.parametrize("name", ["facts.parquet", "facts.csv", "facts.xlsx"])
def test_no_facts_give_a_file_of_headers(tmp_path, name):
    write_facts([], tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(("name", "cause"), [("facts.doc", "end it in"), ("missing/facts.csv", "Cannot write")])
def test_a_bad_destination_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_facts([FACT], tmp_path / name)


def test_a_failure_leaves_the_earlier_file_as_it_was(tmp_path):
    path = tmp_path / "facts.csv"
    path.write_text("earlier")
    with pytest.raises(InputError, match="No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
