import csv
import io

import openpyxl
import pytest

from tests.support.history import LAST_YEAR, YEARS, add_history, report


@pytest.fixture
def halvern(library, tmp_path):
    add_history(library, tmp_path)
    return library


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def row_of(sheet, label):
    [row] = [row for row in sheet.iter_rows() if row[0].value == label]
    return row[2:]


def values(book):
    return {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in book}


def test_inputs_are_typed_and_link_to_their_page_and_subtotals_are_formulas(halvern):
    book = opened(halvern.export(halvern.statements()))
    assert book.sheetnames == ["Income statement", "Balance sheet", "Cash flow statement", "Checks", "Notes", "Sources"]
    income = book["Income statement"]
    assert [cell.value for cell in row_of(income, "Gross profit")] == [f"=SUM({c}6:{c}7)" for c in "CDEF"]
    cost = row_of(income, "Cost of revenues")[0]
    assert (cost.value, cost.font.color.rgb) == (-5_021_000_000, "000000FF")
    source = book["Sources"][int(cost.hyperlink.location.removeprefix("Sources!C"))]
    assert [cell.value for cell in source[2:5]] == ["=-'Income statement'!C7", "5,021", "10-k-2022"]
    assert source[5].hyperlink.target.startswith("10-k-2022.html#page=")
    assert source[6].hyperlink.target.endswith(f"/#/source/{source[6].value}")
    assert [cell.value for cell in row_of(income, "Basis")] == ["As reported"] * 2 + [
        "Recast; new basis",
        "As reported",
    ]


def test_a_subtotal_has_one_range_in_every_column(halvern):
    income = opened(halvern.export(halvern.statements()))["Income statement"]
    assert [cell.value for cell in row_of(income, "Operating income")] == [f"=SUM({c}8:{c}10)" for c in "CDEF"]


def test_a_spreadsheet_works_out_the_stored_results_and_a_changed_input_breaks_its_checks(halvern, recalculated):
    yearly = halvern.export(halvern.statements())
    quarterly = halvern.export(halvern.statements(None, LAST_YEAR, periods="Q3FY2024..Q4FY2024"))
    changed = opened(yearly)
    row_of(changed["Balance sheet"], "Accounts receivable")[1].value += 5_000_000
    *same, broken = recalculated([opened(yearly), opened(quarterly), changed])
    for content, book in zip((yearly, quarterly), same, strict=True):
        assert values(book) == values(opened(content, data_only=True))
        assert {cell.value for cell in row_of(book["Checks"], "All checks")} == {"OK"}
    assert row_of(same[1]["Income statement"], "Gross profit")[1].value == 824_000_000
    assert row_of(broken["Balance sheet"], "Total assets")[1].value == 5_647_000_000
    assert [cell.value for cell in row_of(broken["Checks"], "All checks")] == ["OK", "BREAK", "OK", "OK"]


def test_a_total_that_the_filing_rounds_is_typed_and_checked_and_a_label_stays_text(library, tmp_path):
    body = YEARS[2024].replace("3,079", "3,080").replace("Technology and product", "=HYPERLINK(A1)")
    library.add(report(tmp_path, "10-k", body, "December 31, 2024"))
    book = opened(library.export(library.statements()))
    income = book["Income statement"]
    assert [cell.value for cell in row_of(income, "Gross profit")] == ["=SUM(C6:C7)", 3_080_000_000]
    gap = row_of(book["Checks"], "Income statement: Gross profit is as printed")[1].value
    assert gap.replace("'Income statement'!", "") == "=D6+D7-D8+1000000"
    assert income["A9"].data_type == "s" and income["A9"].value == "=HYPERLINK(A1)"


def test_csv_has_a_row_for_each_figure(halvern):
    rows = csv.DictReader(io.StringIO(halvern.export(halvern.statements(), format="csv").decode("utf-8-sig")))
    [row] = [row for row in rows if (row["label"], row["period"]) == ("Revenues", "FY2023")]
    assert (row["value"], row["recast_in"], row["statement"]) == ("7215000000", "10-k-2024", "income")
    assert row["sources"].startswith("10-k-2024") and "$9,320 in 10-k-2023" in row["notes"]
