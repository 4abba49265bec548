import random
from decimal import Decimal

import pytest

from tieout.ledger.amounts import find_amounts


def read(text, currency=None):
    return [(amount.value, amount.unit) for amount in find_amounts(text, currency)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("sales of $1,284.6 million", "1284600000", "USD"),
        ("revenue of £56.5m", "56500000", "GBP"),
        ("a loan of EUR 3bn", "3000000000", "EUR"),
        ("a fee of 12 million Swiss francs", "12000000", "CHF"),
        ("paid $ 4.2 billion", "4200000000", "USD"),
        ("a charge of $(29) million", "-29000000", "USD"),
        ("net of tax of ($17)", "-17", "USD"),
        ("the mill ($17 million)", "17000000", "USD"),
        ("a margin of −3.4%", "-3.4", "percent"),
        ("a rate of (9.0)%", "-9", "percent"),
        ("up 25 basis points", "0.25", "percent"),
        ("rose six per cent", "6", "percent"),
        ("paid $0.88 per diluted share", "0.88", "USD/share"),
        ("diluted EPS was $2.71", "2.71", "USD/share"),
        ("a dividend of 0.5 pence per share", "0.005", "GBP/share"),
        ("bought 1.2 million common shares", "1200000", "shares"),
        ("we run twenty-one plants", "21", "count"),
        ("leverage of 2.5x", "2.5", "ratio"),
        ("a ratio of 3.50 to 1.00", "3.5", "ratio"),
        ("a life of 2.4 years", "2.4", "years"),
        ("rent of $Nil", "0", "USD"),
    ],
)
def test_reads_one_amount(text, value, unit):
    assert read(text) == [(Decimal(value), unit)]


@pytest.mark.parametrize(
    "text",
    [
        "In fiscal 2024 and on December 31, 2023",
        "See Notes 15 and 18, Item 7A and page 41 of the Form 10-K",
        "Call (218) 555-0142 at 10:00 a.m.",
        "our 401(k) plan, the Model 3 and the X-200 pump",
        "for the three months ended 30 June 2024",
        "(1) one of our plants",
        "Q3 FY24 under ASC 606",
    ],
)
def test_names_and_dates_are_not_amounts(text):
    assert read(text) == []


def test_a_bare_dollar_is_the_reporting_currency():
    assert read("$5 and US$4", "CAD") == [(5, "CAD"), (4, "USD")]
    assert read("$5", "GBP") == [(5, "USD")]


def test_ranges_and_lists_share_their_last_words():
    assert read("from $5 to $7 million") == [(5_000_000, "USD"), (7_000_000, "USD")]
    assert read("$1.6-1.7 billion") == read("$1.6 to 1.7bn") == [(1_600_000_000, "USD"), (1_700_000_000, "USD")]
    assert read("between 3 and 5 percent") == [(3, "percent"), (5, "percent")]
    assert read("$900 to $1.2 billion") == [(900, "USD"), (1_200_000_000, "USD")]
    assert [unit for _, unit in read("$1.10 and $1.05 per share")] == ["USD/share"] * 2
    assert [unit for _, unit in read("had 900 and 850 employees")] == ["count"] * 2


def test_the_printed_precision_and_place_are_kept():
    text = "Debt was about $5.20 billion."
    (amount,) = find_amounts(text)
    assert text[amount.start : amount.end] == "$5.20 billion"
    assert amount.value.as_tuple().exponent == 7


def test_any_printed_amount_reads_back():
    rng = random.Random(7)
    for _ in range(300):
        digits = Decimal(rng.randrange(1, 10**7)).scaleb(-rng.randrange(3))
        symbol, code = rng.choice([("$", "USD"), ("£", "GBP"), ("€", "EUR"), ("C$", "CAD")])
        word, scale = rng.choice([("", 0), (" thousand", 3), (" million", 6), ("bn", 9)])
        assert read(f"In 2024 it cost {symbol}{digits:,}{word}, as planned.") == [(digits.scaleb(scale), code)]


@pytest.mark.parametrize(
    "text", ["It was \ufffd2.7%.", "It was \ufffd$5 million.", "It was $\ufffd5.", "It was $4\ufffd."]
)
def test_an_amount_beside_an_unread_glyph_is_not_read(text):
    assert find_amounts(text) == []


def test_an_unread_bullet_is_no_sign():
    assert [amount.value for amount in find_amounts("\ufffd 5% of sales")] == [5]
