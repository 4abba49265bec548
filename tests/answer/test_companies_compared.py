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
    (in millions)
    Year ended December 31, | 2024 | 2023
    Net sales | ${} | $1,000
    Cost of sales | 700 | 600
    Net income | $150 | $120
"""


@pytest.fixture(scope="module")
def best():
    sales = {"Halvern Works Inc.": "1,200", "Tidewell Marine Inc.": "1,450"}
    corpus = Memory([ledger(name, filing(name, INCOME.format(figure))) for name, figure in sales.items()])
    interpreter = Interpreter(corpus)

    def answer(query):
        return from_reading(
            interpreter.ranked([Parse(read_query(query, query), 1)], [query], corpus.entries()).best, ""
        )

    return answer


def test_two_companies_figures_are_subtracted(best):
    assert best('ask(sub(x("sales", co="Tidewell"), x("sales", co="Halvern")), at="2024")').value == Decimal("250e6")


def test_one_company_is_chosen(best):
    assert best('ask(most(x("sales", co=each("Halvern", "Tidewell"))), at="2024")').text.startswith("Tidewell")
