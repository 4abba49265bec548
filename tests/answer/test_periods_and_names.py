"""Whose figure, and for when: on written queries, so that the parser has no part in it."""

from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.answer import declining
from tieout.answer.phrasing import from_reading
from tieout.books.books import Books
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.language.text import TURN
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.scope import NoCompanyError
from tieout.resolve.timing import own_span, timing_of
from tieout.store.memory import Memory

M = 1_000_000
ANNUAL = """
    CONSOLIDATED STATEMENTS OF INCOME
    (in millions)
    Year ended December 31, | 2023 | 2022 | 2021
    Net sales | $1,000 | $800 | $700
    Cost of sales | 600 | 500 | 450
    Net income | $120 | $80 | $60
    CONSOLIDATED BALANCE SHEETS
    (in millions)
    December 31, | 2023 | 2022
    Cash and cash equivalents | $90 | $70
    Inventories | 212 | 198
    Total assets | $450 | $400
    NOTE 9. SEGMENT INFORMATION
    We have two reportable segments, Pumps and Valves. Net sales by segment were as follows (in millions):
    Year ended December 31, | 2023 | 2022
    Pumps | $640 | $510
    Valves | 360 | 290
    Total net sales | $1,000 | $800
"""
QUARTERLY = """
    CONSOLIDATED STATEMENTS OF INCOME
    (in millions)
     | Three months ended | Three months ended | Nine months ended | Nine months ended
     | September 30, 2024 | September 30, 2023 | September 30, 2024 | September 30, 2023
    Net sales | $310 | $260 | $880 | $730
    Cost of sales | 180 | 150 | 520 | 440
    Net income | $41 | $33 | $110 | $85
    RESULTS OF OPERATIONS
    Net sales for the third quarter of 2024 were $310 million.
    Freight costs were $17 million in the first nine months of 2024.
"""
REORGANISED = """
    CONSOLIDATED STATEMENTS OF OPERATIONS
    (in millions)
     | Successor | Predecessor | Predecessor
     | June 1, 2023 through December 31, 2023 | January 1, 2023 through May 31, 2023 | Year Ended December 31, 2022
    Revenues | $500 | $300 | $760
    Cost of revenues | 400 | 210 | 600
    Net income | $40 | $75 | $12
"""
REFERRING = """
    ITEM 8. FINANCIAL STATEMENTS AND SUPPLEMENTARY DATA
    The financial statements in our 2023 Annual Report to Shareholders are incorporated herein by reference.
"""
FILINGS = {
    "annual": filing("Halvern Works Inc.", ANNUAL, ended="December 31, 2023"),
    "quarter": filing("Halvern Works Inc.", QUARTERLY, "10-Q", "September 30, 2024"),
    "reorganised": filing("Ostrey Drilling Corp.", REORGANISED, ended="December 31, 2023"),
    "referring": filing("Wendlow Bancorp, Inc.", REFERRING, ended="December 31, 2023"),
}


@pytest.fixture(scope="module")
def understand():
    corpus = Memory([ledger(name, content) for name, content in FILINGS.items()])
    interpreter = Interpreter(corpus)

    def understood(text, query, documents=("annual", "quarter")):
        return interpreter.ranked([Parse(read_query(query, text), 1)], text.split(TURN), corpus.entries(documents))

    return understood


def value_of(understanding):
    return understanding.best and from_reading(understanding.best, "").value


@pytest.mark.parametrize(
    ("period", "millions"),
    [
        ("23", 1000),
        ("Q3 24", 310),
        ("30 Sep 24 qtr", 310),
        ("year-to-date as of Q3", 880),
        ("so far this year", 880),
        ("this year", 880),
        ("last year", 1000),
        ("Q3 last year", 260),
        ("year before last", 800),
        ("the year-ago quarter", 260),
        ("most recent quarter", 310),
        ("four quarters to September 2024", 1150),
        ("2024", None),
        ("last week", None),
        ("the holiday quarter", None),
    ],
)
def test_a_period_phrase(understand, period, millions):
    understanding = understand(f"net sales {period}", f'ask(x("net sales"), at="{period}")')
    assert value_of(understanding) == (millions and millions * M)


@pytest.mark.parametrize(
    ("text", "settings", "millions"),
    [
        ("net sales Q3 2024 || a year earlier", 'at=["Q3 2024", "a year earlier"]', 260),
        ("net sales Q3 2024 || a yr ago", 'at="Q3 2024", shift="a yr ago"', 260),
        ("net sales Q3 2024 || and in 2023?", 'at=["Q3 2024", "2023"]', 260),
        ("net sales Q3 2024 || and in 2023?", 'at=["Q3", "2023"]', 260),
        ("net sales 9M24 || and in 2023?", 'at=["9M24", "2023"]', 730),
        ("net sales 2022 || and 2023?", 'at=["2022", "2023"]', 1000),
        ("net sales 2023 || just Q3", 'at=["2023", "Q3"]', 260),
        ("net sales 2021 || two years later", 'at="2021", shift="two years later"', 1000),
        ("net sales, year ended 12/31/23 || the year before", 'at="year ended 12/31/23", shift="the year before"', 800),
        ("year-to-date net sales as of Q3 2023", 'at="year-to-date"', 730),
        ("LTM net sales at September 30, 2024", 'at="September 30, 2024"', 1150),
    ],
)
def test_a_period_in_pieces(understand, text, settings, millions):
    assert value_of(understand(text, f'ask(x("net sales"), {settings})')) == millions * M


def test_the_start_of_a_year_is_the_end_of_the_one_before(understand):
    assert value_of(understand("inventories, start of 2023", 'ask(x("inventories"), at="start of 2023")')) == 198 * M


def test_a_range_with_both_ends_is_not_lengthened_by_its_count(understand):
    query = 'ask(change(x("net sales")), at="FY2021 - FY2023 3 year")'
    assert value_of(understand("change in net sales FY2021 - FY2023 3 year", query)) == 300 * M


@pytest.mark.parametrize("what", ["net sales", "freight costs"])
def test_a_sentence_about_a_part_of_a_year_is_not_the_years(understand, what):
    assert understand(f"{what} in 2024", f'ask(x("{what}"), at="2024")', ["quarter"]).readings == []


@pytest.mark.parametrize(
    ("figure", "period", "value"),
    [
        ('x("net income")', "Successor period of 2023", 40 * M),
        ('x("net income")', "2023 Predecessor period", 75 * M),
        ('x("net income")', "June 1 to December 31, 2023", 40 * M),
        ('x("net margin")', "Successor period", Decimal(8)),
        ('x("net income")', "2023", 115 * M),
        ('x("net income")', "Successor period of 2022", None),
    ],
)
def test_a_successors_period(understand, figure, period, value):
    query = f'ask({figure}, at="{period}")'
    assert value_of(understand(query, query, ["reorganised"])) == value


def test_a_row_that_was_given_up_years_ago_has_no_figure_for_today():
    old = ANNUAL.replace("2021", "2015").replace("2022", "2016").replace("2023", "2017").replace("Pumps", "Boilers")
    corpus = Memory(
        [ledger("new", FILINGS["annual"]), ledger("old", filing("Halvern Works Inc.", old, ended="December 31, 2017"))]
    )
    interpreter = Interpreter(corpus)
    books = interpreter.books_of(*interpreter.directory_of(tuple(corpus.entries())).companies)
    latest = {row.facts[0].label: own_span(row, books) for row in books.rows}
    assert (latest["Boilers"], str(latest["Pumps"])) == (None, "fiscal 2023")


@pytest.mark.parametrize(
    ("text", "query", "millions"),
    [
        ("the Halvern group's net sales", 'ask(x("net sales"), co="the Halvern group")', 1000),
        ("Halvren Works net sales", 'ask(x("net sales"), co="Halvren Works")', 1000),
        ("Zorbane (formerly Halvern) net sales", 'ask(x("net sales"), co="Zorbane (formerly Halvern)")', 1000),
        ("Halvern net sales || valves net sales", 'ask(x("net sales"), co="valves")', 360),
        ("net sales of Halvern", 'ask(x("net sales", of="Halvern"))', 1000),
        ("revenue of ostray drilling", 'ask(x("revenue", of="ostray drilling"))', 800),
        ("Halvern revenue || the Valves segment's sales", 'ask(x("sales", of="Valves segment"), co="Halvern")', 360),
        ("Halvern net sales", 'ask(x("Halvern net sales"))', 1000),
        ("Halvern revenue || I meant Ostrey", 'ask(x("revenue"), co="Halvern")', 800),
        ("Halvern revenue || and for Ostrey?", 'ask(x("revenue", of="Ostrey"), co="Halvern")', 800),
    ],
)
def test_a_name_takes_its_place(understand, text, query, millions):
    assert value_of(understand(text, query, ["annual", "reorganised"])) == millions * M


@pytest.mark.parametrize(
    "query", ['ask(x("revenue"), co="costwick")', 'ask(x("revenue", of="costwick"), co="Halvern")']
)
def test_an_unknown_company_never_gets_the_conversations_figure(understand, query):
    understanding = understand("Halvern net sales || what was costwick's revenue?", query)
    assert understanding.readings == []
    with pytest.raises(NoCompanyError, match="costwick"):
        assert understanding.books


def test_a_second_company_that_the_query_leaves_out_counts_against_it(understand):
    understanding = understand("Halvern and Ostrey revenue", 'ask(x("revenue"), co="Halvern")', list(FILINGS))
    assert understanding.parses[0].query.leaves[0].words() == "Ostrey revenue"


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ('ask(x("net sales"), co="Halvern", at="2019")', "no Halvern Works filing that reports fiscal 2019"),
        ('ask(growth(x("net sales")), co="Halvern", at="2021")', "no Halvern Works filing that reports fiscal 2020"),
        ('ask(x("net sales"), co="Halvern", at="2030")', "does not forecast"),
        ('ask(x("net sales", of="Pumps"), co="Halvern", at="Q3 2024")', "do not clearly state this"),
        ('ask(x("net sales", basis="guidance"), co="Halvern", at="2025")', "do not clearly state this"),
        ('ask(x("notes maturing"), co="Halvern", at="2030")', "do not clearly state this"),
        ('ask(x("orders won"), co="Halvern", at="May 2022")', "do not clearly state this"),
        ('ask(x("submarine sales"), co="Halvern", at="2023")', 'No figure fits the words "submarine"'),
        ('ask(x("net sales"), co="Halvern", at="last week")', '"last week" is no period'),
        ('ask(x("goodwill"), co="Halvern")', "do not state goodwill for fiscal 2023."),
        ('ask(x("DSO"), co="Halvern", at="2023")', "(not found: accounts receivable)"),
        ('ask(x("net income"), co="Wendlow Bank", at="2023")', "add that exhibit"),
        ("nothing()", "does not ask what one says"),
    ],
)
def test_a_decline_gives_its_true_reason(understand, query, reason):
    assert reason in declining.unanswered(understand(query, query, list(FILINGS)), ()).text


def test_only_the_nearest_way_to_a_metric_is_named_as_lacking(understand):
    query = 'ask(x("interest coverage"), at="2023")'
    lacking = declining.unanswered(understand(query, query), ()).text.partition("not found: ")[2]
    assert lacking == "interest expense, operating income)."


def test_a_filter_that_hides_the_company_or_the_year_is_blamed(library, tmp_path):
    for name, content in FILINGS.items():
        (path := tmp_path / f"{name}.html").write_bytes(content)
        library.add(path)
    for question in ("What was Ostrey Drilling's revenue in 2022?", "What were Halvern's net sales in 2022?"):
        assert "The filter hides it" in library.ask(question, "quarter").text
    assert "no Halvern Works filing" in library.ask("What were Halvern's net sales in 2015?", "quarter").text


@pytest.mark.parametrize(
    ("phrase", "first", "last", "count"),
    [
        ("last five quarters", "Q3 fiscal 2023", "Q3 fiscal 2024", 5),
        ("each of the last four quarters", "Q4 fiscal 2023", "Q3 fiscal 2024", 4),
        ("by quarter for 2023", "Q1 fiscal 2023", "Q4 fiscal 2023", 4),
        ("quarterly 2024", "Q1 fiscal 2024", "Q3 fiscal 2024", 3),
        ("since 2019", "fiscal 2019", "fiscal 2023", 5),
        ("past decade", "fiscal 2014", "fiscal 2023", 10),
        ("seven years to 2022", "fiscal 2016", "fiscal 2022", 7),
        ("each half since 1H23", "the first half of fiscal 2023", "the first half of fiscal 2024", 3),
        ("June 30 quarter", "Q2 fiscal 2024", "Q2 fiscal 2024", 1),
        ("next quarter", "Q4 fiscal 2024", "Q4 fiscal 2024", 1),
        ("next year", "fiscal 2025", "fiscal 2025", 1),
    ],
)
def test_a_run_of_periods(understand, phrase, first, last, count):
    spans = understand(phrase, f'ask(x("{phrase}"), at="{phrase}")').scope.timing.readings[0]
    assert (str(spans[0]), str(spans[-1]), len(spans)) == (first, last, count)


@pytest.mark.parametrize(
    ("phrase", "span"),
    [
        ("2023/24", "fiscal 2023"),
        ("year ended February 3, 2024", "fiscal 2023"),
        ("January qtr FY23", "Q4 fiscal 2023"),
    ],
)
def test_a_year_that_is_named_for_its_start(phrase, span):
    body = """
        Fiscal 2023 ended on February 3, 2024, and fiscal 2022 ended on January 28, 2023.
        CONSOLIDATED STATEMENTS OF INCOME
        (in millions)
         | Fiscal 2023 | Fiscal 2022
        Net sales | $1,000 | $800
    """
    books = Books([ledger("shops", filing("Tessick Stores Inc.", body, ended="February 3, 2024"))])
    assert str(timing_of(phrase, books).lasts[0]) == span


@pytest.mark.parametrize(
    "figure", ['growth(x("revenue"))', 'div(x("net income"), x("revenue"))', 'series(x("revenue"))', 'x("revenue")']
)
def test_a_stub_is_never_taken_for_its_year(understand, figure):
    query = f'ask({figure}, at="Successor period of 2023")'
    understanding = understand(query, query, ["reorganised"])
    used = {fact.value for reading in understanding.readings for fact in reading.result.facts.values()}
    assert used <= {500 * M, 40 * M}
    assert declining.unanswered(understanding, ()).status == "abstained"
