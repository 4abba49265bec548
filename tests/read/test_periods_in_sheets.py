"""Users' own sheets: periods in any spelling, down the rows or across, and numbers that a comma makes doubtful."""

from datetime import date

import pytest

from tests.support.shapes import grids
from tieout.read import read
from tieout.store.derive import Original, ledger_of

TITLE = "Velmar Looms Inc.\nIncome statement (USD in thousands)\n"
HEADER = "Period,Revenue,Net income\n"
ENDS = ("2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31")
QUARTERS = [(date(2024, 3 * n + 1, 1), date.fromisoformat(end), 100_000 + 10_000 * n) for n, end in enumerate(ENDS)]
YEAR = (date(2024, 1, 1), date(2024, 12, 31), 460_000)
SPELLINGS = """\
31/03/2024;30/06/2024;30/09/2024;31/12/2024
01/01/2024;01/04/2024;01/07/2024;01/10/2024
1/1/24;4/1/24;7/1/24;10/1/24
31-03-24;30-06-24;30-09-24;31-12-24
20240331;20240630;20240930;20241231
03.2024;06.2024;09.2024;12.2024
2024M03;2024M06;2024M09;2024M12
Mar 24;Jun 24;Sep 24;Dec 24
Mar '24;Jun '24;Sept '24;Dec '24
31MAR2024;30JUN2024;30SEP2024;31DEC2024
Sunday, March 31, 2024;Sunday, June 30, 2024;Monday, September 30, 2024;Tuesday, December 31, 2024
3/31/2024 12:00:00 AM;6/30/2024 12:00:00 AM;9/30/2024 12:00:00 AM;12/31/2024 12:00:00 AM
31. März 2024;30. Juni 2024;30. September 2024;31. Dezember 2024
2024Q1;2024Q2;2024Q3;2024Q4
1Q24A;2Q24A;3Q24A;4Q24A
FY24 Q1;FY24 Q2;FY24 Q3;FY24 Q4
1st quarter 2024;2nd quarter 2024;Third Quarter 2024;Qtr 4 2024
Jan-Mar 2024;Apr-Jun 2024;Jul-Sep 2024;Oct-Dec 2024""".splitlines()


def ledger(source):
    return ledger_of(Original("a", "a.csv", (TITLE + source).encode()))


def revenue(source):
    return sorted((f.start, f.end, f.value) for f in ledger(source).facts if f.line == "revenue")


def rows(periods, form="{},{},{}\n"):
    return "".join(form.format(period, 100 + 10 * n, 10 + n) for n, period in enumerate(periods))


@pytest.mark.parametrize("spelling", SPELLINGS, ids=lambda spelling: spelling.partition(";")[0])
def test_quarters_in_any_spelling(spelling):
    periods = [f'"{period}"' for period in spelling.split(";")]
    assert revenue(HEADER + rows(periods)) == QUARTERS
    assert revenue(f",{','.join(periods)}\nRevenue,100,110,120,130\nNet income,10,11,12,13\n") == QUARTERS


@pytest.mark.parametrize(
    "source",
    [
        HEADER + rows(ENDS, ",,\n{},{},{}\n") + "2025-03-31,,\n",
        HEADER + rows(ENDS).replace("2024-09", f"{HEADER}2024-09"),
        "Year,Quarter,Revenue,Net income\n" + rows(["2024,1", ",2", ",3", ",4"]),
        f",{HEADER}" + rows(f"{n},{end}" for n, end in enumerate(ENDS)),
        "Period,Item,Value\n" + rows(ENDS, "{0},Revenue,{1}\n{0},Net income,{2}\n"),
    ],
    ids=["empty rows", "header repeated", "year apart", "rows numbered", "a row a figure"],
)
def test_layouts_with_periods_down_the_rows(source):
    assert revenue(source) == QUARTERS


@pytest.mark.parametrize("total", ["Total", "Grand Total:", "Total 2024", ""])
def test_a_total_row_spans_the_periods(total):
    assert revenue(f"{HEADER}{rows(ENDS)},,\n{total},460,46\n") == sorted([*QUARTERS, YEAR])


def test_one_years_total_is_not_taken_for_all_the_years():
    years = (rows(f"Q{n} {year}" for n in range(1, 5)) + "Total,460,46\n" for year in (2023, 2024))
    assert {value for _, _, value in revenue(HEADER + "".join(years))} == {value for _, _, value in QUARTERS}


def test_a_list_with_a_year_in_each_row_is_not_turned():
    source = "Loan,Due,Amount\nTerm loan,2027,500\nNotes,2029,300"
    assert grids(read(source.encode(), "a.csv")) == [[line.split(",") for line in source.split("\n")]]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (HEADER + rows(["03/04/2024", "03/05/2024", "03/06/2024"]), "03/04/2024 was read as March 4, 2024"),
        (rows(ENDS), "no header says what its figures are"),
        (HEADER + rows(ENDS) * 2, "its dates repeat"),
        (';2024;2023\nRevenue;"460,250";"410,100"\nCosts;9;8\nTax;2;1', "460,250 could part thousands or decimals"),
        ("\t2024\t2023\nRevenue\t460.250\t410.100", "taken to part decimals"),
    ],
)
def test_what_is_left_open_is_said(source, cause):
    assert cause in " ".join(read((TITLE + source).encode(), "a.csv").notices)


def test_points_part_thousands_between_semicolons_unless_a_number_shows_otherwise():
    grouped = ledger(";FY2024;FY2023\nRevenue;730.500;688.120\nNet income;51.750;9\n")
    assert (grouped.facts[0].value, "730.500" in grouped.notices[0]) == (730_500_000, True)
    decimal = ledger(";FY2024;FY2023\nRevenue;730.500;688.120\nNet income;51.75;9\n")
    assert (decimal.facts[0].value, decimal.notices) == (730_500, ())


def test_a_row_that_commas_in_its_numbers_have_split_is_left_out():
    split = ledger(",FY2024,FY2023\nRevenue,730,500,688,120\nAuditor,Brell\nNet income,900,800\n")
    assert [(fact.label, fact.value) for fact in split.facts] == [("Net income", 900_000), ("Net income", 800_000)]
    assert split.notices[0].startswith("Line 4 (Revenue,730,500,688,120) has more fields than its header")


def test_a_label_that_a_comma_has_split_is_joined():
    facts = ledger(",FY2024,FY2023\nSales, net,730,688\nNet income,90,80\n").facts
    assert (facts[0].label, facts[0].end.year, facts[0].value) == ("Sales, net", 2024, 730_000)


@pytest.mark.parametrize("header", ["2024,2023", "As of June 30, 2024", "Company,Velmar"])
def test_a_line_that_is_no_whole_header_costs_no_row(header):
    assert [fact.text for fact in ledger(f"{header}\nRevenue,730,688\n").facts if fact.origin == "table"] == [
        "730",
        "688",
    ]


@pytest.mark.parametrize("header", ["31 déc N", "Dec N-1", "Q1 n/a"])
def test_a_letter_in_place_of_a_year_is_left_as_it_is(header):
    [table] = read(f"Line;{header};2023\nRevenue;100;90\n".encode(), "a.csv").blocks
    assert table.rows[0][1].text == header


MONTHS = [(date(2024, n, 1), date(2024, n, last), 10_000 * n) for n, last in enumerate((31, 29, 31), 1)]


@pytest.mark.parametrize(
    "header", [",Jan 2024,Feb 2024,Mar 2024,YTD", ",2024,,,\n,Jan,Feb,Mar,YTD", ",31/01/24,29/02/24,31/03/24,YTD 2024"]
)
def test_a_column_for_the_year_to_date_leaves_the_months_beside_it_months(header):
    facts = ledger(f"{header}\nRevenue,10,20,30,60\nNet income,1,2,3,6\n").facts
    assert [(f.start, f.end, f.value) for f in facts if f.label == "Revenue"] == [*MONTHS, (None, None, 60_000)]


def test_german_months_with_no_year_and_their_sum():
    found = revenue(";2024;2024;2024;\n;Jan;Feb;Mrz;Summe\nRevenue;10;20;30;60\nNet income;1;2;3;6\n")
    assert found == sorted([*MONTHS, (date(2024, 1, 1), date(2024, 3, 31), 60_000)])


@pytest.mark.parametrize(
    ("unit", "value"),
    [
        *((unit, 12_500) for unit in ("T€", "in Tsd. EUR", "in Tausend Euro", "en milliers d'euros", "k€")),
        *((unit, 12_500_000) for unit in ("in Mio. EUR", "Mio. €", "M€", "en millones de euros", "in Millionen Euro")),
        *((unit, 12_500_000_000) for unit in ("Mrd. EUR", "EUR Mrd.", "en miles de millones de euros")),
    ],
)
def test_scales_as_european_sheets_write_them(unit, value):
    source = f"Velmar Looms GmbH\nIncome statement\n{unit};2024;2023\nRevenue;12,5;11,25\nNet income;1,1;0,9\n"
    first = ledger_of(Original("a", "a.csv", source.encode("cp1252"))).facts[0]
    assert (first.value, first.unit) == (value, "EUR")


@pytest.mark.parametrize("title", ["Mio Looms Inc.", "A loan of 5 Mio. EUR", "A loan of 5 M€", "Distances in miles"])
def test_a_name_or_an_amount_is_no_scale(title):
    source = f"{title}\nIncome statement\n,2024,2023\nRevenue,125,110\nNet income,11,9\n"
    assert [f.value for f in ledger_of(Original("a", "a.csv", source.encode())).facts if f.label == "Revenue"] == [
        125,
        110,
    ]
