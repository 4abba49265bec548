"""Written queries that list, choose, count or test, and the words of their answers."""

from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.answer.phrasing import from_reading
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory

REPORT = """
    CONSOLIDATED STATEMENTS OF OPERATIONS
    (in millions, except per share amounts)
    Year ended December 31, | 2024 | 2023 | 2022
    Net sales | $1,200 | $1,000 | $800
    Cost of sales | 720 | 610 | 480
    Marketing | 310 | 240 | 195
    Research and development | 145 | 120 | 65
    Restructuring charges | 48 | 40 | 5
    Total costs and expenses | 1,223 | 1,010 | 745
    Operating income (loss) | (23) | (10) | 55
    Interest expense | (17) | (20) | (22)
    Net income (loss) | $(40) | $(30) | $33
    Diluted earnings (loss) per share | $(0.40) | $(0.30) | $0.33
    CONSOLIDATED BALANCE SHEETS
    (in millions)
    December 31, | 2024 | 2023
    Cash and cash equivalents | $90 | $70
    Accounts receivable | 148 | 132
    Inventories | 212 | 198
    Total current assets | 450 | 400
    Goodwill | 305 | 305
    Total assets | $755 | $705
    Total current liabilities | 280 | 260
    CONSOLIDATED STATEMENTS OF CASH FLOWS
    (in millions)
    Year ended December 31, | 2024 | 2023
    Net cash provided by operating activities | 75 | 66
    Purchases of property and equipment | (54) | (61)
    NOTE 9. SEGMENT INFORMATION
    We have three reportable segments: Pumps, Valves and Filters.
    Net sales by segment were as follows (in millions):
    Year ended December 31, | 2024 | 2023
    Pumps | $630 | $540
    Valves | 470 | 320
    Filters | 125 | 160
    Eliminations | (25) | (20)
    Total net sales | $1,200 | $1,000
    Operating income (loss) by segment was as follows (in millions):
    Year ended December 31, | 2024 | 2023
    Pumps | $63 | $41
    Valves | (19) | 14
    Filters | (36) | (37)
    Corporate | (31) | (28)
    Total operating income (loss) | $(23) | $(10)
    Net sales by geographic region were as follows (in millions):
    Year ended December 31, | 2024 | 2023
    United States | $505 | $450
    Germany | 215 | 170
    Japan | 140 | 155
    Other countries | 340 | 225
    Total net sales | $1,200 | $1,000
    NOTE 10. DEBT
    Maturities of long-term debt as of December 31, 2024 are as follows (in millions):
    2025 | $21
    2026 | 34
    2027 | 157
    Thereafter | 260
    Total | $472
    OUTLOOK
    For 2025, we expect capital expenditures of $60 million to $80 million.
"""
SEGMENTS = 'x("sales", of=each("segment"))'
PROFITS = 'x("operating income", of=each("segment"))'


@pytest.fixture(scope="module")
def rank():
    corpus = Memory([ledger("report", filing("Halvern Works Inc.", REPORT))])
    interpreter = Interpreter(corpus)

    def ranked(query, at="2024"):
        query = f'ask({query}, at="{at}")' if at else f"ask({query})"
        return interpreter.ranked([Parse(read_query(query, query), 1)], [query], corpus.entries())

    return ranked


@pytest.fixture(scope="module")
def best(rank):
    return lambda *query: from_reading(max(rank(*query).readings, key=lambda each: each.probability), "")


@pytest.mark.parametrize(
    ("query", "at", "winner"),
    [
        (f"most({SEGMENTS})", "2024", "Pumps had"),
        (f'most({SEGMENTS}, rank="second")', "2024", "Valves had"),
        (f'most({SEGMENTS}, top="two")', "2024", "Pumps and Valves had"),
        (f"least(growth({SEGMENTS}))", "2024", "Filters had"),
        ('most(growth(x("grew", of=each("segment"))))', "2024", "Valves had"),
        ('most(x("operating margin", of=each("segment")))', "2024", "Pumps had"),
        ('most(x("operating loss", of=each("segment")))', "2024", "Filters had"),
        ('most(x("sales", of=each("country", but="US")))', "2024", "Germany had"),
        ('most(x("sales", of=each("overseas market")))', "2024", "Germany had"),
        ('most(x(each("expense line")))', "2024", "Cost of sales was"),
        ('most(x(each("current asset")))', "2024", "Inventories were"),
        ('most(x(each("goodwill", "inventories")))', "2024", "Goodwill was"),
        ('most(x("debt maturities", at=each("2025 to 2027")))', "", "2027 had"),
        ('most(x("interest expense", at=each("year")))', "", "Fiscal 2022 had"),
        ('most(x("net loss", at=each("last three years")))', "", "Fiscal 2024 had"),
        (f"which(down({SEGMENTS}))", "2024", "Filters."),
        (f"which(negative({PROFITS}))", "2024", "Valves and Filters."),
        (f'which(gt({SEGMENTS}, num("$700 million")))', "2024", "None of them."),
    ],
)
def test_a_choice_leads_with_what_it_chooses(best, query, at, winner):
    assert best(query, at).text.startswith(winner)


@pytest.mark.parametrize(
    ("query", "at", "value"),
    [
        (f"most({SEGMENTS})", "2024", "630e6"),
        (f"count(up({SEGMENTS}))", "2024", "2"),
        ('count(gt(x("sales", of=each("countries")), num("$200 million")))', "2024", "2"),
        ('count(positive(x("net loss", at=each("last three years"))))', "", "2"),
        (f'sum_of({SEGMENTS}, where=lt({SEGMENTS}, num("$500 million")))', "2024", "595e6"),
        (f"sum_of({SEGMENTS}, where=positive({PROFITS}))", "2024", "630e6"),
    ],
)
def test_a_set_gives_its_figure(best, query, at, value):
    assert best(query, at).value == Decimal(value)


@pytest.mark.parametrize(
    ("query", "at", "verdict"),
    [
        ('up(x("net loss"))', "2024", "yes"),
        ('down(x("net loss"))', "2024", "no"),
        ('up(x("net income"))', "2024", "no"),
        ('up(x("interest expense"))', "2024", "no"),
        ('gt(x("net loss"), num("$35 million"))', "2024", "yes"),
        ('gt(x("net loss"), x("operating loss"))', "2024", "yes"),
        ('gt(x("net loss"), x("interest expense"))', "2024", "yes"),
        ('gt(fall(growth(x("interest expense"))), num("10%"))', "2024", "yes"),
        ('gt(fall(growth(x("sales"))), num("10%"))', "2024", "no"),
        ('lt(fall(growth(x("sales"))), num("10%"))', "2024", "no"),
        ('lt(fall(growth(x("interest expense"))), num("20%"))', "2024", "yes"),
        ('lt(num("$1 billion"), x("sales"))', "2024", "yes"),
        ('gt(share(x("sales", of="Valves"), x("sales")), num("half"))', "2024", "no"),
        ('gt(share(x("sales", of="Valves"), x("sales")), num("a third"))', "2024", "yes"),
        ('ge(growth(x("research and development"), since="2022"), num("doubled"))', "2024", "yes"),
        ('ge(growth(x("sales"), since="2022"), num("doubled"))', "2024", "no"),
        ('eq(x("total assets"), num("$0.8 billion"))', "2024", "yes"),
        ('eq(x("total assets"), num("$750 million"))', "2024", "no"),
        ('gt(x("capex", basis="guidance", at="2025"), x("capex", at="2024"))', "", "yes"),
        ('every(up(x("sales", at=each("2022 to 2024"))))', "", "yes"),
        (f"some(down({SEGMENTS}))", "2024", "yes"),
        ('negative(x("net income"))', "2022 to 2024", "no"),
        ('whether("capital-intensive")', "2024", "no"),
        ('positive(x("capital-intensive business"))', "2024", "no"),
        ('whether("current ratio", "healthy")', "2024", "yes"),
        ('whether("current ratio", "weak")', "2024", "no"),
        ('whether("gross margin", "steady")', "2024", "yes"),
        ('whether("sales", "steady")', "2024", "no"),
    ],
)
def test_a_test_gives_yes_or_no(best, query, at, verdict):
    assert best(query, at).value == verdict


@pytest.mark.parametrize(
    "query",
    [
        'gt(x("sales"), num("€100 million"))',
        'gt(x("sales"), num("15%"))',
        'whether("leverage", "healthy")',
        'whether("current ratio", "disclosed")',
        'most(x("sales", of=each("segment", but="Turbines")))',
        f'most({SEGMENTS}, rank="fifth")',
        'most(x("sales", of=[each("segment"), "Brazil"]))',
        'most(x("operating income", of=each("segment"), basis="adjusted"))',
    ],
)
def test_what_has_no_meaning_has_no_likely_reading(rank, query):
    assert sum(each.probability for each in rank(query).readings) < 0.2


def test_a_breakdown_keeps_the_remainder_and_drops_eliminations(best):
    assert [each.label for each in best(f"breakdown({SEGMENTS})").series] == ["Pumps", "Valves", "Filters"]
    assert sum(each.value for each in best('breakdown(x("sales", of=each("region")))').series) == 1200 * 10**6


def test_a_choice_has_a_value_unless_a_name_is_asked_for(rank):
    reading = rank(f"most({SEGMENTS})").best
    assert from_reading(reading, "How large was the largest segment?").value == 630 * 10**6
    assert from_reading(reading, "Which segment was the largest?").value is None


def test_series_are_listed_side_by_side(best):
    assert len(best(f"series({SEGMENTS})", "2023 and 2024").series) == 6
    assert len(best('both(x("sales"), x("net income"))', "2022 to 2024").series) == 6


def test_a_list_names_the_member_that_it_lacks(best):
    answer = best('breakdown(x("inventories", at=each("2022", "2023", "2024")))', "")
    assert answer.text.endswith("The filings do not state it for 2022.")


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ('x("sales", of="Germany")', "Halvern Works' sales in Germany for fiscal 2024 were $215 million."),
        ('x("sales", of="Valves")', "Halvern Works' Valves sales for fiscal 2024 were $470 million."),
        ('x("EPS")', "Halvern Works' diluted earnings per share for fiscal 2024 were -$0.40."),
        (
            'up(x("net loss"))',
            "Yes. Halvern Works' net income fell by $10 million from fiscal 2023 to fiscal 2024 "
            "(-$30 million to -$40 million).",
        ),
    ],
)
def test_an_answer_is_english(best, query, text):
    assert best(query).text == text
