import pytest

from tests.support.tables import QUARTERLY, Reading

YEAR, LAST_YEAR = "2031-01-01..2031-12-31", "2030-01-01..2030-12-31"
Q2, H1 = "2031-04-01..2031-06-30", "2031-01-01..2031-06-30"


def test_a_quarter_beside_the_year_to_date():
    page = Reading(
        """
        | Three Months Ended | < | Six Months Ended | <
        | June 30, | < | June 30, | <
        | 2031 | 2030 | 2031 | 2030
        Net sales | 11 | 12 | 13 | 14
        """,
        QUARTERLY,
    )
    assert [page.period(n) for n in ("11", "12", "13")] == [Q2, "2030-04-01..2030-06-30", H1]
    assert (page["13"].column, page["13"].qualifier) == ("Six Months Ended June 30, 2031", "")


def test_headers_that_have_lost_their_spans():
    page = Reading(
        """
        | Three Months Ended June 30, | | Six Months Ended June 30, |
        | 2031 | 2030 | 2031 | 2030
        Net sales | 11 | 12 | 13 | 14
        """,
        cover=(),
    )
    assert [page.period(n) for n in ("12", "14")] == ["2030-04-01..2030-06-30", "2030-01-01..2030-06-30"]


def test_a_bare_year_takes_the_dates_of_a_53_week_year():
    page = Reading(
        """
        | January 3, 2032 | December 28, 2030
        Total assets | $90 | $80

        Sales by region were:
        | 2031 | 2030
        Net sales | $11 | $12
        """,
        ("FORM 10-K", "For the fiscal year ended January 3, 2032"),
    )
    assert page.period("11") == "2030-12-29..2032-01-03"


def test_quarters_of_twelve_and_sixteen_weeks():
    page = Reading("| 16 Weeks Ended | 12 Weeks Ended\n| April 19, 2031 | July 12, 2031\nSales | $11 | $12", QUARTERLY)
    assert [page.period(n) for n in ("11", "12")] == ["2030-12-29..2031-04-19", "2031-04-20..2031-07-12"]


@pytest.mark.parametrize("between", ["Six months ended June 30, 2031 | |", "| Six months ended June 30, 2031 | <"])
def test_a_period_in_a_heading_holds_for_the_rows_below(between):
    first = between.replace("Six", "Three")
    page = Reading(f"| Looms | Yarn\n{first}\nNet sales | $11 | $12\n{between}\nNet sales | $13 | $14", QUARTERLY)
    assert [(page.period(n), page[n].qualifier, page[n].path) for n in ("11", "14")] == [
        (Q2, "Looms", ()),
        (H1, "Yarn", ()),
    ]


def test_a_header_repeated_in_the_body_starts_new_columns():
    page = Reading("Looms | 2031 | 2030\nNet sales | $11 | $12\nYarn | 2030 | 2031\nNet sales | $13 | $14")
    assert (page.period("13"), page["13"].path, len(page.facts)) == (LAST_YEAR, ("Yarn",), 4)


def test_the_introduction_gives_what_the_header_leaves_out():
    page = Reading("Sales for the second quarter were as follows:\n| 2031 | 2030\nLooms | $11 | $12", QUARTERLY)
    assert page.period("12") == "2030-04-01..2030-06-30"


def test_years_in_a_column_of_their_own():
    page = Reading(
        """
        | | Three Months Ended June 30 | <
        | | Net Sales | Net Earnings
        Looms | 2031 | $11 | $12
        | 2030 | 13 | 14
        """,
        QUARTERLY,
    )
    assert (page["14"].label, page["14"].qualifier, page.period("14")) == (
        "Looms",
        "Net Earnings",
        "2030-04-01..2030-06-30",
    )


def test_quarters_named_by_ordinals():
    page = Reading("| 2031 | < | < | <\n| First | Second | Third | Fourth\nNet sales | $11 | $12 | $13 | $14")
    assert (page.period("12"), page["12"].qualifier) == (Q2, "")


def test_a_roll_forward_down_the_rows():
    page = Reading(
        """
        | Goodwill
        Balance at January 1, 2030 | $11
        Acquired | 12
        Balance at December 31, 2030 | 13
        Written off | (14)
        Balance at December 31, 2031 | $15
        """
    )
    assert [page.period(str(n)) for n in range(11, 16)] == ["2029-12-31", LAST_YEAR, "2030-12-31", YEAR, "2031-12-31"]


@pytest.mark.parametrize(
    "ends", [("Beginning balance", "Ending balance"), ("Reserve, January 1", "Reserve, December 31")]
)
def test_a_roll_forward_under_a_year(ends):
    page = Reading(f"| 2031\n{ends[0]} | $11\nSettled | (12)\n{ends[1]} | $13")
    assert [page.period(n) for n in ("11", "12", "13")] == ["2030-12-31", YEAR, "2031-12-31"]


def test_a_roll_forward_across_the_columns():
    page = Reading("| December 31, 2029 | Additions | December 31, 2030\nLooms | $11 | $12 | $23")
    assert page.period("12") == LAST_YEAR


def test_amounts_due_later_are_balances_at_the_report_date():
    rows = Reading("Year ending December 31, |\n2032 | $11\n2033 | 12\nThereafter | 13\nTotal | $36")
    assert {rows.period(n) for n in ("11", "13", "36")} == {"2031-12-31"}
    assert rows["11"].label == "2032"
    columns = Reading("| 2031 | 2032 | Thereafter\nLeases | $11 | $12 | $13", QUARTERLY)
    assert (columns.period("11"), columns["11"].qualifier) == ("2031-06-30", "2031")


def test_a_year_in_a_label_is_not_its_period():
    page = Reading("| December 31, 2031\n4.1% notes due March 15, 2040 | $11\n2028 term loan | 12")
    assert {page.period("11"), page.period("12")} == {"2031-12-31"}


def test_labels_tell_balances_from_flows_under_bare_years():
    stock = Reading("| 2031 | 2030\nRaw materials | $11 | $12\nFinished goods | 13 | 14\nInventories | $24 | $26")
    flow = Reading(
        "| 2031 | 2030\nInterest expense | $11 | $12\nDepreciation expense | 13 | 14\nTotal assets | 15 | 16"
    )
    assert (stock.period("11"), flow.period("11"), flow.period("15")) == ("2031-12-31", YEAR, "2031-12-31")


def test_a_change_belongs_to_the_later_period():
    page = Reading("| 2031 | 2030 | Change | 2029 | 2030 vs. 2029\nNet sales | $11 | $12 | (8)% | $10 | $2")
    assert [(page.period(n), page[n].qualifier) for n in ("8", "2")] == [(YEAR, "% change"), (LAST_YEAR, "change")]


def test_rows_that_run_between_two_days_and_their_total():
    page = Reading(
        "| Shares purchased\nApril 1 - 30, 2031 | 11\nMay 1, 2031 through June 30, 2031 | 12\nTotal | 23", QUARTERLY
    )
    assert [page.period(n) for n in ("11", "12", "23")] == ["2031-04-01..2031-04-30", "2031-05-01..2031-06-30", Q2]


def test_columns_without_headers_are_undated_unless_the_introduction_names_them():
    assert Reading("Net sales | $11 | $12").period("12") == "None"
    assert Reading("Sales in 2031 and 2030 were as follows:\nNet sales | $11 | $12").period("12") == LAST_YEAR


def test_a_table_that_runs_on_keeps_its_headers_and_scale():
    page = Reading("(In millions)\n| 2031 | 2030\nNet sales | $11 | $12\n\n(continued)\nNet income | 13 | 14")
    assert (page.period("14"), page.amount("14")) == (LAST_YEAR, (14_000_000, "USD"))


def test_headings_tell_balances_from_flows_under_one_header():
    page = Reading(
        """
        | Year Ended December 31, 2031
        Interest expense: |
          Long-term debt | $11
        Balance sheet data: |
          Deposits | $12
        """
    )
    assert (page.period("11"), page.period("12")) == (YEAR, "2031-12-31")


def test_quarter_ends_fall_in_the_fiscal_year_that_they_stand_under():
    page = Reading(
        "| Quarter Ended | <\n| Sep. 30 | Jun. 30\nFiscal 2031 | |\nSales | $11 | $12",
        ("FORM 10-K", "For the fiscal year ended June 30, 2031"),
    )
    assert (page.period("11"), page.period("12")) == ("2030-07-01..2030-09-30", Q2)


@pytest.mark.parametrize(
    ("header", "period"),
    [
        ("Successor May 12, 2031 through December 31, 2031", "2031-05-12..2031-12-31"),
        ("Period beginning May 12, 2031 and ended December 31, 2031", "2031-05-12..2031-12-31"),
        ("Period from February 5, 2029 (inception) through December 31, 2031", "2029-02-05..2031-12-31"),
        ("245 Days Ended December 31, 2031", "2031-05-01..2031-12-31"),
        ("Transition period ended December 31, 2031", "2031-07-01..2031-12-31"),
    ],
)
def test_an_odd_period_has_its_exact_days(header, period):
    page = Reading(f"(in millions) | {header} | Year Ended June 30, 2031\nRevenue | 1,250 | 1,100")
    assert page.period("1,250") == period


def test_a_year_beside_its_own_quarter_is_the_year():
    page = Reading("($B) | Q4 2031 | 2031\nRevenue | $14.0^ | $63.1")
    assert (page.period("14.0"), page.period("63.1")) == ("2031-10-01..2031-12-31", "2031-01-01..2031-12-31")
    assert (page["63.1"].value, page["63.1"].last_digit) == (63_100_000_000, 100_000_000)


def test_columns_without_headers_are_changes_if_their_figures_show_it():
    page = Reading("""
    # Quarters ended June 30, 2031 and 2030
    Revenue | $640 | $570 | $70 | 12%
    Operating income | 310 | 170 | 140 | 82
    """)
    assert page.period("570") == "2030-04-01..2030-06-30"
    assert {(page[digits].form, page.period(digits)) for digits in ("70", "82")} == {("change", page.period("640"))}


def test_a_header_over_one_column_too_many_does_not_make_a_change_a_level():
    page = Reading(" | 2031 | 2030 | <\nRevenue | $640 | $570 | $70\nOperating income | 310 | 170 | 140")
    assert [(page[digits].form, page[digits].end.year) for digits in ("570", "70")] == [
        ("level", 2030),
        ("change", 2031),
    ]
