"""Scales, units and periods that a table shows without stating them."""

from decimal import Decimal

import pytest

from tests.support.tables import Reading

INCOME = """# CONSOLIDATED STATEMENTS OF INCOME
| 2031 | 2030
Net sales | $481,337 | $402,918
Cost of sales | 263,104 | 231,756
Net income | $52,649 | $38,271
Paid on each certificate | 0.35 | 0.30

"""
BALANCES = """# CONSOLIDATED BALANCE SHEETS
| 2031 | 2030
Cash | $71,483 | $64,127
Total assets | $612,845 | $577,392

"""
CASH_FLOWS = """# CONSOLIDATED STATEMENTS OF CASH FLOWS
| 2031 | 2030
Net income | $52,649 | $38,271
Depreciation | 9,114 | 8,763
Cash at end of year | $71,483 | $64,127

"""
FAR = "The mills ran as they did in other years.\n" * 8


def test_sentences_far_away_give_a_statement_its_scale_and_it_passes_that_on():
    quotes = "Sales were $481.3 million, against $402.9 million, and they cost $263.1 million.\n"
    page = Reading(quotes + FAR + BALANCES + INCOME + CASH_FLOWS)
    assert [page[digits].value for digits in ("481,337", "9,114", "612,845")] == [481_337_000, 9_114_000, 612_845_000]
    assert page["0.35"].value == Decimal("0.35")


def test_one_far_sentence_that_happens_to_agree_gives_no_scale():
    page = Reading("The whole market is worth $481.3 million.\n" + FAR + INCOME)
    assert page["481,337"].value == 481_337


@pytest.mark.parametrize(("sign", "unit"), [("$", "USD"), ("£", "GBP")])
def test_a_year_with_its_currency_after_it_is_a_header(sign, unit):
    page = Reading(f"| Note | 2031 {sign} | 2030 {sign}\nRevenue | 4 | 7,295,118 | 6,241,007")
    assert [(fact.value, fact.unit) for fact in page.facts] == [(7_295_118, unit), (6_241_007, unit)]
    assert page.period("6,241,007") == "2030-01-01..2030-12-31"


def test_a_row_of_units_keeps_the_years_above_it_but_not_their_scale():
    page = Reading(
        "| 2031 $'000 | 2030 $'000\nProfit for the year | 7,295 | 6,241\n| Cents | Cents\n"
        "Basic earnings per share | 12.41 | 10.27\n| Number | Number\nStaff at year end | 412 | 377"
    )
    assert (page.amount("10.27"), page.period("10.27")) == ((Decimal("0.1027"), "USD/share"), "2030-01-01..2030-12-31")
    assert page.amount("377") == (377, "count")


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nThe notes are a part of this statement.\n# Income statement\n"])
def test_amounts_in_cents_under_a_statement_have_its_years_and_their_note_is_no_amount(gap):
    page = Reading(
        f"# Income statement\n| Note | 2031 $ | 2030 $\nProfit for the year | 4 | 7,295 | 6,241{gap}"
        "| | Cents | Cents\nBasic earnings per share | 17 | 12.41 | 10.27"
    )
    assert (page.amount("10.27"), page.period("10.27")) == ((Decimal("0.1027"), "USD/share"), "2030-01-01..2030-12-31")
    assert (page["17"].unit, page["17"].end) == (None, None)


@pytest.mark.parametrize(("header", "value"), [("$'000", 381_204), ("$", 381_204_000)])
def test_a_bare_sign_means_whole_dollars_only_where_other_headers_have_a_scale(header, value):
    others = "".join(f"# Note {n}\n| 2031 {header} | 2030 {header}\nRevenue | {n},417 | {n},209\n\n" for n in (1, 2, 3))
    fees = "# Note 4\n" + FAR * 10 + "| 2031 $ | 2030 $\nAudit fees | 381,204 | 142,615"
    page = Reading(f"All amounts are rounded to the nearest thousand dollars.\n{others}{fees}")
    assert page["381,204"].value == value


def test_a_row_without_the_sign_and_decimals_of_all_the_money_is_not_money():
    page = Reading("""(In millions)
| 2031 | 2030
Tractor unit sales | 1,312 | 877
Tractor revenue | $71.6 | $52.3
Tractor revenue per unit | $54,573 | $59,635
Gross profit | $4.4 | $5.1
Gross profit per tractor sold | $3,354 | $5,815""")
    assert page.amount("1,312") == (1312, "count")
    assert page.amount("71.6") == (71_600_000, "USD")
    assert [page.amount(digits) for digits in ("54,573", "3,354")] == [(54_573, "USD"), (3354, "USD")]


def test_money_with_signs_on_its_first_row_and_total_alone_stays_money():
    page = Reading("(In millions)\n| 2031\nMills | $71.6\nMines | 12.4\nOther | 3\nTotal | $87.0")
    assert [page.amount(digits) for digits in ("12.4", "3")] == [(12_400_000, "USD"), (3_000_000, "USD")]


def test_a_signed_column_beside_a_count_of_options_stays_money():
    page = Reading("""(In thousands)
| Options | Aggregate intrinsic value
Outstanding | 4,120,300 | $9,417
Exercisable | 2,007,150 | $6,288""")
    assert page.amount("9,417") == (9_417_000, "USD")


def test_turns_and_days_are_no_money_but_ages_are():
    page = Reading("""(In thousands)
| 2031 | 2030
Receivables | $7,118 | $6,329
Past due over 90 days | 214 | 187
Within thirty days | 311 | 296
Stock turns | 19 | 16
Creditor days | 41.5 | 38.2""")
    assert [page.amount(digits) for digits in ("214", "311")] == [(214_000, "USD"), (311_000, "USD")]
    assert [page.amount(digits) for digits in ("19", "41.5")] == [(19, "ratio"), (Decimal("41.5"), "days")]


def test_a_title_says_that_a_table_of_cents_is_per_share():
    page = Reading(
        "Dollar amounts in tables are in millions.\n" + FAR * 10 + "# Dividends Per Share\n"
        "| 2031\nFirst quarter | $0.41\nSecond quarter | $0.44"
    )
    assert page.amount("0.44") == (Decimal("0.44"), "USD/share")


def test_a_total_is_not_per_share_because_its_label_gives_the_rate():
    page = Reading("| 2031 $ | 2030 $\nFinal dividend of one cent per share | 1,406,220 | 1,375,118")
    assert page.amount("1,406,220") == (1_406_220, "USD")


def test_a_column_of_ratios_carries_its_first_percent_sign():
    page = Reading("(In thousands)\n| Amount | Ratio\nTotal capital | $61,352 | 14.15%\nCore capital | 50,092 | 11.55")
    assert page.amount("11.55") == (Decimal("11.55"), "percent")


def test_a_subsidiary_is_spelt_as_the_sentences_spell_it():
    page = Reading(
        "Its mills are run by Quillmere Paper Company for the group.\n"
        f"QUILLMERE HOLDINGS, INC.\n{INCOME}QUILLMERE PAPER COMPANY\n{BALANCES}"
    )
    assert [table.entity for table in page.ledger.tables] == ["", "Quillmere Paper Company"]
