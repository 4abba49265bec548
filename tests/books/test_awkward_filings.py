"""Fictional filings whose layout tempts to a wrong figure, label or formula."""

import io
from decimal import Decimal

import openpyxl
import pytest

from tests.support.filings import filing, ledger
from tests.support.history import THIRD_QUARTER, YEARS, add_history, cells_of, report
from tieout.answer.wording import possessive
from tieout.books.books import Books

INCOME = "CONSOLIDATED STATEMENTS OF INCOME\n(In millions, except per share amounts)\n"
FLOWS = "CONSOLIDATED STATEMENTS OF CASH FLOWS\n(In millions)\n"
BALANCES = "CONSOLIDATED BALANCE SHEETS\n(In millions)\n| December 31, 2024 | December 31, 2023\n"


def years(*numbers):
    return "".join(f"| Year ended December 31, {each} " for each in numbers) + "\n"


def add_years(library, folder, bodies):
    for year, body in bodies.items():
        library.add(report(folder, f"10-k-{year}", body, f"December 31, {year}"))


def cells(library, metric, periods):
    return library.table(metric, "Halvern", periods).blocks[0].rows[0].cells


def totals(statement):
    return [row.label for row in statement.rows if row.total]


QUARTER_ENDS = ("March 31", "June 30", "September 30", "December 31")
DATED = "".join(f"| Three months ended {day}, 2024 " for day in QUARTER_ENDS)
UNDER_A_YEAR = "".join(f"| Quarter Ended {day} " for day in QUARTER_ENDS) + "\n2024 | | | |"


@pytest.mark.parametrize("header", [DATED, UNDER_A_YEAR], ids=["dated", "under a year"])
def test_a_dash_for_a_quarter_that_has_not_ended_is_a_blank(library, tmp_path, header):
    quarters = f"""
    QUARTERLY RESULTS
    (In millions)
    {header}
    Revenues | $1,811 | $1,916 | $1,975 | $ —
    Licence fees | $ — | $12 | $14 | $ —
    """
    add_years(library, tmp_path, {2023: YEARS[2023]})
    library.add(report(tmp_path, "10-q", THIRD_QUARTER + quarters, "September 30, 2024", "10-Q"))
    assert library.ask("What was revenue in Q2 2024?").value == 1_916_000_000
    for asked in ("revenue in fiscal 2024", "revenue in Q4 2024", "licence fees in Q4 2024"):
        assert library.ask(f"What was {asked}?").status == "abstained"
    assert [cell.value for cell in cells(library, "revenue", "Q3FY2024,Q4FY2024,FY2024")] == [1_975_000_000, None, None]
    assert [cell.value for cell in cells(library, "Licence fees", "Q1FY2024,Q4FY2024")] == [0, None]
    assert library.screen("revenue", "FY2024").blocks[0].rows[0].cells[0].value is None
    for claim in ("fell 38.8% in fiscal 2024", "was $0 in the fourth quarter of 2024"):
        assert library.check(f"Halvern's revenue {claim}.").claims[0].status != "supported"


TAXED = {
    2023: f"""{INCOME}{years(2023, 2022)}Revenues | $9,320 | $8,764
    Income before income taxes | 2,229 | 2,076
    Provision for income taxes | 557 | 519
    Net income | 1,672 | 1,557
    """,
    2024: f"""SELECTED FINANCIAL DATA
    (In millions)
    {years(2024, 2023, 2022)}Revenues | $7,790 | $7,215 | $6,803
    Income before income taxes | 1,833 | 1,655 | 1,297
    {INCOME}{years(2024, 2023)}Revenues | $7,790 | $7,215
    Income before income taxes | 1,833 | 1,655
    Provision for income taxes | 458 | 397
    Net income | 1,375 | 1,258
    """,
}


def test_a_ratio_takes_its_figures_from_one_vintage(library, tmp_path):
    add_years(library, tmp_path, TAXED)
    assert library.ask("What was income before income taxes in 2022?").value == 1_297_000_000
    answer = library.ask("What was the effective tax rate in 2022?")
    assert answer.value == 25 and any("was later recast" in note for note in answer.notes)
    rates = [cell.value for cell in cells(library, "effective tax rate", "FY2022..FY2023")]
    assert rates == [25, pytest.approx(Decimal(39_700) / 1_655)]
    said = (library.check(f"Halvern's effective tax rate was {rate}% in 2022.") for rate in ("25.0", "40.0"))
    assert [each.claims[0].status == "supported" for each in said] == [True, False]


def test_a_ratio_that_was_never_on_one_basis_is_declined(library, tmp_path):
    later = TAXED[2024].replace("1,297", "1,297\nGross profit | 3,079 | 2,813 | 2,644")
    later = later.replace("$7,215\n", "$7,215\nGross profit | 3,079 | 2,813\n")
    add_years(library, tmp_path, TAXED | {2024: later})
    library.define("burden", "(gross_profit - pretax_income) / income_tax")
    [cell] = cells(library, "burden", "FY2022")
    assert cell.value is None and "on one basis" in cell.reason


def test_a_table_says_where_its_series_breaks(library, tmp_path):
    add_history(library, tmp_path)
    for metric, expected in (("revenue", [False, False, True, False]), ("net income", [False] * 4)):
        row = cells(library, metric, "FY2021..FY2024")
        assert [any(note.startswith("Break in the series") for note in cell.notes) for cell in row] == expected


def test_average_balances_are_no_balance_sheet():
    rows = """
    Loans | 1,402 | 1,311
    Total assets | 2,642 | 2,517
    Deposits | 2,301 | 2,204
    Total liabilities and equity | 2,642 | 2,517
    """
    averaged = BALANCES.replace("2024", "2024 Average balance").replace("2023", "2023 Average balance")
    found = (Books([ledger("bank", filing("Orrin Bancorp", head + rows))]) for head in (BALANCES, averaged))
    assert [len(books.statements["balance_sheet"]) for books in found] == [1, 0]


@pytest.mark.parametrize("margin", ["Gross profit", "Contribution"])
def test_revenue_is_never_the_sum_of_its_cost_and_what_is_left(library, tmp_path, margin):
    rows = f"Net revenues | $2,510 | $2,483\nCost of revenues | 703 | 689\n{margin} | 1,807 | 1,794"
    add_years(library, tmp_path, {2024: INCOME + years(2024, 2023) + rows})
    sheet = openpyxl.load_workbook(io.BytesIO(library.export(library.statements())))["Income statement"]
    assert [sheet["D6"].value, sheet["D8"].value] == [2_510_000_000, "=D6-D7"]


def test_what_is_left_of_a_total_is_no_total(library, tmp_path):
    rows = """Cash | 1,187 | 951
    Property | 3,721 | 3,658
    Total assets | 4,908 | 4,609
    Accounts payable | 846 | 903
    Long-term debt | 2,149 | 2,217
    Total liabilities | 2,995 | 3,120
    Total stockholders' equity | 1,913 | 1,489
    Total liabilities and stockholders' equity | 4,908 | 4,609
    """
    add_years(library, tmp_path, {2024: BALANCES + rows})
    [sheet] = library.statements()
    assert totals(sheet) == ["Total assets", "Total liabilities", "Total liabilities and stockholders' equity"]


def test_a_row_that_others_add_up_to_by_chance_is_no_total(library, tmp_path):
    rows = """Net income | 21,633 | 21,107
    Depreciation | 9,412 | 3,775
    Deferred taxes | 1,207 | 1,911
    Net change in other liabilities | 8,206 | 5,843
    Net cash provided by operating activities | 40,458 | 32,636
    """
    add_years(library, tmp_path, {2024: FLOWS + years(2024, 2023) + rows})
    assert totals(library.statements()[0]) == ["Net cash provided by operating activities"]


def investing(year, label, *paid):
    return f"""{FLOWS}{years(year, year - 1)}Purchases of property and equipment | (311) | (311)
    {label} | ({paid[0]}) | ({paid[1]})
    Net cash used in investing activities | ({311 + paid[0]}) | ({311 + paid[1]})
    """


def test_a_joined_row_has_a_label_that_holds_for_all_its_periods(library, tmp_path):
    general = "Acquisitions, net of cash acquired"
    bodies = {2023: investing(2023, general, 138, 55), 2024: investing(2024, "Acquisition of Brindle", 208, 138)}
    add_years(library, tmp_path, bodies)
    assert cells_of(library.statements()[0], general) == [-55, -138, -208]
    assert cells_of(library.statements(periods="FY2024")[0], "Acquisition of Brindle") == [-208]


def test_rows_that_name_different_businesses_stay_apart(library, tmp_path):
    named = {2022: ("Acquisition of Corvane", 138, 55), 2024: ("Acquisition of Brindle", 208, 17)}
    add_years(library, tmp_path, {year: investing(year, *row) for year, row in named.items()})
    assert cells_of(library.statements()[0], "Acquisition of Brindle") == [None, None, -17, -208]


def test_rows_that_are_recast_under_unchanged_totals_mark_their_column(library, tmp_path):
    moved = YEARS[2024].replace("| $951", "| $851").replace("1,402", "1,202").replace("3,658", "3,958")
    add_years(library, tmp_path, YEARS | {2024: moved})
    columns = library.statements()[1].columns
    assert [(each.recast_in, each.comparable) for each in columns[1:]] == [
        (None, True),
        ("10-k-2024", False),
        (None, True),
    ]


def test_a_footnotes_table_is_left_out_and_figures_in_cents_are_kept(library, tmp_path):
    rows = """Revenues | $2,510 | $2,483
    Cost of revenues (1) | 703 | 689
    Gross profit | 1,807 | 1,794
    Income taxes | 402 | 391
    Net income | 1,405 | 1,403
    | Cents | Cents
    Basic earnings per share | 10.21 | 10.19
    """
    note = """(1) Includes stock-based compensation as follows: | |
    Cost of revenues | 13 | 12
    Engineering | 59 | 45
    """
    add_years(library, tmp_path, {2024: INCOME + years(2024, 2023) + rows})
    assert [cell.citations[0].text for cell in library.statements()[0].rows[-1].cells] == ["10.19", "10.21"]
    noted = filing("Orrin Corp", INCOME + years(2024, 2023) + rows.partition("| Cents")[0] + note)
    [printed] = Books([ledger("noted", noted)]).statements["income"]
    assert printed.rows[-1].first.label == "Net income"


def test_a_skipped_quarter_is_an_empty_column_that_names_the_report_to_add(library, tmp_path):
    for day in ("March 31", "September 30"):
        rows = f"| Three months ended {day}, 2024\nRevenues | $1,975\nIncome taxes | 117\nNet income | 351"
        library.add(report(tmp_path, day[:3], INCOME + rows, f"{day}, 2024", "10-Q"))
    columns = library.statements(quarterly=True)[0].columns
    assert [(each.period[:2], bool(each.documents)) for each in columns] == [("Q1", True), ("Q2", False), ("Q3", True)]
    assert columns[1].notes[0].endswith("add the report for the period ending 2024-06-30.")


def test_a_workbooks_notes_say_each_thing_once(library, tmp_path):
    add_years(library, tmp_path, {year: body.replace("(In m", "(Unaudited)\n(In m") for year, body in YEARS.items()})
    sheet = openpyxl.load_workbook(io.BytesIO(library.export(library.statements())))["Notes"]
    notes = [(row, note) for name, row, _, note in sheet.iter_rows(values_only=True) if name == "Income statement"]
    assert notes[0][1].startswith("Recast") and ("Technology and product", "Printed as Engineering.") in notes
    assert [each for each in notes if "naudited" in each[1] or each[1].startswith("It is")] == [("All", "Unaudited.")]


def lines_of(body):
    return {fact.line: fact.label for fact in ledger("report", filing("Orrin Corp", body)).facts if fact.line}


def test_the_only_row_of_revenue_is_revenue_whatever_its_kind():
    first, fees = "Rental and other revenues | $179 | $180\n", "Parking and storage revenues | 11 | 12\n"
    costs = "Property operating expenses | 70 | 68\nOperating income | 109 | 112"
    assert lines_of(INCOME + years(2024, 2023) + first + costs)["revenue"] == "Rental and other revenues"
    assert "revenue" not in lines_of(INCOME + years(2024, 2023) + first + fees + costs)


def test_a_banks_subordinated_securities_are_debt_and_additions_to_real_estate_are_capex(library, tmp_path):
    rows = """Total assets | 1,985 | 2,042
    Deposits | 1,660 | 1,816
    Other borrowings | 75 | —
    Junior subordinated debt securities | 54 | 53
    Total liabilities | 1,789 | 1,869
    """
    add_years(library, tmp_path, {2024: BALANCES + rows})
    assert cells(library, "total debt", "FY2024")[0].value == 129_000_000
    label = "Additions to real estate properties"
    assert (
        lines_of(investing(2024, label, 32, 37).replace("Purchases of property and equipment", "Other"))["capex"]
        == label
    )


def test_a_name_that_is_a_possessive_gets_no_other():
    assert possessive(Books([ledger("report", filing("Orrin's Corporation", YEARS[2024]))])) == "Orrin's"


def test_a_screen_has_one_scale(library, tmp_path):
    add_years(library, tmp_path, {2024: YEARS[2024]})
    (path := tmp_path / "small.html").write_bytes(filing("Orrin Corp", YEARS[2024].replace("millions", "thousands")))
    library.add(path)
    blocks = library.screen("revenue", "FY2024").blocks
    assert [block.rows[0].cells[0].text for block in blocks] == ["$7,790 million", "$7.79 million"]
