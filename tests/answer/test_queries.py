"""Queries that are written out, so that what follows the parser is tested alone."""

from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.answer.phrasing import from_reading
from tieout.language.describing import described
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory

REPORT = """
    CONSOLIDATED STATEMENTS OF INCOME
    (in millions, except per share amounts)
    Year ended December 31, | 2024 | 2023 | 2022
    Net sales | $1,200 | $1,000 | $800
    Cost of sales | 700 | 600 | 500
    Gross profit | 500 | 400 | 300
    Restructuring charges | 30 | 10 | 5
    Selling, general and administrative expenses | 270 | 240 | 195
    Operating income | 200 | 150 | 100
    Income tax expense | 50 | 30 | 20
    Net income | $150 | $120 | $80
    Basic earnings per share | $1.50 | $1.20 | $0.80
    Diluted earnings per share | $1.45 | $1.17 | $0.78
    CONSOLIDATED BALANCE SHEETS
    (in millions)
    December 31, | 2024 | 2023
    Cash and cash equivalents | $90 | $70
    Accounts receivable, gross | 160 | 141
    Allowance for credit losses | (12) | (9)
    Inventories | 212 | 198
    Total assets | $450 | $400
    NOTE 9. SEGMENT INFORMATION
    Net sales by segment were as follows (in millions):
    Year ended December 31, | 2024 | 2023
    Pumps | $730 | $640
    Valves | 470 | 360
    Total net sales | $1,200 | $1,000
    NOTE 10. DEBT
    Maturities of long-term debt as of December 31, 2024 are as follows (in millions):
    2025 | $21
    2026 | 34
    2027 | 157
    Total | $212
    OUTLOOK
    For 2025, we expect capital expenditures of $60 million to $80 million.
"""


@pytest.fixture(scope="module")
def rank():
    corpus = Memory([ledger("report", filing("Halvern Works Inc.", REPORT))])
    interpreter = Interpreter(corpus)
    return lambda query: interpreter.ranked([Parse(read_query(query, query), 1)], [query], corpus.entries())


@pytest.fixture(scope="module")
def best(rank):
    return lambda query: from_reading(rank(query).best, "")


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ('ask(x("top line"), co="Halvern", at="FY24")', "1200e6"),
        ('ask(x("sales"), co="Halvern Worcs", at="2024", shift="the year before")', "1000e6"),
        ('ask(x("EPS", "basic", without="diluted"), at="2023")', "1.20"),
        ('ask(x("sales", of="Valves"), at="2024")', "470e6"),
        ('ask(x("debt", "due in FY27"))', "157e6"),
        ('ask(high(x("capex", basis="guidance")), at="2025")', "80e6"),
        ('ask(growth(x("sales")), at="2024")', "20"),
        ('ask(growth(x("sales"), since="2022"), at="2024")', "50"),
        ('ask(change(x("allowance for credit losses")), at="2024")', "3e6"),
        ('ask(total(x("net income")), at="last three years")', "350e6"),
        ('ask(held(x("inventories")), at="2024")', "205e6"),
        ('ask(share(x("sales", of="Pumps")), at="2023")', "64"),
        ('ask(excl(x("operating income"), x("restructuring")), at="2024")', "230e6"),
        ('ask(mul(x("sales"), num("15%")), at="2024")', "180e6"),
        ('ask(count(up(x("sales", of=each("segments")))), at="2024")', "2"),
    ],
)
def test_a_query_gives_its_figure(best, query, value):
    assert best(query).value == Decimal(value)


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ('ask(up(x("net income")), at="2024")', "yes"),
        ('ask(gt(x("sales", of="Valves"), x("sales", of="Pumps")), at="2024")', "no"),
        ('ask(ge(times(x("sales"), since="2022"), num("doubled")), at="2024")', "no"),
    ],
)
def test_a_test_gives_yes_or_no(best, query, verdict):
    assert best(query).value == verdict


def test_a_range_is_given_with_both_ends(best):
    assert "$60 million to $80 million" in best('ask(x("capex", basis="guidance"), at="2025")').text


def test_a_series_names_the_period_that_it_lacks(best):
    answer = best('ask(series(x("inventories")), at="2022 to 2024")')
    assert [point.value for point in answer.series] == [198_000_000, 212_000_000]
    assert "The filings do not state it for fiscal 2022." in answer.notes


def test_a_choice_leads_with_the_winner(best):
    assert best('ask(most(growth(x("sales", of=each("segment")))), at="2024")').text.startswith("Valves")


def test_a_reading_says_whose_figure_it_is_and_for_when(best):
    assert best('ask(x("net income"), at="FY23")').reading == "Halvern Works' net income for fiscal 2023"


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ('ask(x("sales"), co="Tidewell", at="2024")', '"Tidewell" is no one company in scope.'),
        ('ask(x("sales"), at="2019")', 'No figure fits the words "sales" for 2019.'),
        ('ask(x("sales"), at="the boom")', '"the boom" is no period that the filings report.'),
    ],
)
def test_a_part_that_means_nothing_is_named(rank, query, problem):
    assert (list(rank(query).readings), str(rank(query).problem)) == ([], problem)


@pytest.mark.parametrize(
    "query",
    [
        'ask(x("sales", of="Filters"), at="2024")',
        'ask(x("net income", basis="adjusted"), at="2024")',
        'ask(x("sales"), at="May 2024")',
        'ask(cagr(x("sales")), at="last ten years")',
    ],
)
def test_a_near_miss_is_unlikely(rank, query):
    assert sum(each.probability for each in rank(query).readings) < 0.35


def test_a_query_is_described_in_the_askers_words():
    query = 'ask(growth(x("sales", of="Europe", basis="organic"), since="2022"), co="Halvern", at="FY24")'
    words = "The growth in sales of Europe (organic) against 2022 for FY24, at Halvern"
    assert described(read_query(query, query)) == words
