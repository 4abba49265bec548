"""Formulas that a question defines, with the shipped parser for their operands."""

import pytest

from tieout.language.formulas import with_formulas
from tieout.language.parser import shipped_parser


def asked(text):
    read = shipped_parser().parse
    return str(with_formulas(text, read, read)[0].query.operands[0])


@pytest.mark.parametrize(
    ("definition", "query"),
    [
        ("Cover = rent + wages / sales.", 'add(x("rent"), div(x("wages"), x("sales")))'),
        ("Define cover as (rent + wages) / sales.", 'div(add(x("rent"), x("wages")), x("sales"))'),
        ("Cover means rent - (wages - sales).", 'sub(x("rent"), sub(x("wages"), x("sales")))'),
        ("Cover is defined as: 365 * rent / sales.", 'div(mul(num("365"), x("rent")), x("sales"))'),
        ("Cover = load / sales. Load = rent + wages.", 'div(add(x("rent"), x("wages")), x("sales"))'),
    ],
)
def test_a_definition_follows_the_rules_of_arithmetic(definition, query):
    assert asked(f"What was the cover in 2021? {definition}") == query


def test_the_rest_of_the_question_stays_around_the_formula():
    question = "By what percent did spare cash grow in 2021? Spare cash = cash - payables."
    assert asked(question) == 'growth(sub(x("cash"), x("payables")))'


def test_a_range_of_years_is_no_subtraction():
    assert "sub(" not in asked("Average capex (FY2019 - FY2021)")
