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


def test_a_name_means_its_formula_each_time_that_it_is_used():
    query = asked("Spare cash = cash - payables. Was spare cash in 2022 higher than spare cash in 2021?")
    assert query.count("payables") == 2 and "spare" not in query


@pytest.mark.parametrize("phrase", ["year-over-year", "year over year"])
def test_year_over_year_is_no_division(phrase):
    assert "div(" not in asked(f"What was momentum in 2022? Define momentum as the {phrase} change in revenue.")


@pytest.mark.parametrize("figure", ["spare cash yield", "spare cash per share"])
def test_a_figure_that_is_named_after_the_formula_is_not_the_formula(figure):
    read = shipped_parser().parse
    parses = with_formulas(f"Spare cash = cash - payables. What was {figure} in 2022?", read, read)
    assert not [each for each in parses if each.query.operands[0].name == "sub"]


def test_a_formula_is_not_the_answer_to_a_question_about_something_else():
    assert "sub(" not in asked("Spare cash = cash - payables. What was revenue in 2021?")
