"""Statements joined across a fictional company's filings."""

from dataclasses import replace
from decimal import Decimal

import pytest

import tieout
from tests.support.filings import filing, ledger
from tests.support.history import COMPANY, LAST_YEAR, YEARS, add_history, cells_of, report
from tieout.books.books import Books


@pytest.fixture(scope="module")
def halvern(tmp_path_factory):
    with tieout.Library(tmp_path_factory.mktemp("halvern")) as library:
        add_history(library, tmp_path_factory.mktemp("filings"))
        yield library


def test_every_year_is_from_the_latest_filing_to_print_it(halvern):
    income, balances, _ = halvern.statements("Halvern")
    assert [(each.period, *each.documents) for each in income.columns] == [
        ("FY2021", "10-k-2022"),
        ("FY2022", "10-k-2023"),
        ("FY2023", "10-k-2024"),
        ("FY2024", "10-k-2024"),
    ]
    assert cells_of(income, "Revenues") == [8_113, 8_764, 7_215, 7_790]
    assert cells_of(balances, "Total assets") == [5_310, 5_642, 6_011, 6_204]


def test_rows_keep_the_latest_order_labels_and_signs(halvern):
    income = halvern.statements()[0]
    assert [(row.label, row.total) for row in income.rows] == [
        ("Revenues", False),
        ("Cost of revenues", False),
        ("Gross profit", True),
        ("Technology and product", False),
        ("Restructuring", False),
        ("Operating income", True),
        ("Income taxes", False),
        ("Income from discontinued operations", False),
        ("Net income", True),
        ("Diluted earnings per share", False),
    ]
    assert cells_of(income, "Cost of revenues") == [-5_021, -5_377, -4_402, -4_711]
    assert income.rows[1].cells[0].citations[0].text == "5,021"
    assert cells_of(income, "Restructuring") == [-57, None, None, None]


def test_a_renamed_row_joins_its_past_by_the_figures_that_they_share(halvern):
    [row] = [row for row in halvern.statements()[0].rows if row.label == "Technology and product"]
    assert [cell.value for cell in row.cells] == [Decimal(-n * 10**6) for n in (1_204, 1_311, 1_158, 1_246)]
    assert row.cells[0].notes == ("10-k-2022 calls it Engineering.",)


def test_headings_are_rows_without_values(halvern):
    flows = halvern.statements()[2]
    assert [(row.label, row.level) for row in flows.rows[:2]] == [("Operating activities", 0), ("Net income", 1)]
    assert {cell.value for cell in flows.rows[0].cells} == {None}
    assert cells_of(flows, "Cash at beginning of year") == [402, 615, 733, 951]


def test_a_recast_and_its_break_of_basis_are_marked(halvern):
    columns = halvern.statements()[0].columns
    assert [(each.recast_in, each.comparable) for each in columns] == [
        (None, True),
        (None, True),
        ("10-k-2024", False),
        (None, True),
    ]
    assert "9,320 in 10-k-2023" in columns[2].notes[0]


def test_as_reported_takes_each_year_from_its_own_report(halvern):
    income = halvern.statements(as_reported=True)[0]
    assert cells_of(income, "Revenues") == [8_113, 8_764, 9_320, 7_790]
    assert [each.comparable for each in income.columns] == [True, True, True, False]
    assert not any(each.recast_in for each in income.columns)


def test_quarters_are_derived_where_they_add_up(halvern):
    income, balances, flows = halvern.statements(None, LAST_YEAR, periods="Q3FY2024..Q4FY2024")
    assert [each.derived for each in income.columns] == [False, True]
    assert cells_of(income, "Revenues") == [1_975, 7_790 - 5_702]
    assert cells_of(balances, "Total assets") == [6_120, 6_204]
    assert cells_of(flows, "Cash at beginning of year") == [None, 1_010]
    assert cells_of(flows, "Cash at end of year") == [None, 1_187]
    per_share = income.rows[-1].cells[1]
    assert per_share.value is None and "does not add up" in per_share.reason
    assert [each.text for each in income.rows[0].cells[1].citations] == ["$7,790", "$5,702"]


def test_no_quarter_is_derived_across_a_recast_that_may_lie_between_its_parts(halvern):
    income, _, flows = halvern.statements(periods="Q3FY2024..Q4FY2024")
    assert cells_of(income, "Revenues") == [1_975, None]
    assert "different bases" in income.rows[0].cells[1].reason
    assert cells_of(flows, "Dividends paid") == [None, -289]


def test_quarterly_has_every_quarter_that_can_be_had(halvern):
    assert [each.period for each in halvern.statements(quarterly=True)[0].columns] == ["Q3 FY2024", "Q4 FY2024"]


def test_a_period_that_no_filing_has_is_an_empty_column_with_its_reason(halvern):
    income = halvern.statements(periods="FY2020..FY2021")[0]
    assert cells_of(income, "Net sales") == [None, 8_113]
    assert income.rows[0].cells[0].reason == (
        "No filing prints this statement for fiscal 2020: add the report for the period ending 2020-12-31."
    )


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"company": "Brindle"}, "no company named Brindle"),
        ({"periods": "FY2001"}, "no statement for those periods"),
        ({"periods": "soon"}, "not a period"),
    ],
)
def test_what_cannot_be_set_out_gets_its_cause(halvern, asked, message):
    with pytest.raises(tieout.InputError, match=message):
        halvern.statements(**asked)


def test_two_companies_need_a_name(library, tmp_path, demo_10k):
    add_history(library, tmp_path)
    library.add(demo_10k)
    with pytest.raises(tieout.InputError, match="2 companies"):
        library.statements()
    assert library.statements(None, demo_10k)[0].company.startswith("Tarnwick")


def test_a_document_without_statements_says_so(library, tmp_path):
    (tmp_path / "a.html").write_bytes(filing(COMPANY, "We make pumps, and sold 4,000 of them in 2024."))
    with pytest.raises(tieout.InputError, match="No statement was found"):
        library.statements(None, tmp_path / "a.html")


def test_rows_of_one_name_in_different_parts_stay_apart(library, tmp_path):
    body = """
        CONSOLIDATED STATEMENTS OF CASH FLOWS
        (In millions)
        | Year ended December 31, {0} | Year ended December 31, {1}
        Net income | 100 | 100
        Other | {2} | {2}
        Net cash provided by operating activities | 1{2} | 1{2}
        Purchases of equipment | (40) | (40)
        {3}
        Net cash used in investing activities | (4{4}) | (4{4})
    """
    for year, other, investing in ((2021, 11, ""), (2024, 12, "Other | (7) | (7)")):
        text = body.format(year, year - 1, other, investing, 7 if investing else 0)
        library.add(report(tmp_path, f"10-k-{year}", text, f"December 31, {year}"))
    others = [[cell.value for cell in row.cells] for row in library.statements()[0].rows if row.label == "Other"]
    assert others == [[11e6, 11e6, 12e6, 12e6], [None, None, -7e6, -7e6]]


def test_statements_without_titles_are_known_by_their_rows(library, tmp_path):
    untitled = "\n".join(
        "The notes are part of these." if line.isupper() else line for line in YEARS[2024].splitlines()
    )
    library.add(report(tmp_path, "untitled", untitled, "December 31, 2024"))
    assert [each.statement for each in library.statements()] == ["income", "balance_sheet", "cash_flow"]


def test_a_subsidiary_that_files_with_its_parent_is_left_out(library, tmp_path):
    statement = (
        "{}\nCONSOLIDATED STATEMENTS OF INCOME\n(In millions)\n| 2024 | 2023\nRevenues | {} | 10\nNet income | 5 | 4"
    )
    body = "\n".join((statement.format("Ostry Gas Company", 312), statement.format(COMPANY, 987)))
    library.add(report(tmp_path, "joint", body, "December 31, 2024"))
    assert cells_of(library.statements()[0], "Revenues") == [10, 987]
    assert [fact.owner for fact in library.facts() if fact.text == "312"] == [
        (tieout.Owner("entity", "Ostry Gas Company"),)
    ]


def test_a_row_of_an_older_filing_repeats_no_heading(library, tmp_path):
    title = (
        "CONSOLIDATED STATEMENTS OF INCOME\n(In millions)\n| Year ended December 31, {} | Year ended December 31, {}"
    )
    older = """
        Revenues | 905 | 811
        Wages | 402 | 377
        Unusual items: | |
        Restructuring | 13 | 17
        Other costs: | |
        Rent | 118 | 109
        Total expenses | 533 | 503
        Net income | 372 | 308
    """
    latest = """
        Revenues | 987 | 905
        Expenses: | |
        Wages | 431 | 402
        Rent | 125 | 131
        Total expenses | 556 | 533
        Net income | 431 | 372
    """
    for year, rows in ((2023, older), (2024, latest)):
        library.add(report(tmp_path, f"10-k-{year}", title.format(year, year - 1) + rows, f"December 31, {year}"))
    assert [(row.label, row.level) for row in library.statements()[0].rows][1:6] == [
        ("Expenses", 0),
        ("Wages", 1),
        ("Unusual items", 1),
        ("Restructuring", 2),
        ("Rent", 1),
    ]


def test_an_inferred_concept_joins_a_tagged_one():
    def printed(year, label, concept):
        body = f"CONSOLIDATED STATEMENTS OF INCOME\n| {year}\nRevenues | $800\n{label} | {year % 99}\nNet income | 70"
        read = ledger(f"10-k-{year}", filing(COMPANY, body, ended=f"December 31, {year}"))
        facts = (replace(fact, concept=concept) if fact.label == label else fact for fact in read.facts)
        return replace(read, facts=tuple(facts))

    books = Books([printed(2024, "Licences", "us-gaap:RoyaltyExpense"), printed(2020, "Dues", "RoyaltyExpense")])
    assert [fact.label for fact in books.statement_rows["income"][1].facts] == ["Licences", "Dues"]
