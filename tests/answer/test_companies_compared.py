"""Queries whose leaves are of different companies."""

from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.answer.phrasing import from_reading
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory

INCOME = """
    CONSOLIDATED STATEMENTS OF INCOME
    ({currency} in millions)
    Year ended December 31, | 2024 | 2023
    Net sales | {sales} | 1,000
    Cost of sales | 700 | 600
    Net income | 150 | 120
"""


@pytest.fixture(scope="module")
def rank():
    companies = {
        "Halvern Works Inc.": ("Dollars", "1,200"),
        "Tidewell Marine Inc.": ("Dollars", "1,450"),
        "Quessant SA": ("Euros", "1,300"),
    }
    bodies = {name: INCOME.format(currency=currency, sales=sales) for name, (currency, sales) in companies.items()}
    corpus = Memory([ledger(name, filing(name, body)) for name, body in bodies.items()])
    interpreter = Interpreter(corpus)
    return lambda query: interpreter.ranked([Parse(read_query(query, query), 1)], [query], corpus.entries())


@pytest.fixture(scope="module")
def best(rank):
    return lambda query: from_reading(rank(query).best, "")


def test_two_companies_figures_are_subtracted(best):
    assert best('ask(sub(x("sales", co="Tidewell"), x("sales", co="Halvern")), at="2024")').value == Decimal("250e6")


def test_one_company_is_chosen(best):
    assert best('ask(most(x("sales", co=each("Halvern", "Tidewell"))), at="2024")').text.startswith("Tidewell")


def test_figures_in_two_currencies_have_no_order(rank):
    understanding = rank('ask(rank(x("sales", co=each("Halvern", "Quessant"))), at="2024")')
    assert not understanding.readings
    assert "different currencies" in str(understanding.problem)
