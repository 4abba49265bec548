from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.ledger.numbers import parse_number, parse_range, uses_decimal_comma

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "digits", "currency", "unit", "scale"),
    [
        ("$(23158)", "-23158", "$", None, None),
        ("($ 1,534 )", "-1534", "$", None, None),
        ("$-134.9", "-134.9", "$", None, None),
        ("−3.4%", "-3.4", None, "percent", 0),
        ("(0.8)%", "-0.8", None, "percent", 0),
        ("-5 (5)", "-5", None, None, None),
        ("12% (12%)", "12", None, "percent", 0),
        ("1127.25-", "-1127.25", None, None, None),
        ("(55) bps", "-55", None, "percent", -2),
        ("5.82p", "5.82", None, "GBP/share", -2),
        ("£20.6m", "20.6", "GBP", None, 6),
        ("C$1.2 billion", "1.2", "CAD", None, 9),
        ("1 234,5 €", "1234.5", "EUR", None, None),
        ("CHF 1'234.50", "1234.50", "CHF", None, None),
        ("₹1,23,456", "123456", "INR", None, None),
        ("9.9x", "9.9", None, "ratio", 0),
        (".75", "0.75", None, None, None),
    ],
)
def test_a_cell_gives_its_digits_and_what_is_written_against_them(text, digits, currency, unit, scale):
    number = parse_number(text)
    assert (str(number.digits), number.currency, number.unit, number.scale) == (digits, currency, unit, scale)


@pytest.mark.parametrize("text", ["—", "$ –", "-", "—%", "Nil", "-0-"])
def test_a_dash_is_zero(text):
    assert parse_number(text).is_dash
    assert parse_number(text).digits == 0


@pytest.mark.parametrize("text", ["", "$", "n/a", "£000", "12/31/24", "1.2.3", "Level 3", "4.", "09108", "1-3 years"])
def test_other_cells_are_no_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("text", "marks"), [("1,500 (3)", ("3",)), ("152.8¹", ("1",)), ("9.5*", ("*",)), ("-5 (5)", ())]
)
def test_footnote_marks_are_kept_apart_from_the_digits(text, marks):
    assert parse_number(text).marks == marks


def test_both_ends_of_a_range_have_its_unit():
    assert [(end.digits, end.unit) for end in parse_range("2 - 2.5%")] == [(2, "percent"), (Decimal("2.5"), "percent")]


def test_the_other_cells_decide_an_ambiguous_separator():
    assert uses_decimal_comma(["1.234", "12,5", "2.345.678"])
    assert not uses_decimal_comma(["1.234", "12.5", "2,345,678"])
    assert parse_number("1.234", True).digits == 1234
    assert parse_number("1.234", False).digits == Decimal("1.234")


@seeded
@given(
    whole=st.integers(1, 10**12),
    places=st.integers(0, 4),
    separators=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["{}", "${}", "€ {}", "({})", "$({})", "($ {} )", "-{}", "−{}", "{}%", "({})%", "{} (a)"]),
)
def test_any_printed_number_is_read_back_with_its_places(whole, places, separators, form):
    value = Decimal(whole).scaleb(-places)
    text = form.format(f"{value:,f}".translate(str.maketrans(",.", separators)))
    expected = -value if form[0] in "(-−" or form.startswith("$(") else value
    assert parse_number(text, separators[1] == ",").digits.as_tuple() == expected.as_tuple()


@seeded
@given(st.text("0123456789,.'()$€%-–— xpm*²٣", max_size=24), st.booleans())
def test_no_text_raises_or_gives_an_infinite_number(text, decimal_comma):
    numbers = [parse_number(text, decimal_comma), *(parse_range(text, decimal_comma) or ())]
    assert all(number.digits.is_finite() for number in numbers if number)
