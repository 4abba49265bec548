import json
from decimal import Decimal

import pytest

from tests.support.edgar import CIK, FACTS
from tests.support.filings import filing
from tests.support.loopback import Sent


def year(ended, value, filed=None, form="10-K"):
    filed = filed or ended + 1
    stamp = {"accn": f"0009999999-{filed % 100}-000001", "fy": filed - 1, "fp": "FY", "form": form}
    return {"start": f"{ended}-01-01", "end": f"{ended}-12-31", "val": value, "filed": f"{filed}-02-21", **stamp}


def company_facts(**concepts):
    units = {name: {"units": {"USD/shares" if "PerShare" in name else "USD": rows}} for name, rows in concepts.items()}
    return {"cik": CIK, "entityName": "TARNWICK PUMPS INC /DE/", "facts": {"us-gaap": units}}


SALES = [year(2018, 801_000_000), year(2019, 850_000_000), year(2024, 1_284_600_000)]


@pytest.fixture
def fetched(edgar, library):
    def fetched(**concepts):
        edgar.routes[FACTS] = company_facts(**concepts)
        assert not any(outcome.error for outcome in library.fetch("TRNW"))
        return library

    return fetched


def test_a_period_that_no_filing_covers_is_cited_as_a_feed(fetched):
    library = fetched(Revenues=SALES, GrossProfit=[year(2019, 340_000_000)])
    answer = library.ask("Tarnwick gross margin in 2019?")
    assert answer.value == 40
    assert {(each.kind, each.document, each.page) for each in answer.citations} == {
        ("feed", "trnw-company-facts", None)
    }
    assert answer.citations[0].column == "2019-01-01 to 2019-12-31, in the 10-K filed on 2020-02-21"
    assert library.compute(answer.program).value == 40
    assert [each.kind for each in library.ask("Tarnwick sales in 2024?").citations] == ["cell"]


def test_a_feed_and_a_filing_join_in_one_answer(fetched):
    answer = fetched(Revenues=SALES).ask("By how much did Tarnwick's revenue change from 2019 to 2024, in dollars?")
    assert (answer.value, {each.kind for each in answer.citations}) == (434_600_000, {"cell", "feed"})


def test_a_value_goes_by_its_own_dates_and_its_last_filing(fetched):
    later_copy, in_a_proxy = year(2019, 845_000_000, filed=2022), year(2019, 845, filed=2023, form="DEF 14A")
    library = fetched(Revenues=[*SALES, later_copy, in_a_proxy])
    answer = library.ask("Tarnwick revenue in 2019?")
    assert answer.value == 845_000_000
    assert "first filed as 850,000,000" in " ".join(answer.notes)
    assert library.ask("Tarnwick revenue in 2021?").status == "abstained"  # the later copy's `fy`


def test_a_fourth_quarter_is_the_year_less_nine_months(fetched):
    nine_months = year(2019, 600_000_000, form="10-Q") | {"end": "2019-09-30", "filed": "2019-11-01", "fp": "Q3"}
    quarter = nine_months | {"start": "2019-07-01", "val": 210_000_000}
    library = fetched(Revenues=[*SALES, nine_months, quarter])
    assert [library.ask(f"Tarnwick revenue in Q{n} 2019?").value for n in (3, 4)] == [210_000_000, 250_000_000]


NINE_MONTHS = year(2019, 600_000_000, form="10-Q") | {"end": "2019-09-30", "filed": "2019-11-01"}


@pytest.mark.parametrize(
    "concepts",
    [
        {"Revenues": [*SALES, NINE_MONTHS, NINE_MONTHS | {"val": 400_000_000, "filed": "2020-11-01"}]},
        {"Revenues": [*SALES, NINE_MONTHS, year(2019, 700_000_000, filed=2021)]},
        {"Revenues": SALES, "SalesRevenueNet": [year(2019, 820_000_000), NINE_MONTHS]},
        {"Revenues": [SALES[2], NINE_MONTHS], "SalesRevenueNet": [SALES[1], NINE_MONTHS | {"val": 580_000_000}]},
    ],
    ids=["months recast", "year recast", "months of another concept", "year of another concept"],
)
def test_no_quarter_is_derived_from_figures_on_two_bases(fetched, concepts):
    library = fetched(**concepts)
    assert library.ask("Tarnwick revenue in Q4 2019?").status == "abstained"
    assert "trnw-company-facts" in [entry.name for entry in library.list()]


def test_shares_at_a_years_end_are_not_the_covers_count_of_some_weeks_later(edgar, library):
    def count(day, shares):
        row = year(2019, shares) | {"end": day}
        return {"units": {"shares": [{key: value for key, value in row.items() if key != "start"}]}}

    edgar.routes[FACTS] = facts = company_facts(Revenues=SALES)
    facts["facts"]["us-gaap"]["CommonStockSharesOutstanding"] = count("2019-12-31", 50_000_000)
    facts["facts"]["dei"] = {"EntityCommonStockSharesOutstanding": count("2020-01-10", 49_000_000)}
    library.fetch("TRNW")
    assert library.ask("How many shares did Tarnwick have outstanding at the end of 2019?").value == 50_000_000


def test_a_tag_that_is_not_what_the_filing_prints_fills_nothing(fetched):
    library = fetched(Revenues=[year(2019, 85_000_000), year(2024, 128_000_000)])
    assert library.ask("Tarnwick revenue in 2019?").status == "abstained"


def test_a_concept_that_means_something_else_fills_no_year(fetched):
    other = [year(2018, 30_000_000), year(2019, 35_000_000)]
    library = fetched(Revenues=SALES, InterestExpense=[year(2019, 12_000_000)], InterestAndDebtExpense=other)
    assert [library.ask(f"Tarnwick interest expense in {n}?").value for n in (2018, 2019)] == [None, 12_000_000]


@pytest.mark.parametrize(("part", "earlier"), [(40_000_000, 38_000_000), (10_000_000, None)])
def test_depreciation_stands_for_a_missing_total_only_if_it_is_that_total_elsewhere(fetched, part, earlier):
    parts = [year(2018, 38_000_000), year(2019, part)]
    library = fetched(Revenues=SALES, DepreciationAndAmortization=[year(2019, 40_000_000)], Depreciation=parts)
    assert library.ask("Tarnwick depreciation and amortization in 2018?").value == earlier


@pytest.mark.parametrize(
    ("concepts", "row"),
    [
        ({"DepreciationAndAmortization": {2019: 41}, "OtherDepreciationAndAmortization": {2020: 11}}, [41, None]),
        ({"OtherDepreciationAndAmortization": {2019: 10, 2020: 11}}, [None, None]),
        ({"OtherDepreciationAndAmortization": {2019: 41, 2020: 44}}, [41, 44]),
        ({"AmortizationOfIntangibleAssets": {2020: 35}}, [None, 44]),
    ],
)
def test_a_line_whose_tag_changes_keeps_one_meaning_or_is_empty(fetched, concepts, row):
    parts = {"Depreciation": {2019: 9, 2020: 9}, "AmortizationOfIntangibleAssets": {2019: 32, 2020: 35}}
    tagged = {name: [year(n, m * 10**6) for n, m in each.items()] for name, each in (parts | concepts).items()}
    table = fetched(Revenues=SALES, **tagged).table("depreciation and amortization", "TRNW", "FY2019..FY2020")
    assert [cell.value and cell.value / 10**6 for cell in table.blocks[0].rows[0].cells] == row


def test_a_banks_fees_are_not_its_revenue(fetched):
    library = fetched(
        RevenueFromContractWithCustomerExcludingAssessedTax=[year(2019, 20_000_000)],
        InterestIncomeExpenseNet=[year(2019, 150_000_000)],
        NoninterestIncome=[year(2019, 30_000_000)],
    )
    assert library.ask("Tarnwick revenue in 2019?").value == 180_000_000


def test_figures_per_share_from_before_a_split_are_left_out(fetched):
    earnings = [year(2018, 6.0), year(2019, 6.4), year(2019, 1.6, filed=2021), year(2024, 2.71)]
    library = fetched(Revenues=SALES, EarningsPerShareDiluted=earnings)
    assert [library.ask(f"Tarnwick diluted EPS in {n}?").value for n in (2018, 2019)] == [None, Decimal("1.6")]


def test_check_uses_the_feed(fetched):
    library = fetched(Revenues=SALES)
    assert library.check("Tarnwick's revenue was $850 million in 2019.").label == "accurate"
    [claim] = library.check("Tarnwick's revenue was $801 million in 2019.").claims
    assert (claim.status, claim.correction, claim.citations[0].kind) == ("wrong", "$850 million", "feed")


def test_every_other_command_takes_a_feed_in_its_stride(fetched):
    library = fetched(Revenues=SALES)
    assert library.search("Tarnwick revenue 2019") and library.ties()
    assert library.export(library.table("revenue", "Tarnwick", "FY2018..FY2024"), format="csv").count(b"850000000") == 1
    assert library.export(library.ask("Tarnwick revenue in 2019?")).startswith(b"PK")
    library.remove("trnw-10-k-2025-02-21")
    assert library.ask("Tarnwick revenue in 2024?").value == 1_284_600_000
    assert library.ask("Why did Tarnwick's revenue rise in 2019?").status == "abstained"
    assert library.check("Tarnwick makes pumps.").label != "accurate"


def test_a_feed_that_reaches_past_the_filings_empties_no_row_of_a_table(fetched):
    later = [year(ended, 1_300_000_000 + ended) for ended in range(2025, 2030)]
    library = fetched(Revenues=[*SALES, *later], PreferredStockDividendsIncomeStatementImpact=[year(2018, 4_000_000)])
    [block] = library.table(
        ["Industrial Flow sales", "preferred dividends"], "Tarnwick", "FY2018, FY2024..FY2029"
    ).blocks
    assert [[cell.value for cell in row.cells[:2]] for row in block.rows] == [[None, 398_700_000], [4_000_000, None]]


def test_facts_are_replaced_once_there_is_a_newer_report(edgar, fetched):
    library = fetched(Revenues=SALES)
    library.fetch("TRNW")
    assert edgar.paths.count(FACTS) == 1
    edgar.file("10-Q", "2026-05-01", "2026-03-31", filing("Tarnwick Pumps, Inc.", "", "10-Q", "March 31, 2026"))
    fetched(Revenues=[*SALES, year(2025, 1_400_000_000)])
    assert sorted(entry.name for entry in library.list()) == ["trnw-10-k-2025-02-21", "trnw-company-facts"]
    assert library.ask("Tarnwick revenue in 2025?").value == 1_400_000_000


@pytest.mark.parametrize("body", [b"<html>Maintenance</html>", b'{"cik": 1, "facts": {"us-gaap": {"Revenues": {"un'])
def test_malformed_facts_leave_the_old_ones_and_the_filing(edgar, fetched, body):
    library = fetched(Revenues=SALES[:2])
    edgar.routes[FACTS] = Sent(body)
    assert [outcome.status for outcome in library.fetch("TRNW")] == ["unchanged", "failed"]
    assert library.ask("Tarnwick revenue in 2019?").value == 850_000_000


def test_recorded_ifrs_facts_are_read(library, shared):
    file = shared / "data/api/sec/companyfacts_lpa_ifrs.json"
    rows = json.loads(file.read_bytes(), parse_float=Decimal)["facts"]["ifrs-full"]["Revenue"]["units"]["USD"]
    row = max(
        (row for row in rows if row["start"] == "2023-01-01" and row["end"] == "2023-12-31"), key=lambda r: r["filed"]
    )
    assert library.ask("What was revenue in 2023?", file).value == row["val"]


def test_what_the_feed_cannot_hold_is_unverified_and_not_accused(fetched):
    library = fetched(Revenues=[*SALES, year(2025, 1_400_000_000)])
    for ended in (2019, 2025):
        assert library.check(f"Tarnwick's Industrial Flow sales were $377.3 million in {ended}.").label == "unverified"


def test_a_question_with_no_period_does_not_get_a_line_that_the_feed_dropped_long_ago(fetched):
    library = fetched(Revenues=SALES, PreferredStockDividendsIncomeStatementImpact=[year(2018, 4_000_000)])
    assert [library.ask(f"Tarnwick's preferred dividends{when}?").value for when in ("", " in 2018")] == [
        None,
        4_000_000,
    ]
