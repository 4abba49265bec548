from datetime import date

import pytest

from tests.support.filings import filing
from tieout import InputError

M = 10**6


def row_of(library, metric, periods, company="Tarnwick"):
    [block] = library.table(metric, company, periods).blocks
    return block.rows[0]


def values(row):
    return [cell.value and float(cell.value) for cell in row.cells]


@pytest.mark.parametrize(
    ("metric", "wanted"),
    [
        ("revenue", [1172.3 * M, 1284.6 * M]),
        ("operating_cash_flow", [135 * M, 188.7 * M]),
        ("FCF", [87.1 * M, 130.4 * M]),
        ("EPS", [1.93, 2.71]),
        ("Industrial Flow sales", [407.2 * M, 398.7 * M]),
        ("capex as a share of revenue", [100 * 47.9 / 1172.3, 100 * 58.3 / 1284.6]),
        ("revenue growth", [100 * (1172.3 / 1065.8 - 1), 100 * (1284.6 / 1172.3 - 1)]),
    ],
)
def test_a_metric_is_any_words_that_name_a_figure(demo_library, metric, wanted):
    row = row_of(demo_library, metric, "FY2023..FY2024")
    assert values(row) == pytest.approx(wanted)
    for cell in row.cells:
        again = demo_library.compute(cell.program)
        assert (again.value, again.citations, cell.derived) == (cell.value, cell.citations, False)


@pytest.mark.parametrize("metric", ["share price", "dividend yield", "P/E ratio", "market cap"])
def test_no_row_of_a_filing_stands_for_a_measure_of_the_market(demo_library, metric):
    [cell] = row_of(demo_library, metric, "FY2024").cells
    assert cell.value is None and "comes from the market" in cell.reason


def test_a_quarter_that_no_filing_prints_is_derived_and_marked(demo_library):
    third, fourth = row_of(demo_library, "revenue", "Q3FY2024..Q4FY2024").cells
    assert (third.value, third.derived, fourth.value, fourth.derived) == (328_700_000, False, 336_400_000, True)
    assert [citation.document for citation in fourth.citations] == ["tarnwick-10-k-2024", "tarnwick-10-q-2024-q3"]
    assert not row_of(demo_library, "net debt", "Q4FY2024").cells[0].derived


@pytest.mark.parametrize(
    ("metric", "period", "reason"),
    [
        ("revenue", "FY2019", "no Tarnwick Pumps filing that reports fiscal 2019"),
        ("revenue", "FY2030", "does not forecast"),
        ("EPS", "Q4FY2024", "does not add up"),
        ("revenue growth", "FY2022", "do not state revenue for fiscal 2021, to compare with"),
        ("DSO", "FY2022", "not found: accounts receivable"),
        ("net debt", "FY2022", "do not state net debt for fiscal 2022"),
        ("submarine sales", "FY2024", "submarine"),
        # The quarter has no figure by segment, and the whole company's must not stand in for one.
        ("Industrial segment net sales", "Q4FY2024", "do not state Industrial Flow net sales for Q4 fiscal 2024"),
    ],
)
def test_an_empty_cell_has_its_reason(demo_library, metric, period, reason):
    [cell] = row_of(demo_library, metric, period).cells
    assert (cell.value, cell.text, cell.citations) == (None, "", ())
    assert reason in cell.reason


@pytest.mark.parametrize(
    ("periods", "columns"),
    [
        (None, "FY2022, FY2023, FY2024"),
        ("fy24..fy22", "FY2024, FY2023, FY2022"),
        ("2023-2024", "FY2023, FY2024"),
        (["Q3 2024", "4Q24", "2024Q1", "FY2024", "2024"], "Q3 FY2024, Q4 FY2024, Q1 FY2024, FY2024"),
        ("Q4FY2023..Q2FY2024", "Q4 FY2023, Q1 FY2024, Q2 FY2024"),
        ("H1FY2024; 9M 2024", "H1 FY2024, 9M FY2024"),
        ("TTM Q3 FY2024, LTM", "TTM Q3 FY2024, FY2024"),
        ("last 2 quarters", "Q3 FY2024, Q4 FY2024"),
    ],
)
def test_periods_as_people_write_them(demo_library, periods, columns):
    [block] = demo_library.table("revenue", "trnw", periods).blocks
    assert ", ".join(column.period for column in block.columns) == columns


@pytest.mark.parametrize(
    ("metrics", "company", "periods", "cause"),
    [
        ([], "Tarnwick", None, "metrics must be one or more"),
        (["revenue", 7], "Tarnwick", None, "metrics must be one or more"),
        ("revenue in 2023", "Tarnwick", None, "names a period"),
        ("revenue", "Zenith", None, "no company named Zenith"),
        ("revenue", "Tarnwick", "soon", "'soon' is not a period"),
        ("revenue", "Tarnwick", "FY2023..Q1FY2024", "different lengths"),
        ("revenue", "Tarnwick", "Q1FY2000..Q1FY2024", "over 40 periods"),
        ("revenue", "Tarnwick", " , ", "periods are empty"),
    ],
)
def test_bad_requests_name_their_cause(demo_library, metrics, company, periods, cause):
    with pytest.raises(InputError, match=cause):
        demo_library.table(metrics, company, periods)


def add(library, folder, company, body, **cover):
    (path := folder / f"{len(library.list())}.html").write_bytes(filing(company, body, **cover))
    library.add(path)


def income(ended, revenue, heading="Year ended", years="2024 | 2023", currency="Dollars"):
    columns = " | ".join(f"{heading} {ended}, {year}" for year in years.split(" | "))
    return f"""
        CONSOLIDATED STATEMENTS OF INCOME
        ({currency} in millions) | {columns}
        Revenue | {revenue} | {revenue - 50}
        Cost of sales | 100 | 90
        Net income | 40 | 30
    """


def test_each_company_keeps_its_calendar_and_currency(library, tmp_path):
    add(library, tmp_path, "Orvale Glass, Inc.", income("June 30", 700), ended="June 30, 2024")
    add(library, tmp_path, "Quessant SA", income("December 31", 480, currency="Euros"))
    add(library, tmp_path, "Orvale Mining Ltd", income("December 31", 300))
    glass, quessant = library.table("revenue", ["Orvale Glass", "quessant"], "FY2024").blocks
    assert (glass.calendar, quessant.calendar) == ("Fiscal year ends in June", "Fiscal year ends in December")
    assert (glass.columns[0].start, glass.columns[0].end) == (date(2023, 7, 1), date(2024, 6, 30))
    assert [block.rows[0].cells[0].text for block in (glass, quessant)] == ["$700 million", "€480 million"]
    assert row_of(library, "Quessant's revenue", "FY2024", "Orvale Glass").cells[0].value is None
    with pytest.raises(InputError, match="more than one company"):
        library.table("revenue", "Orvale")


def test_a_headcount_is_not_carried_into_later_periods(library, tmp_path):
    staff = "As of December 31, 2024, we had 1,200 employees."
    add(library, tmp_path, "Orvale Glass, Inc.", f"{staff}\n{income('December 31', 700)}")
    quarter = income("March 31", 200, "Three months ended", "2025 | 2024")
    add(library, tmp_path, "Orvale Glass, Inc.", quarter, form="10-Q", ended="March 31, 2025")
    assert values(row_of(library, "revenue", "FY2024, TTM", "Orvale")) == [700 * M, 750 * M]
    year, trailing = row_of(library, "employees", "FY2024, TTM", "Orvale").cells
    assert (year.value, trailing.value) == (1200, None)
    assert "as of 2024-12-31" in trailing.reason


def test_a_calendar_of_weeks_is_shown_with_its_printed_dates(library, tmp_path):
    add(library, tmp_path, "Orvale Glass, Inc.", income("September 28", 700), ended="September 28, 2024")
    [block] = library.table("revenue", "Orvale", "FY2024").blocks
    assert block.calendar == "Fiscal year ends near the end of September (52 or 53 weeks)"
    assert block.columns[0].end == date(2024, 9, 28)


def test_names_with_commas_between_them_are_a_row_each(demo_library):
    asked = "cash, total debt, selling, general and administrative, and capex"
    rows = demo_library.table(asked, "Tarnwick", "FY2024").blocks[0].rows
    assert [row.metric for row in rows] == ["cash", "total debt", "selling, general and administrative", "capex"]
    assert [row.cells[0].value for row in rows][:2] == [142_600_000, 375_000_000]


@pytest.mark.parametrize(("printed", "notes"), [("171", 1), ("160", 0)])
def test_a_formula_notes_the_filings_own_figure_where_that_differs(library, tmp_path, printed, notes):
    body = f"""
        CONSOLIDATED STATEMENTS OF CASH FLOWS
        (In millions)
        | Year ended December 31, 2024
        Net cash provided by operating activities | $240
        Purchases of property and equipment | (80)
        Net cash used in investing activities | (80)
        LIQUIDITY
        (In millions)
        | Year ended December 31, 2024
        Proceeds from sales of equipment | $11
        Free cash flow | {printed}
    """
    (tmp_path / "a.html").write_bytes(filing("Orvale Glass, Inc.", body))
    library.add(tmp_path / "a.html")
    [cell] = library.table("FCF", "Orvale", "FY2024").blocks[0].rows[0].cells
    own = "The filing prints its own Free cash flow for fiscal 2024, $171 million (a). The formula gives $160 million."
    assert (cell.value, cell.notes) == (160_000_000, (own,) * notes)
