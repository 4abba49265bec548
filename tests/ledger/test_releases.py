"""The ways in which earnings releases compare, count and forecast."""

from decimal import Decimal

import pytest

from tests.support.tables import Reading

HEAD = """Tarnwick Looms Reports Second Quarter 2031 Results
LEEDS, July 28, 2031 - Tarnwick Looms, Inc. (NYSE: TWL) today announced results for the quarter ended June 30, 2031.
"""
Q2, Q1, Q3 = "2031-04-01..2031-06-30", "2031-01-01..2031-03-31", "2031-07-01..2031-09-30"
Q2_BEFORE, HALF, HALF_BEFORE = "2030-04-01..2030-06-30", "2031-01-01..2031-06-30", "2030-01-01..2030-06-30"
YEAR, YEAR_BEFORE = "2031-01-01..2031-12-31", "2030-01-01..2030-12-31"


def release(*lines):
    return Reading(HEAD + "\n".join(lines), cover=())


def stated(*lines):
    return [fact for fact in release("# Results", *lines).ledger.facts if fact.origin == "text"]


def period(fact):
    return f"{fact.start}..{fact.end}" if fact.start else str(fact.end)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yield was 2.1% for the second quarter, compared to 3.2% for the prior quarter.", [Q2, Q1]),
        ("Sales were $86 million in the quarter, compared with $78 million last year.", [Q2, Q2_BEFORE]),
        ("Sales for the six months were $160 million, against $150 million a year ago.", [HALF, HALF_BEFORE]),
        ("Second quarter sales rose sequentially to $86 million from $82 million.", [Q2, Q1]),
        (
            "Sales were $86 million, up from $80 million in the first quarter and $78 million a year ago.",
            [Q2, Q1, Q2_BEFORE],
        ),
        (
            "Second quarter sales were $86 million, compared to $78 million in last year's second quarter.",
            [Q2, Q2_BEFORE],
        ),
        (
            "Second quarter sales were $86 million, which compares to $78 million for the same period in 2030.",
            [Q2, Q2_BEFORE],
        ),
        ("The second quarter margin of 9% is up from the linked quarter margin of 8%.", [Q2, Q1]),
        (
            "Second quarter profit was $9 million, compared to $8 million, or $0.30 per share, for the first quarter "
            "of 2031 and $7 million, or $0.25 per share, for the second quarter of 2030.",
            [Q2, Q1, Q1, Q2_BEFORE, Q2_BEFORE],
        ),
        (
            "Margin and yield were 12% and 11% for the second quarter, compared to 13% and 10% for the first quarter.",
            [Q2, Q2, Q1, Q1],
        ),
        (
            "Profit for the first six months of 2031 was $12 million ($0.60 per share), compared with $17 million "
            "($0.90 per share) in the first six months of 2030.",
            [HALF, HALF, HALF_BEFORE, HALF_BEFORE],
        ),
        (
            "Equity at June 30, 2031 was $60 million, down from the December 31, 2030 total of $86 million.",
            ["2031-06-30", "2030-12-31"],
        ),
        ("Second quarter profit rose compared to the prior year due to a gain of $5 million.", [Q2]),
        ("Sales rose in the second quarter of 2031 compared to the first quarter of 2031 to $86 million.", [Q2]),
        ("In the second quarter we released $3 million of reserves attributable to prior years.", [Q2]),
    ],
)
def test_a_comparative_is_for_the_period_that_its_words_say(text, expected):
    assert list(map(period, stated(text))) == expected


def test_a_headline_about_the_next_dividend_does_not_date_the_results():
    page = release("# Board declares third quarter dividend", "For the quarter, sales were $86 million.")
    assert [period(fact) for fact in page.ledger.facts] == [Q2]


@pytest.mark.parametrize(
    "text",
    [
        "Fees for 2031 were €650m (previous year: €600m).",
        "The result for 2031 was a profit of £4m (2030: loss of £3m).",
        "Taxes paid in 2031 and 2030 were $492 million , and $256 million , respectively.",
    ],
)
def test_an_annual_report_compares_with_the_year_before(text):
    assert list(map(period, Reading(text).ledger.facts)) == [YEAR, YEAR_BEFORE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Earnings per diluted share rose 8% to $1.21, compared to $1.12.", ["percent", "USD/share", "USD/share"]),
        ("Profit was $11.7 million, or $0.26 diluted earnings per share.", ["USD", "USD/share"]),
        ("EPS was $1.21, and yarn sold for $4.25 per pound.", ["USD/share", "USD"]),
    ],
)
def test_cents_in_a_sentence_about_shares_are_per_share(text, expected):
    assert [fact.unit for fact in stated(text)] == expected


@pytest.mark.parametrize(
    ("text", "digits", "label"),
    [
        ("Our People As of June 30, 2031, we had 5,000 employees.", "5,000", "employees"),
        ("Orders fell to $970 million while our backlog fell to $240 million.", "$240 million", "backlog"),
        ("We hold $5.8 billion of 15-year securities.", "$5.8 billion", "15-year securities"),
        ("As of June 30, 2031, $35 million, or 56%, of our loans were secured.", "$35 million", "loans were secured"),
        ("The company now expects adjusted EPS in the range of $2.10 to $2.20.", "$2.10", "adjusted EPS"),
        ("The wells gave 179,900 Bbl/d.", "179,900", "wells gave Bbl/d"),
    ],
)
def test_a_label_says_what_the_figure_is(text, digits, label):
    assert [fact.label for fact in stated(text) if fact.text == digits] == [label]


def test_the_number_of_a_model_is_no_count():
    facts = stated("The 645 program is on time.", "We expect 645 deliveries to rise, and we have 212 suppliers.")
    assert [fact.text for fact in facts] == ["212"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (("# 2031 Guidance", "(in millions) | Updated", "Sales | $410 - $420", "Profit | $20 to $21"), YEAR),
        (
            (
                "# Next",
                "For the third quarter of 2031, we expect:",
                "Sales | $410 million to $420 million",
                "EPS | $0.51 to $0.55",
            ),
            Q3,
        ),
        (
            ("# Bridge", "(in millions) | Year Ending December 31, 2031 | <", " | Low | High", "Sales | $410 | $420"),
            YEAR,
        ),
        (("# Outlook", "(in millions) | Q3 2031 | < | <", "Sales | $410 | - | $420", "Margin | 40% | - | 41%"), Q3),
        (("# Outlook", "(in millions) | Q3 2031 | < | <", "Sales | $410 | to | $420", "Margin | 40% | to | 41%"), Q3),
    ],
)
def test_a_table_of_ranges_to_come_is_guidance(lines, expected):
    facts = release(*lines).facts
    assert [(fact.value, fact.form, fact.basis, period(fact)) for fact in facts if fact.label == "Sales"] == [
        (410_000_000, "low", ("guidance",), expected),
        (420_000_000, "high", ("guidance",), expected),
    ]
    assert len({fact.id for fact in facts}) == len(facts)


def test_an_estimate_beside_an_actual_is_guidance():
    page = release("# Other", "(in millions) | 2031 Estimate | 2030 Actual", "Tax rate | About 18% | 19%")
    assert (page["18"].basis, page.period("18"), page["19"].basis) == (("guidance",), YEAR, ())


def test_guidance_that_is_raised_is_no_range():
    old, new = stated("The company raised its full-year revenue guidance from $1.5 billion to $1.6 billion.")
    assert (old.end, new.form, period(new)) == (None, "level", YEAR)


@pytest.mark.parametrize(
    ("text", "old"),
    [
        ("We raised our 2031 EPS guidance to $2.10 to $2.20 from $1.90 to $2.00.", ["$1.90", "$2.00"]),
        ("We expect 2031 EPS of $2.10 to $2.20, compared to prior guidance of $1.90 to $2.00.", ["$1.90", "$2.00"]),
        ("We are withdrawing our 2031 EPS guidance of $1.90 to $2.00.", ["$1.90", "$2.00"]),
        ("We reaffirm our previously issued 2031 EPS guidance of $1.90 to $2.00.", []),
    ],
)
def test_guidance_that_no_longer_stands_is_for_no_period(text, old):
    facts = stated(text)
    assert [fact.text for fact in facts if fact.basis == ("guidance", "previously_reported") and not fact.end] == old
    assert all(period(fact) == YEAR for fact in facts if fact.text not in old)
    assert [fact.form for fact in facts] == ["low", "high"] * (len(facts) // 2)


@pytest.mark.parametrize("label", ["Net loss", "Net loss attributable to Tarnwick"])
def test_a_net_loss_under_a_heading_for_each_share_is_eps(label):
    page = release(
        "# Statements of Operations",
        "(in thousands, except per share) | Three Months Ended June 30, 2031 | Three Months Ended June 30, 2030",
        "Net sales | $900 | $800\nIncome tax | 3 | 2\nNet loss | $(44) | $(78)",
        f"Basic and diluted loss per share: | |\n  {label} | $(0.22) | $(0.39)",
    )
    assert page["0.22"].line == "eps_diluted"


def test_a_footnote_lettered_c_does_not_put_a_table_in_cents():
    page = Reading("(in millions, except per share) | 2031 | <\nDiluted earnings per share | 0.59 | (c)")
    assert page.amount("0.59")[0] == Decimal("0.59")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Active buyers", (133_000_000, "count")),
        ("Visits (in thousands)", (133_000, "count")),
        ("Orders (units)", (133, "count")),
        ("Output (MBOED)", (133, "count")),
        ("Stores in operation", (133, "count")),
        ("Other", (133_000_000, "USD")),
    ],
)
def test_a_count_among_money_is_not_money(label, expected):
    page = Reading(f"(in millions) | 2031 | 2030\nSales | $900 | $800\n{label} | 133 | 120\nProfit | $90 | $80")
    assert page.amount("133") == expected


def test_a_scale_can_name_what_it_counts():
    page = Reading(
        "(tons in thousands) | 2031 | 2030\nTons sold | 1,814 | 1,700\nAverage selling price | $12.02 | $11.50"
    )
    assert (page.amount("1,814"), page.amount("12.02")) == ((1_814_000, "count"), (Decimal("12.02"), "USD"))


def test_amounts_for_each_customer_do_not_take_the_scale_of_the_table_before():
    page = Reading(
        "(in millions) | 2031 | 2030\nSales | $900 | $800\n\n"
        "# Monthly revenue per subscriber\n | 2031 | 2030\nHome | $7.31 | $6.27\nAbroad | 0.59 | 1.20"
    )
    assert page.amount("0.59") == (Decimal("0.59"), "USD")


def test_a_thousand_can_be_written_out():
    assert Reading("€1,000 | 2031 | 2030\nAudit fees | 15,001 | 14,200").amount("15,001") == (15_001_000, "EUR")


def test_a_table_with_no_scale_takes_that_of_all_the_others():
    others = [f"# Part {n}\n(in thousands) | 2031\nLoans | ${n}00,000\nFees | {n}00" for n in range(3, 8)]
    filler = ["The bank had a steady quarter."] * 80
    page = release(*others, *filler, "# Overdue\n | 2031\nMills | $137,302\nFarms | 7,544")
    assert page.amount("7,544") == (7_544_000, "USD")


@pytest.mark.parametrize(("changes", "expected"), [((14, 13), (13, "percent")), ((200, 100), (10**8, "USD"))])
def test_the_figures_say_whether_a_bare_change_is_in_percent(changes, expected):
    rows = "(in millions) | 2031 | 2030 | Change\nLooms | $1,600 | $1,400 | {}\nYarn | 900 | 800 | {}"
    assert Reading(rows.format(*changes)).amount(str(changes[1])) == expected


def test_balances_among_a_quarters_figures_are_balances():
    page = release(
        "# Highlights",
        "(in thousands) | As of and for the Three Months Ended June 30, 2031",
        "Net income | $4,100",
        "Non-accrual loans | 15,679",
        "Book value per share | $19.29",
    )
    assert list(map(page.period, ("4,100", "15,679", "19.29"))) == [Q2, "2031-06-30", "2031-06-30"]


@pytest.mark.parametrize(
    "rows", ["Consolidated - 2030 | Looms | Yarn\nSales | $3,231 | $1,665", " | F2031 | F2030\nSales | $1,665 | $3,231"]
)
def test_a_year_is_read_in_a_corner_or_after_a_letter(rows):
    assert Reading(rows).period("3,231") == YEAR_BEFORE


def test_a_block_of_changes_is_for_the_later_year():
    page = Reading(
        " | Looms | Yarn\n2031 | |\nSales | $900 | $500\n2030 | |\nSales | $800 | $400\n% Change | |\nSales | 12% | 25%"
    )
    assert page.period("25") == YEAR


@pytest.mark.parametrize(("row", "expected"), [("Total earning assets", None), ("Other assets", "balance_sheet")])
def test_a_banks_average_balances_are_not_its_balance_sheet(row, expected):
    labels = ["Cash", "Loans", row, "Total assets", "Deposits", "Debt", "Equity", "Total liabilities and equity"]
    page = Reading("(in millions) | 2031 | 2030\n" + "\n".join(f"{label} | $90 | $80" for label in labels))
    assert [table.statement for table in page.ledger.tables] == [expected]


@pytest.mark.parametrize(
    "opening",
    [
        "July 28, 2030\nTarnwick Looms, Inc. (NYSE: TWL) today announced results for the quarter ended June 30, 2031.",
        "TARNWICK REPORTS RESULTS FOR THE THREE MONTHS ENDED\nJUNE 30, 2031\n"
        "July 28, 2031 - Tarnwick Looms, Inc. (NYSE: TWL) had a good quarter.",
        "LEEDS--July 28, 2031--Tarnwick Looms, Inc. (NYSE: TWL) reported today its results for the second quarter.",
    ],
)
def test_a_release_is_known_and_dated_despite_its_opening(opening):
    table = "(in millions) | Three Months Ended June 30, 2031 | Three Months Ended June 30, 2030\nSales | $90 | $80"
    balances = "(in millions) | June 30, 2031 | March 31, 2031\nCash | $9 | $8"
    profile = Reading(f"{opening}\n{table}\n\n{balances}", cover=()).ledger.profile
    found = profile.company, profile.form, str(profile.period_end)
    assert found == ("Tarnwick Looms, Inc.", "earnings release", "2031-06-30")
