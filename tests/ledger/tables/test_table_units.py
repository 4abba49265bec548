from decimal import Decimal

import pytest

from tests.support.tables import Reading

STATEMENT = "# CONSOLIDATED STATEMENTS OF INCOME\n(In millions)\n| 2031 | 2030\nNet sales | $4,217 | $3,911\n\n"


@pytest.mark.parametrize(
    ("words", "value", "unit"),
    [
        ("(In thousands)", 1_250_000, "USD"),
        ("($ in billions)", 1_250_000_000_000, "USD"),
        ("£'000", 1_250_000, "GBP"),
        ("£000", 1_250_000, "GBP"),
        ("$m", 1_250_000_000, "USD"),
        ("€ million", 1_250_000_000, "EUR"),
        ("EUR millions", 1_250_000_000, "EUR"),
        ("TEUR", 1_250_000, "EUR"),
        ("(in thousands of Canadian dollars)", 1_250_000, "CAD"),
        ("(Millions of yen)", 1_250_000_000, "JPY"),
        ("(US$ 000s)", 1_250_000, "USD"),
    ],
)
@pytest.mark.parametrize("form", ["{0}\n| 2031 | 2030", "{0} | 2031 | 2030", "| 2031 | 2030\n| {0} | {0}"])
def test_a_scale_above_the_table_in_its_corner_or_over_its_columns(form, words, value, unit):
    page = Reading(f"Our prices are quoted in $ to customers.\n{form.format(words)}\nRevenue | 1,250 | 1,100")
    assert (page.amount("1,250"), page["1,250"].qualifier) == ((value, unit), "")


def test_an_amount_in_a_sentence_declares_no_scale():
    page = Reading("We sell into a $2 billion market, to millions of weavers:\n| 2031\nSales | $7,340")
    assert page.amount("7,340") == (7340, "USD")


def test_the_exceptions_to_a_scale():
    page = Reading(
        """
        (In millions, except per share amounts and number of shares, which are in thousands)
        | 2031
        Net income | $812.0
        Net margin | 12.5%
        Earnings per share: |
          Basic | $2.03
          Diluted | 1.98
        Shares used in computing earnings per share: |
          Basic | 400,100
        Average revenue per loom | $17.20
        Number of employees | 5,300
        Stores at year end | 214
        """
    )
    assert page["812.0"].last_digit == 100_000
    assert [page.amount(n) for n in ("12.5", "1.98", "400,100", "17.20", "5,300", "214")] == [
        (Decimal("12.5"), "percent"),
        (Decimal("1.98"), "USD/share"),
        (400_100_000, "shares"),
        (Decimal("17.20"), "USD"),
        (5300, "count"),
        (214, "count"),
    ]


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("(In thousands, except share and per share data)", 48_200),
        ("(In thousands, except per share data)", 48_200_000),
    ],
)
def test_shares_take_the_scale_unless_they_are_excepted(words, shares):
    page = Reading(f"{words}\n| 2031\nNet income | $900\nWeighted average shares outstanding | 48,200")
    assert page.amount("48,200") == (shares, "shares")


def test_words_of_shares_and_counts_in_a_label_of_money():
    page = Reading(
        """
        (In millions) | 2031
        Online | $11
        Retail stores | 12
        Common shares repurchased | (13)
        Dividends ($0.24 per share) | (14)
        Common stock, $0.01 par value per share; 900 shares issued | 15
        Total | $16
        """
    )
    assert {(fact.unit, fact.scale) for fact in page.facts} == {("USD", 6)}


def test_a_percent_sign_is_printed_only_at_the_top():
    page = Reading("(In millions) | 2031 | 2030\nStatutory rate | 21.0% | 21.5\nCredits | (1.1) | (1.2)")
    assert {fact.unit for fact in page.facts} == {"percent"}


def test_each_column_has_its_own_unit():
    page = Reading(
        """
        | Number of Options | Weighted Average Exercise Price | Remaining Life (Years) | Intrinsic Value
        | | | | (in thousands)
        Outstanding at December 31, 2031 | 903,500 | $24.50 | 6.9 | $1,200
        """
    )
    assert [(fact.unit, fact.scale) for fact in page.facts] == [
        ("shares", 0),
        ("USD/share", 0),
        ("years", 0),
        ("USD", 3),
    ]


@pytest.mark.parametrize(
    "row",
    ["Basic earnings per share (pence) | 5.82", "Basic earnings per share | 5.82p", "Dividend per share (p) | 5.82"],
)
def test_pence_are_given_in_pounds(row):
    page = Reading(f"| 2031\n| £'000\nProfit for the year | 26,100\n{row}")
    assert page.amount("5.82") == (Decimal("0.0582"), "GBP/share")


def test_the_separators_of_other_countries():
    page = Reading("€ million | 2031 | 2030\nRevenue | 1.234 | 1.180,5\nProfit | 98,4 | (12,3)")
    assert [fact.value for fact in page.facts] == [1_234_000_000, 1_180_500_000, 98_400_000, -12_300_000]


def test_a_range_gives_both_its_ends():
    page = Reading("| 2031\nExpected volatility | 20.4% - 21.8%")
    assert [(str(fact.value), fact.qualifier) for fact in page.facts] == [("20.4", "low"), ("21.8", "high")]
    assert len({fact.id for fact in page.facts}) == 2


def filler():
    """Enough text for a document to be a whole filing, and not a page."""
    return "Our mills ran as usual and nothing else was of note in them.\n" * 90


def test_a_scale_declared_once_serves_for_money_but_not_for_counts():
    page = Reading(
        f"Dollar amounts in tables are in thousands.\n{filler()}"
        "Interest was:\n| 2031\nInterest expense | $415\n\nWe shipped these:\n| 2031\nBroadlooms | 104"
    )
    assert (page.amount("415"), page.amount("104")) == ((415_000, "USD"), (104, None))


def test_a_note_is_in_the_scale_of_the_statements_and_pay_is_not():
    page = Reading(
        f"{STATEMENT}{filler()}# Note 4. Leases\n| 2031\nLease cost | $57\n\n"
        "# Item 11. Executive Compensation\n| 2031\nCar allowance | $9,600"
    )
    assert (page["57"].value, page["9,600"].value) == (57_000_000, 9600)


def test_figures_repeated_from_another_table_have_its_scale():
    page = Reading(f"By segment, sales were:\n| 2031 | 2030\nAll looms | $4,217 | $3,911\n\n{filler()}{STATEMENT}")
    assert [fact.scale for fact in page.facts] == [6] * 4


def test_a_sentence_that_quotes_a_figure_gives_its_scale():
    page = Reading("Royalties rose to $12.5 million.\n| 2031 | 2030\nRoyalties | $12,463 | $9,870", cover=())
    assert page["9,870"].value == 9_870_000


def test_on_a_page_the_scale_may_be_declared_anywhere():
    page = Reading("Fees were as follows (in thousands):\nAudit fees include reviews.\n| 2031\nAudit | $310", cover=())
    assert page["310"].value == 310_000
    assert page.ledger.tables[0].introduction == "Fees were as follows (in thousands):"


def test_a_currency_in_a_label_outweighs_an_introduction_about_shares():
    page = Reading("The number of shares used was:\n| 2031\nResult (£'000) | 610\nBasic shares ('000) | 440")
    assert (page.amount("610"), page.amount("440")) == ((610_000, "GBP"), (440_000, "shares"))


def test_signs_as_headers_beside_years():
    page = Reading("(In millions)\n| | | Increase (Decrease) | <\n| 2031 | 2030 | $ | %\nSales | $10 | $8 | $2 | 25")
    assert [(page[n].qualifier, *page.amount(n)) for n in ("2", "25")] == [
        ("change", 2_000_000, "USD"),
        ("% change", 25, "percent"),
    ]


def test_a_convenience_translation_is_a_column_apart():
    page = Reading("(In thousands)\n| 2030 | 2031 | <\n| RMB | RMB | US$\nRevenue | 700 | 710 | 100")
    assert [(fact.qualifier, fact.unit) for fact in page.facts] == [("", "CNY"), ("", "CNY"), ("in USD", "USD")]


def test_a_partnership_unit_is_a_share():
    page = Reading("""
     | 2031
    Net loss | $(127,000)
    Net loss per equivalent limited partnership unit | $(0.10)
    Weighted average ADSs | 1,270,000
    """)
    assert (page.amount("0.10"), page.amount("1,270,000")) == ((Decimal("-0.10"), "USD/share"), (1_270_000, "shares"))
