from decimal import Decimal

import pytest

from tests.support.tables import Reading
from tieout.ledger.bases.tags import tagged_senses

INCOME = """
    # Consolidated Statements of Income
    (in millions) | 2031 | 2030
    Revenue | 9,100 | 8,700
    Cost of sales | 6,200 | 6,050
    Depreciation | 310 | 290
    Operating income | 2,590 | 2,360
    Net income | 1,940 | 1,770

"""


def kind(fact):
    return (*fact.basis, fact.form)


def kinds(page, *digits):
    return [kind(page[each]) for each in digits]


def by_label(page):
    return {fact.label: kind(fact) for fact in page.facts}


def prose(text):
    return [fact for fact in Reading(text).ledger.facts if fact.origin == "text"]


def period(fact):
    return f"{fact.start}..{fact.end}"


def test_a_statement_is_plain():
    assert set(by_label(Reading(INCOME)).values()) == {("level",)}


def test_a_bridge_runs_from_reported_to_adjusted_and_its_steps_are_changes():
    page = Reading(f"""{INCOME}
    # Reconciliation
    (in millions) | 2031 | 2030
    Operating income | 2,590 | 2,360
    Depreciation | 310 | 290
    Share awards | 45 | 40
    Less: gain on a mill | 15 | 12
    Adjusted operating income | 2,930 | 2,678
    """)
    found = by_label(page)
    assert found["Operating income"] == found["Depreciation"] == ("level",)
    assert found["Share awards"] == found["Less: gain on a mill"] == ("adjusted", "change")
    assert found["Adjusted operating income"] == ("adjusted", "level")


def test_a_measure_with_a_name_of_its_own_is_known_by_its_bridge_and_then_everywhere():
    page = Reading(f"""{INCOME}
    # Highlights
    (in millions) | 2029
    Loom earnings | 1,501

    # Non-GAAP measures
    (in millions) | 2031 | 2030
    Net income | 1,940 | 1,770
    Flood costs | 60 | 35
    Loom earnings | 2,000 | 1,805
    """)
    assert kinds(page, "60", "2,000", "1,501") == [("adjusted", "change"), *[("adjusted", "level")] * 2]


def test_a_measure_that_the_filing_calls_non_gaap_is_adjusted():
    page = Reading("""
    Mill profit and cash earnings are non-GAAP financial measures.
    (in millions) | 2031
    Mill profit | 410
    Mill revenue | 920
    """)
    assert kinds(page, "410", "920") == [("adjusted", "level"), ("level",)]


def test_a_bridge_may_run_across_the_columns():
    page = Reading("""
    (in millions) | 2031 GAAP | Flood | Share awards | 2031 Non-GAAP
    Gross profit | 500 | 20 | 11 | 531
    Operating income | 300 | 25 | 14 | 339
    """)
    assert kinds(page, "500", "20", "531") == [("level",), ("adjusted", "change"), ("adjusted", "level")]


@pytest.mark.parametrize("label", ["Risk-adjusted capital", "Adjusted cost basis", "Shares, adjusted for the split"])
def test_not_every_adjusted_figure_is_non_gaap(label):
    assert kind(Reading(f"(in millions) | 2031\n{label} | 410")["410"]) == ("level",)


@pytest.mark.parametrize(
    "headers", ["As Previously Reported | Correction | As Restated", "As Reported | Effect | As Adjusted"]
)
def test_a_restated_figure_is_plain_and_the_old_one_is_marked(headers):
    page = Reading(f"""
    The following table shows the effect of the restatement on the year ended December 31, 2030:
    (in millions) | {headers}
    Revenue | 900 | (20) | 880
    Net income | 90 | (15) | 75
    """)
    assert kinds(page, "900", "20", "880") == [("previously_reported", "level"), ("change",), ("level",)]


def test_a_banner_about_a_correction_does_not_make_every_column_a_change():
    page = Reading("""
     | Impact of correction | < | <
    (in millions) | As previously reported | Adjustments | As restated
    Revenue | 900 | (20) | 880
    """)
    assert kinds(page, "900", "20", "880") == [("previously_reported", "level"), ("change",), ("level",)]


def test_growth_has_the_basis_of_its_column():
    page = Reading("""
    (in millions) | 2031 | 2030 | % Change | Organic growth | Change at constant currency | % of total
    Looms | 110 | 100 | 10% | 7% | 8% | 55%
    """)
    assert kinds(page, "10", "7", "8", "55") == [
        ("change",),
        ("organic", "change"),
        ("constant_currency", "change"),
        ("share",),
    ]


def test_an_introduction_makes_a_table_pro_forma():
    page = Reading("The following table gives pro forma results:\n(in millions) | 2031\nRevenue | 950")
    assert kind(page["950"]) == ("pro_forma", "level")


def test_a_block_of_discontinued_cash_flows_ends_at_the_change_in_all_cash():
    page = Reading("""
    # Consolidated Statements of Cash Flows
    (in millions) | 2031
    Net cash provided by continuing operating activities | 700
    Purchases of equipment | (200)
    Discontinued operations: |
    Net cash provided by operating activities | 40
    Effect of exchange rates on cash | 3
    Net increase in cash | 543
    Cash at end of year | 900
    """)
    assert kinds(page, "700", "40") == [("continuing", "level"), ("discontinued", "level")]
    assert set(kinds(page, "200", "3", "543", "900")) == {("level",)}


@pytest.mark.parametrize(
    "rows",
    [
        "Net income | 214\nNoncontrolling interests | (14)\nNet income attributable to Tarnwick | 200",
        "Profit for the year | 214\nOwners of the parent | 200\nNon-controlling interests | 14",
        "Profit | 214\nProfit attributable to minority interests | 14\nProfit attributable to equity holders | 200",
        "Total shareholders' equity | 200\nNoncontrolling interests | 14\nTotal equity | 214",
    ],
)
def test_the_figure_that_foots_with_the_minorities_has_them(rows):
    page = Reading(f"(in millions) | 2031\n{rows}")
    assert kinds(page, "214", "200", "14") == [("with_minorities", "level"), ("level",), ("level",)]


def test_a_figure_with_minorities_is_known_where_it_is_repeated():
    page = Reading("""
    # Consolidated Statements of Income
    (in millions) | 2031
    Revenue | 900
    Net income | 214
    Noncontrolling interests | (14)
    Net income attributable to Tarnwick | 200

    # Consolidated Statements of Cash Flows
    (in millions) | 2031
    Net earnings | 214
    Depreciation | 30
    """)
    assert by_label(page)["Net earnings"] == ("with_minorities", "level")


def test_a_period_repeated_in_another_currency_is_a_translation():
    page = Reading("(in thousands) | 2030 | 2031 | 2031\n | RMB | RMB | US$\nRevenue | 6,500 | 7,000 | 1,000")
    assert kinds(page, "7,000", "1,000") == [("level",), ("translated", "level")]


def test_columns_that_cannot_be_told_apart_are_unknown():
    page = Reading("(in millions) | 2031 | 2031 | 2030\nRevenue | 900 | 870 | 800\nNet income | 90 | 81 | 70")
    assert kinds(page, "900", "870", "800") == [("unknown", "level"), ("unknown", "level"), ("level",)]


def test_a_schedule_has_amounts_due_and_a_total():
    page = Reading("Maturities of debt follow (in millions):\n2032 | $100\n2033 | 150\nThereafter | 400\nTotal | $650")
    assert kinds(page, "100", "400", "650") == [("due",), ("due",), ("level",)]


def test_stretches_of_time_are_due_but_ages_are_not():
    table = "(in millions) | Less than 1 year | 1-3 years | Total\nBonds | 10 | 20 | 30"
    assert kinds(Reading(f"Payments are due as follows:\n{table}"), "10", "30") == [("due",), ("level",)]
    assert kind(Reading(f"Amounts past due were as follows:\n{table}")["10"]) == ("level",)


def test_guidance_in_a_table_is_dated_ahead_and_its_actuals_are_not_guidance():
    page = Reading("""
    # Outlook
    (in millions) | Full Year 2032 | < | 2031 Actual
     | Low | High |
    Revenue | $9,400 | $9,600 | $9,100
    """)
    assert kinds(page, "9,400", "9,600", "9,100") == [("guidance", "low"), ("guidance", "high"), ("level",)]
    assert page.period("9,400") == "2032-01-01..2032-12-31"


@pytest.mark.parametrize(
    "printed",
    [
        "$2.45 to $2.55 billion",
        "$2.45 billion - $2.55 billion",
        "$2.5 billion, plus or minus $50 million",
        "$2.5 billion +/- 2%",
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        "For the first quarter, we expect revenue of {}.",
        " | Q1 2032 Guidance\nRevenue | Approximately {}\nTax rate | 9%",
    ],
)
def test_a_range_of_guidance_has_both_ends(body, printed):
    facts = Reading(body.format(printed)).ledger.facts
    ends = [fact for fact in facts if fact.form in ("low", "high")]
    assert [(fact.form, fact.value) for fact in ends] == [("low", Decimal("2.45e9")), ("high", Decimal("2.55e9"))]
    assert {(fact.basis, period(fact)) for fact in ends} == {(("guidance",), "2032-01-01..2032-03-31")}
    assert len({fact.id for fact in facts}) == len(facts)


def test_what_a_forecast_is_compared_with_is_no_guidance():
    ahead, past = prose("We expect capital spending of $80 million in 2032, compared with $65 million in 2031.")
    assert (kind(ahead), period(ahead)) == (("guidance", "level"), "2032-01-01..2032-12-31")
    assert (kind(past), period(past)) == (("level",), "2031-01-01..2031-12-31")


def test_a_list_takes_its_period_from_the_sentence_that_leads_into_it():
    facts = prose("For fiscal 2032, the company expects:\n• Revenue of $9 billion\n• Adjusted EPS of $4.10 to $4.30")
    assert [kind(fact) for fact in facts] == [
        ("guidance", "level"),
        ("adjusted", "guidance", "low"),
        ("adjusted", "guidance", "high"),
    ]
    assert {period(fact) for fact in facts} == {"2032-01-01..2032-12-31"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Revenue rose from $5 million to $7 million.", [("level",), ("level",)]),
        ("Revenue rose $2 million to $7 million.", [("change",), ("level",)]),
        ("Rates ranged from 3% to 5%.", [("low",), ("high",)]),
        ("Revenue rose 5% (7% in constant currency).", [("change",), ("constant_currency", "change")]),
        ("Margin improved 40 basis points.", [("change",)]),
        ("GAAP and non-GAAP operating margin was 20% and 27%, respectively.", [("level",), ("adjusted", "level")]),
        ("Looms were 62% of total revenue.", [("share",)]),
        ("Payments are $5 million in 2032, $6 million in 2033 and $7 million in 2034.", [("due",)] * 3),
        ("Unrecognized cost of $9 million is expected to be recognized over 2 years.", [("level",), ("level",)]),
    ],
)
def test_a_sentence_says_the_basis_and_form_of_each_figure(text, expected):
    assert [kind(fact) for fact in prose(text)] == expected


@pytest.mark.parametrize(
    ("concept", "member", "expected"),
    [
        ("Revenues", "srt:ScenarioForecastMember", {"guidance"}),
        ("Revenues", "srt:ScenarioPreviouslyReportedMember", {"previously_reported"}),
        ("BusinessAcquisitionsProFormaRevenue", "", {"pro_forma"}),
        ("BusinessCombinationProFormaInformationRevenueOfAcquireeSinceAcquisitionDateActual", "", set()),
        ("IncomeLossFromDiscontinuedOperationsNetOfTax", "", {"discontinued"}),
        ("CashAndRestrictedCashIncludingDisposalGroupAndDiscontinuedOperations", "", set()),
    ],
)
def test_a_tag_names_its_basis(concept, member, expected):
    assert tagged_senses(f"us-gaap:{concept}", (("a:Axis", member),) if member else ()) == expected
