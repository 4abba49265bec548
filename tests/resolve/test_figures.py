"""Queries for one figure that is worked out, written out so that the parser plays no part."""

import pytest

from tests.support.filings import filing, ledger
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory

M = 10**6
ANNUAL = """
    CONSOLIDATED STATEMENTS OF INCOME
    (in millions, except per share amounts)
    Year ended December 31, | 2024 | 2023 | 2022
    Net sales | $1,200 | $1,000 | $800
    Cost of sales | (700) | (600) | (500)
    Gross profit | 500 | 400 | 300
    Selling, general and administrative expenses | (270) | (240) | (195)
    Restructuring charges | (30) | — | (5)
    Remeasurement of vineyards | 16 | (4) | 2
    Operating income | 216 | 156 | 102
    Interest expense | (16) | (6) | (112)
    Income (loss) before income taxes | 200 | 150 | (10)
    Income tax expense | (50) | (30) | (2)
    Net income (loss) | $150 | $120 | $(12)
    Diluted earnings (loss) per share | $1.45 | $1.17 | $(0.12)
    Diluted weighted average shares outstanding | 103.4 | 102.6 | 101.0
    CONSOLIDATED BALANCE SHEETS
    (in millions)
    December 31, | 2024 | 2023
    Cash and cash equivalents | $90 | $70
    Accounts receivable, net | 148 | 132
    Inventories | 212 | 198
    Total current assets | 450 | 400
    Goodwill | 310 | 300
    Intangible assets | 95 | 105
    Total assets | $855 | $805
    Accounts payable | $64 | $56
    Total current liabilities | 64 | 56
    Long-term debt | 212 | 230
    Total liabilities | 276 | 286
    Retained earnings | 640 | 557
    Treasury stock | (40) | (30)
    Accumulated other comprehensive loss | (21) | (8)
    Total stockholders' equity | 579 | 519
    NOTE 8. INCOME TAXES
    Income tax expense for 2024 includes a one-time tax charge of $14 million for a treaty dispute.
    NOTE 9. SEGMENT INFORMATION
    Results by segment were as follows (in millions):
    Year ended December 31, | 2024 | 2023
    Net sales: | |
    Presses | $730 | $640
    Casks | 470 | 360
    Total net sales | $1,200 | $1,000
    Operating income: | |
    Presses | $146 | $96
    Casks | 70 | 60
    Total operating income | $216 | $156
    NOTE 10. DEBT
    Maturities of long-term debt as of December 31, 2024 are as follows (in millions):
    2025 | $21
    2026 | 34
    2027 | 57
    2028 | 100
    Total | $212
    NON-GAAP MEASURES
    (in millions)
    Year ended December 31, | 2024 | 2023
    Adjusted operating income | $252 | $168
    Freight expense excluding fuel surcharges | 41 | 37
    STORES
    Year ended December 31, | 2024 | 2023
    Comparable sales growth | 4.5% | 6.0%
    SHIPMENTS
    Year ended December 31, 2024 | Cases (in thousands) | Percent decrease
    Export shipments | 410 | 6%
    OUTLOOK
    For 2025, we expect diluted EPS of between $1.60 and $1.75.
    For 2025, we expect net sales of $1,300 million, plus or minus $40 million.
"""
INTERIM = """
    CONDENSED CONSOLIDATED STATEMENTS OF INCOME
    (in millions)
    | Three months ended June 30, 2025 | Three months ended June 30, 2024 | Six months ended June 30, 2025 | Six months ended June 30, 2024
    Net sales | $330 | $290 | $640 | $560
    Cost of sales | 190 | 170 | 372 | 330
    Gross profit | 140 | 120 | 268 | 230
    Net income | $44 | $35 | $83 | $66
    CONDENSED CONSOLIDATED BALANCE SHEETS
    (in millions)
    | June 30, 2025 | December 31, 2024
    Cash and cash equivalents | $117 | $90
    Inventories | 240 | 212
    Total assets | $910 | $855
"""  # noqa: E501
EARLIER = """
    CONSOLIDATED STATEMENTS OF INCOME
    ({currency} in millions)
    Year ended December 31, | 2023 | 2022
    Net sales | {sales} | 800
    Operating income | 156 | 102
    Net income (loss) | 120 | (12)
"""
DAYS = 'div(mul(num("365"), held(x("{}"))), {})'
DIO, DSO = DAYS.format("inventory", 'x("COGS")'), DAYS.format("accounts receivable", 'x("revenue")')
DPO = DAYS.format("accounts payable", 'add(x("COGS"), change(x("inventory")))')


@pytest.fixture(scope="module")
def rank():
    name, ended = "Corvell Cooperage Inc.", "December 31, 2023"
    filings = {
        "annual": filing(name, ANNUAL),
        "interim": filing(name, INTERIM, form="10-Q", ended="June 30, 2025"),
        "earlier": filing(name, EARLIER.format(currency="Dollars", sales="1,025"), ended=ended),
        "abroad": filing("Quessant SA", EARLIER.format(currency="Euros", sales="910"), ended=ended),
    }
    corpus = Memory([ledger(*each) for each in filings.items()])
    interpreter = Interpreter(corpus)

    def ranked(figure, at, text=""):
        query = f'ask({figure}, co="Corvell", at="{at}")' if at else f'ask({figure}, co="Corvell")'
        return interpreter.ranked([Parse(read_query(query, query), 1)], [text or "How much?"], corpus.entries())

    return ranked


@pytest.fixture(scope="module")
def best(rank):
    return lambda *asked: max(rank(*asked).readings, key=lambda each: each.probability)


@pytest.mark.parametrize(
    ("figure", "at", "value", "unit"),
    [
        (DPO, "2024", 365 * 60 / 714, "days"),
        (f"sub(add({DIO}, {DSO}), {DPO})", "2024", 365 * (205 / 700 + 140 / 1200 - 60 / 714), "days"),
        ('mul(div(x("ending inventories"), x("cost of sales")), num("365"))', "2024", 365 * 212 / 700, "days"),
        ('div(num("365"), x("inventory turnover"))', "2024", 365 * 205 / 700, "days"),
        ('div(x("net income"), mean(x("total assets")))', "2024", 150 / 830, "ratio"),
        ('div(x("net income"), x("average total assets"))', "2024", 150 / 830, "ratio"),
        ('div(x("total liabilities", "balance sheet"), x("equity"))', "2024", 276 / 579, "ratio"),
        ('mul(div(x("net income"), x("sales")), num("100"))', "2024", 12.5, "percent"),
        ('mul(x("operating income"), sub(num("1"), num("25%")))', "2024", 162 * M, "USD"),
        ('add(x("sales"), num("10%"))', "2024", 1320 * M, "USD"),
        ('share(x("inventories"), x("sales"))', "", 100 * 212 / 1200, "percent"),
        ('mean(margin(x("gross profit")))', "2022 to 2024", 100 * (5 / 12 + 0.4 + 0.375) / 3, "percent"),
        ('mean(growth(x("sales")))', "2023 and 2024", 22.5, "percent"),
        ('x("DSO", basis="year-end receivables")', "2024", 365 * 148 / 1200, "days"),
        ('x("DSO", basis="average receivables")', "2024", 365 * 140 / 1200, "days"),
        ('x("DIO", basis=["average inventory", "365 days"])', "2024", 365 * 205 / 700, "days"),
        ('add(x("retained earnings"), x("treasury stock"))', "2024", 600 * M, "USD"),
        ('per_share(x("net income"))', "2024", 1.45, "USD/share"),
        ('x("operating margin", of="Presses")', "2024", 20, "percent"),
        ('margin(x("operating income", of="Presses"))', "2023", 15, "percent"),
        ('x("operating margin", basis="adjusted")', "2024", 21, "percent"),
        ('sub(x("sales"), x("sales", of="Casks"))', "2024", 730 * M, "USD"),
        ('excl(x("operating income"), x("restructuring"))', "2024", 246 * M, "USD"),
        ('excl(x("operating income"), x("remeasurement of vineyards"))', "2024", 200 * M, "USD"),
        ('growth(excl(x("operating income"), x("remeasurement of vineyards")))', "2024", 25, "percent"),
        ('excl(x("operating margin"), x("restructuring"))', "2024", 20.5, "percent"),
        ('excl(x("effective tax rate"), x("one-time tax charge"))', "2024", 18, "percent"),
        ('excl(x("equity"), x("accumulated other comprehensive loss"))', "2024", 600 * M, "USD"),
        ('excl(x("intangible assets"), x("goodwill"))', "2024", 95 * M, "USD"),
        ('excl(x("total assets"), x("goodwill"))', "2024", 545 * M, "USD"),
        ('excl(x("operating income"), x("interest expense"))', "2024", 216 * M, "USD"),
        ('excl(x("pretax income"), x("interest expense"))', "2024", 216 * M, "USD"),
        ('excl(x("SG&A"), x("restructuring"))', "2024", 270 * M, "USD"),
        ('excl(x("freight expense"), x("fuel surcharges"))', "2024", 41 * M, "USD"),
        ('change(x("sales"), since="restated")', "2023", -25 * M, "USD"),
        ('growth(x("gross margin"))', "2024", 100 * 5 / 12 - 40, "percent"),
        ('growth(x("operating income", basis="adjusted"))', "2024", 50, "percent"),
        ('growth(x("comparable sales"))', "2024", 4.5, "percent"),
        ('change(growth(x("comparable sales")))', "2024", -1.5, "percent"),
        ('growth(x("export shipments"))', "2024", -6, "percent"),
        ('change(x("cash"))', "first half of 2025", 27 * M, "USD"),
        ('change(x("inventories"), since="year-end")', "June 30, 2025", 28 * M, "USD"),
        ('yearly(x("sales"))', "Q2 2025", 1320 * M, "USD"),
        ('yearly(x("sales"))', "first half of 2025", 1280 * M, "USD"),
        ('yearly(x("gross margin"))', "Q2 2025", 100 * 140 / 330, "percent"),
        ('yearly(x("inventories"))', "Q2 2025", 240 * M, "USD"),
        ('total(x("sales"))', "Q3 and Q4 2024", 640 * M, "USD"),
        ('total(x("sales"))', "2023 through Q2 2025", 2840 * M, "USD"),
        ('change(x("cash"), since="2024")', "June 30, 2025", 27 * M, "USD"),
        ('total(x("sales"))', "start of 2024 to June 2025", 1840 * M, "USD"),
        ('total(x("debt maturities"))', "2025 through 2027", 112 * M, "USD"),
        ('high(x("EPS", basis="expect"))', "2025", 1.75, None),
        ('low(x("net sales", basis="expect"))', "2025", 1260 * M, "USD"),
        ('mid(x("net sales", basis="expect"))', "2025", 1300 * M, "USD"),
    ],
)
def test_a_figure_is_worked_out(best, figure, at, value, unit):
    quantity = best(figure, at).result.value
    assert float(quantity.value) == pytest.approx(value)
    assert unit in (None, quantity.unit)


def test_many_exact_names_do_not_sink_a_formula(best):
    [figure] = best(f"sub(add({DIO}, {DSO}), {DPO})", "2024").program.figures
    assert figure.weakest > figure.probability > 0.9


def test_a_title_has_the_brackets_that_its_order_needs(best):
    [figure] = best(
        'div(sub(x("current assets"), x("inventory")), add(x("payables"), x("cash")))', "2024"
    ).program.figures
    assert figure.measure.title.count("(") == 2
    assert " inventory) over (accounts payable plus " in figure.measure.title


def test_a_subtraction_sets_a_row_aside_only_where_the_question_does(best):
    figure = 'sub(x("intangible assets"), x("goodwill"))'
    assert best(figure, "2024", "Intangible assets, leaving goodwill aside?").result.value.value == 95 * M
    assert best(figure, "2024", "Intangible assets minus goodwill?").result.value.value == -215 * M


@pytest.mark.parametrize(
    ("figure", "at", "reason"),
    [
        ('growth(x("net income"))', "2023", "earlier figure is negative"),
        ('growth(x("restructuring charges"))', "2024", "earlier figure is zero"),
        ('sub(x("sales"), x("sales", co="Quessant"))', "2023", "different currencies"),
        ('add(x("sales"), x("diluted EPS"))', "2024", "cannot be added"),
        ('change(x("operating income"), since="restatement")', "2023", "no restatement"),
        ('change(x("sales"), since="Q4 2023")', "2024", "No figure fits"),
        ('cagr(x("sales"))', "2024", "needs a range of years"),
        ('mul(x("sales"), x("inventories"))', "2024", "No figure fits"),
        ('div(x("net income"), x("net income"))', "2024", "No figure fits"),
    ],
)
def test_what_has_no_meaning_is_explained(rank, figure, at, reason):
    understanding = rank(figure, at)
    assert reason in str(understanding.problem)
    assert not understanding.readings
