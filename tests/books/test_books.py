from datetime import date
from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.books.books import Books
from tieout.core.errors import ProgramError
from tieout.core.period import Calendar, Period, Span
from tieout.ledger.lines import LINES
from tieout.program.constraints import check
from tieout.program.execute import run
from tieout.program.metrics import METRICS, Binder, parts_of

YEAR = """
    CONSOLIDATED STATEMENTS OF INCOME
    (In millions, except per share amounts)
    | Year ended December 31, 2023 | Year ended December 31, 2022
    Net sales | $900 | $800
    Cost of sales | (600) | (550)
    Net income | 90 | 70
    Diluted earnings per share | 1.80 | 1.40
"""
INTERIM = """
    CONDENSED CONSOLIDATED STATEMENTS OF INCOME
    (In millions, except per share amounts)
    | Three months ended Sept. 30, 2024 | Nine months ended Sept. 30, 2024 | Nine months ended Sept. 30, 2023
    Net sales | $260 | $730 | $660
    Cost of sales | 170 | 480 | 640
    Net income | 28 | 75 | 64
    Diluted earnings per share | 0.56 | 1.50 | 1.28
"""


def books_of(*ledgers):
    books = Books(ledgers)
    return books, Binder(lambda name, span: books.lines[name].at(span) if name in books.lines else None)


@pytest.fixture(scope="module")
def orvale():
    year = ledger("year", filing("Orvale Glass, Inc.", YEAR, ended="December 31, 2023"))
    return books_of(year, ledger("interim", filing("Orvale Glass, Inc.", INTERIM, "10-Q", "September 30, 2024")))


@pytest.mark.parametrize(
    ("span", "millions"),
    [(Span.of(2023, 4, 1), 240), (Span.of(2024, 3, 4), 970), (Span.of(2024, 2, 2), 470)],
    ids=["fourth quarter", "trailing twelve months", "first half"],
)
def test_flows_are_derived_from_other_periods(orvale, span, millions):
    books, binder = orvale
    bound = binder.bind("revenue", span)
    assert run(bound.text, books.facts).value.value == millions * 10**6
    assert "derived" in bound.notes[0]


def test_per_share_figures_and_unreachable_periods_are_not_derived(orvale):
    _, binder = orvale
    assert binder.bind("eps_diluted", Span.of(2023, 4, 1)) is None
    assert binder.bind("revenue", Span.of(2024, 1, 1)) is None


def test_costs_take_their_canonical_sign(orvale):
    books, binder = orvale
    assert run(binder.bind("gross_profit", Span.of(2023)).text, books.facts).value.value == 300 * 10**6


def test_a_derived_cost_cannot_be_negative(orvale):
    books, binder = orvale
    with pytest.raises(ProgramError, match="different bases"):
        check(run(binder.bind("cost_of_revenue", Span.of(2023, 4, 1)).text, books.facts))


def test_the_latest_filing_wins_with_a_note():
    first = ledger("first", filing("Orvale Glass, Inc.", YEAR, ended="December 31, 2023"))
    later = YEAR.replace("2023", "2024").replace("2022", "2023").replace("$800", "$880")
    books, _ = books_of(first, ledger("later", filing("Orvale Glass, Inc.", later)))
    bound = books.lines["revenue"].at(Span.of(2023))
    assert books.facts[bound.text].text == "$880"
    assert "$900 in first" in bound.notes[0]
    assert books.facts[books.lines["revenue"].at(Span.of(2023), original=True).text].text == "$900"


@pytest.fixture(scope="module")
def tarnwick(demo_library):
    return books_of(*demo_library._ledgers(None))


def test_there_are_sixty_metrics_and_each_runs(tarnwick):
    books, binder = tarnwick
    names = [name for name in METRICS if name not in LINES]
    assert len(names) >= 60
    bounds = {name: binder.bind(name, Span.of(2024)) for name in names}
    # The demo counts its shares only on its cover, weeks after the year's end.
    unbound = {name for name, bound in bounds.items() if bound is None and not name.endswith("per_share")}
    # Nor is it a bank, an insurer or a property company: tests/ledger/test_lines_by_industry.py runs their metrics.
    trades = {"net_interest_income", "gross_loans", "premiums_earned", "total_investments", "funds_from_operations"}
    assert all(parts_of(name) & trades for name in unbound)
    assert all(run(bound.text, books.facts).value.unit for bound in filter(None, bounds.values()))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ebitda_margin", 100 * (186_600 + 44_700) / 1_284_600),
        ("return_on_equity", 100 * 132_300 / ((672_000 + 607_000) / 2)),
        ("quick_ratio", (142_600 + 198_400) / 232_600),
        ("net_debt_to_ebitda", (30_000 + 345_000 - 142_600) / (186_600 + 44_700)),
        ("interest_coverage", 186_600 / 19_800),
        ("days_inventory_outstanding", 365 * (196_400 + 204_700) / 2 / 796_500),
        ("free_cash_flow_per_share", (188_700 - 58_300) / 48_900),
        ("retention_ratio", 1 - 38_600 / 132_300),
        ("return_on_invested_capital", 100 * 186_600 * (1 - 37_300 / 169_600) / ((904_400 + 848_100) / 2)),
    ],
)
def test_metrics(tarnwick, name, expected):
    books, binder = tarnwick
    value = run(binder.bind(name, Span.of(2024)).text, books.facts).value.value
    assert abs(value - Decimal(expected)) < Decimal("1e-9")


@pytest.mark.parametrize(
    ("calendar", "period", "span"),
    [
        (Calendar(), Period.of_weeks(53, date(2021, 1, 3)), Span.of(2020)),
        (Calendar(1, -1), Period.of_weeks(39, date(2024, 11, 2)), Span.of(2024, 3, 3)),
        (Calendar(9), Period.of_months(3, date(2024, 12, 28)), Span.of(2025, 1, 1)),
        (Calendar(), Period.of_weeks(36, date(2024, 9, 7)), Span.of(2024, 3, 3)),
        (Calendar(), Period(None, date(2025, 2, 14)), None),
    ],
)
def test_fiscal_calendars(calendar, period, span):
    assert calendar.span(period) == span


def test_a_recast_year_is_not_mixed_with_quarters_as_first_reported():
    first = ledger("first", filing("Orvale Glass, Inc.", YEAR, ended="December 31, 2023"))
    interim = ledger("interim", filing("Orvale Glass, Inc.", INTERIM, "10-Q", "September 30, 2024"))
    recast = YEAR.replace("2023", "2024").replace("2022", "2023").replace("$800", "$680")
    books, _ = books_of(first, interim, ledger("later", filing("Orvale Glass, Inc.", recast)))
    assert books.lines["revenue"].at(Span.of(2023, 4, 1)) is None
    assert (
        run(books.lines["revenue"].at(Span.of(2023, 4, 1), original=True).text, books.facts).value.value == 240 * 10**6
    )
