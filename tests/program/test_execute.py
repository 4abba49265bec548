from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.program.execute import run
from tieout.program.figures import Style, spell
from tieout.program.steps import steps


def facts(**printed):
    blank = {"company": None, "document": "d", "page": 1, "section": (), "origin": "table", "source": "t"}
    return {
        name: Fact(id=name, label=name, text=text, value=Decimal(text), unit=unit, start=None, end=None, **blank)
        for name, (text, unit) in printed.items()
    }


FACTS = facts(
    sales=("1200", "USD"),
    profit=("480", "USD"),
    loss=("-60", "USD"),
    nil=("0", "USD"),
    euros=("900", "EUR"),
    shares=("40", "shares"),
    rate=("25", "percent"),
)


@pytest.mark.parametrize(
    ("program", "value", "unit"),
    [
        ("percent(profit / sales)", "40", "percent"),
        ("profit / shares", "12", "USD/share"),
        ("profit / shares * shares", "480", "USD"),
        ("profit * rate", "120", "USD"),
        ("profit * (1 - ratio(rate))", "360", "USD"),
        ("profit * (1 - rate)", "360", "USD"),
        ("sales / (1.0 + rate)", "960", "USD"),
        ("profit * (1 + growth(sales, profit))", "1200", "USD"),
        ("1 - profit / sales", "0.6", "ratio"),
        ("100 - rate", "75", "percent"),
        ("rate + 1", "26", "percent"),
        ("rate - percent(1)", "-75", "percent"),
        ("count(rate > 1, 1 < rate)", "2", "count"),
        ("percent(profit / sales) - rate", "15", "percent"),
        ("days(365 * profit / sales)", "146", "days"),
        ("growth(sales, profit)", "150", "percent"),
        ("growth(loss, profit)", "-112.5", "percent"),
        ("cagr(sales * 4, sales, 2)", "100", "percent"),
        ("average(sales, profit, nil)", "560", "USD"),
        ("max(loss, nil) + abs(loss)", "60", "USD"),
        ("(cost := sales - profit) / sales", "0.6", "ratio"),
        ("count(loss < 0, nil < 0, sales > profit and not nil > 0)", "2", "count"),
    ],
)
def test_values_and_units(program, value, unit):
    assert run(program, FACTS).value == Quantity(Decimal(value), unit)


def test_labelled_choices():
    assert run('largest({"North": sales, "South": profit})', FACTS).value == ("North",)
    assert run('which({"North": loss > 0, "South": profit > 0})', FACTS).value == ("South",)


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("sales / nil", "divisor is zero"),
        ("growth(sales, loss)", "earlier figure is negative"),
        ("growth(sales, nil)", "earlier figure is zero"),
        ("cagr(loss, sales, 2)", "two positive figures"),
        ("sales + euros", "different currencies"),
        ("sales / euros", "different currencies"),
        ("sales + shares", "cannot be added"),
        ("percent(sales)", "not a percentage"),
        ("sales * 1.17", "neither a filing nor the question"),
        ("sales + unknown", "no fact unknown"),
        ("growth(sales)", "cannot take 1"),
        ("sales + (profit > 0)", "used as a figure"),
        ("largest(sales)", "Labelled entries"),
        ("sales +", "not well formed"),
        ("print(sales)", "no function print"),
        ("sales.value", "not in the formula language"),
        ("sales ** 2", "not in the formula language"),
        ("[x for x in sales]", "not in the formula language"),
        ("'text'", "not in the formula language"),
        ("True + 1", "not in the formula language"),
        ("-" * 150 + "sales", "levels deep"),
        ("sales + " * 2000 + "sales", "characters long"),
    ],
)
def test_what_has_no_meaning_is_explained(program, reason):
    with pytest.raises(ProgramError, match=reason):
        run(program, FACTS)


def test_a_literal_from_the_question_is_exact():
    assert run("sales * 0.1", FACTS, [Decimal("0.1")]).value.value == 120


def test_the_callers_precision_does_not_reach_it():
    with localcontext(prec=2):
        assert run("sales - loss + profit", FACTS).value.value == 1740


AMOUNTS = st.decimals(min_value="0.01", max_value="1e12", places=2)


@settings(derandomize=True)
@given(AMOUNTS, AMOUNTS, AMOUNTS)
def test_arithmetic_agrees_with_fractions(a, b, c):
    result = run("(a - b) / c", facts(a=(str(a), "USD"), b=(str(b), "USD"), c=(str(c), "USD")))
    exact = (Fraction(a) - Fraction(b)) / Fraction(c)
    assert abs(Fraction(result.value.value) - exact) <= abs(exact) / 10**27


def test_steps_show_each_named_part_in_words_and_figures():
    result = run("percent((cost := sales - profit) / sales)", FACTS)
    assert steps(result, lambda fact: fact.label) == [
        "cost = sales - profit = 1,200 - 480 = $720",
        "cost / sales = 720 / 1,200 = 60%",
    ]


@pytest.mark.parametrize(
    ("program", "step"),
    [
        ("profit * (1 - rate)", "profit × (1 - rate) = 480 × (1 - 25%) = $360"),
        ("rate + 1", "rate + 1% = 25% + 1% = 26%"),
        ("rate - percent(0.5)", "rate - 50% = 25% - 50% = -25%"),
    ],
)
def test_steps_tell_the_whole_from_points(program, step):
    assert steps(run(program, FACTS), lambda fact: fact.label) == [step]


@pytest.mark.parametrize(
    ("value", "unit", "style", "text"),
    [
        ("1284600000", "USD", Style(6), "$1,284.6 million"),
        ("1284600000", "GBP", Style(9, 1), "£1.3 billion"),
        ("-0.1", "USD/share", Style(6), "-$0.10 per share"),
        ("37.99626342", "percent", Style(), "38.0%"),
        ("0.0123456789", "percent", Style(), "0.01%"),
        ("2.125", "ratio", Style(decimals=2), "2.13"),
        ("950", "CHF", Style(), "CHF 950"),
    ],
)
def test_spelling(value, unit, style, text):
    assert spell(Quantity(Decimal(value), unit), style) == text
