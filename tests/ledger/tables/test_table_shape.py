from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.filings import ledger
from tests.support.tables import Reading
from tieout.core.document import Block, Cell, Document, Place, Tag
from tieout.core.ledger import Profile
from tieout.core.period import Period
from tieout.ledger.tables.interpret import interpret_tables


def test_signs_and_brackets_in_cells_of_their_own():
    page = Reading("| 2031 | < | < | 2030 | < | <\nOther | $ | (437 | ) | $ | 92 |\nRate | | (1.5 | )% | | 2.5 | %")
    assert [(fact.text, fact.value, fact.end.year) for fact in page.facts] == [
        ("$(437)", -437, 2031),
        ("$92", 92, 2030),
        ("(1.5)%", Decimal("-1.5"), 2031),
        ("2.5%", Decimal("2.5"), 2030),
    ]


def test_a_dash_is_zero_and_a_blank_is_nothing():
    page = Reading("| 2031 | 2030\nImpairment charges | — | 37\nSettlement costs | | 3\nOther costs | n/a | 4")
    assert [(fact.value, fact.end.year) for fact in page.facts] == [(0, 2031), (37, 2030), (3, 2030), (4, 2030)]


def test_note_numbers_are_no_figures():
    page = Reading("| Note | 2031 | 2030\nRevenue | 3 | 120 | 110\nFinance costs | 7, 8 | (12) | (11)")
    assert [(fact.label, fact.value) for fact in page.facts if fact.end.year == 2031] == [
        ("Revenue", 120),
        ("Finance costs", -12),
    ]
    assert len(page.facts) == 4


def test_note_numbers_are_no_figures_under_a_wide_header_of_the_next_column():
    page = Reading(
        "| Note | |\n| 2031 $'000 | < | 2030 $'000\nRevenue | 3 | 120 | 110\nFinance costs | 7 | (12) | (11)"
    )
    assert [fact.text for fact in page.facts] == ["120", "110", "(12)", "(11)"]


def test_products_with_numbers_for_names_are_headers():
    page = Reading("Deliveries were as follows:\n| 410 | 520 | Total\nDeliveries | 11 | 12 | 23")
    assert [(fact.qualifier, fact.unit) for fact in page.facts] == [
        ("410", "count"),
        ("520", "count"),
        ("Total", "count"),
    ]


def test_paths_from_headings_indents_and_totals():
    page = Reading(
        """
        | 2031
        ASSETS |
        Current assets: |
          Cash | $11
          Receivables | 12
            of which overdue | 1
          | 23
        Property | 14
        Less accumulated depreciation | (4)
        | 10
        Total assets | $33
        Commitments and contingencies |
        Debt | 15
        """
    )
    assert [(*fact.path, fact.label) for fact in page.facts] == [
        ("ASSETS", "Current assets", "Cash"),
        ("ASSETS", "Current assets", "Receivables"),
        ("ASSETS", "Current assets", "Receivables", "of which overdue"),
        ("ASSETS", "Current assets", "Total current assets"),
        ("ASSETS", "Property"),
        ("ASSETS", "Less accumulated depreciation"),
        ("ASSETS", "Property, net"),
        ("ASSETS", "Total assets"),
        ("Debt",),
    ]


def test_a_segment_stands_over_its_rows_without_indents():
    rows = "{} |\nRevenues: |\nProducts | $1\nTotal revenues | 2\nOperating income | {}\n"
    page = Reading("| 2031\n" + rows.format("Looms", 11) + rows.format("Yarn", 12))
    assert (page["11"].path, page["12"].path) == (("Looms",), ("Yarn",))


def test_a_label_that_wraps_or_goes_on_in_another_cell():
    page = Reading(
        "| Line item | 2031\nGain on the sale of | |\nold looms | | $11\n"
        "Swaps | Other assets | 12\n| Other liabilities | 13"
    )
    assert [fact.label for fact in page.facts] == [
        "Gain on the sale of old looms",
        "Swaps, Other assets",
        "Swaps, Other liabilities",
    ]


def test_footnotes_and_qualifying_words_become_notes():
    page = Reading(
        """
        (Unaudited)
        | 2031 | 2030 (As Restated) | Maturity
        Notes payable^1 | $11 | $12 | August 2054
        Other debt | 13 | 14 |
        (1) Secured on the northern mill.
        """
    )
    assert page["12"].notes == ("unaudited", "restated", "Secured on the northern mill.", "Maturity: August 2054")
    assert (page["13"].notes, page["12"].label, page["12"].qualifier) == (("unaudited",), "Notes payable", "")


def test_restated_and_reported_columns_of_one_period_stay_apart():
    page = Reading("| 2030 | <\n| As Previously Reported | As Restated\nNet sales | $11 | $12")
    assert [fact.qualifier for fact in page.facts] == ["As Previously Reported", "As Restated"]


@pytest.mark.parametrize(
    "table",
    [
        "| Page\nOverview | 3\nOutlook | 9",
        "Item 1. Business | 4\nItem 2. Properties | 21",
        "10.1 | Credit agreement with a syndicate of three lenders\n10.2 | Lease of the northern mill and its yard",
    ],
)
def test_contents_and_exhibit_lists_give_no_facts(table):
    assert Reading(table).facts == []


@pytest.mark.parametrize(
    ("title", "statement", "parent_only"),
    [
        ("Condensed Consolidated Statements of Operations and Comprehensive Loss (Unaudited)", "income", False),
        ("Consolidated statement of comprehensive income for the year ended 31 December 2031", "income", False),
        ("CONSOLIDATED BALANCE SHEETS - ASSETS", "balance_sheet", False),
        ("Company balance sheet", "balance_sheet", True),
        ("Group cash flow statement", "cash_flow", False),
        ("Statements of Changes in Stockholders’ Equity (Deficit)", "equity", False),
        ("Balance Sheet Components", None, False),
    ],
)
def test_statements_are_known_by_their_titles(title, statement, parent_only):
    [table] = Reading(f"# {title}\n(In millions)\n| 2031\nRevenue | 11", cover=()).ledger.tables
    assert (table.title, table.statement, table.parent_only) == (title, statement, parent_only)


def test_a_summary_under_a_statements_title_is_not_the_statement():
    title, text = "# Consolidated Statements of Cash Flows\n| 2031\n", "Cash was ample throughout the year.\n" * 20
    page = Reading(f"{title}Operations | $1\n\n{text}{title}Net income | $1\nDepreciation | 2\nTaxes paid | 3")
    assert [table.statement for table in page.ledger.tables] == [None, "cash_flow"]


def grid(texts, anchor="t"):
    rows = tuple(
        tuple(Cell(text, left, left + 1, Place(f"{anchor}r{top}c{left}")) for left, text in enumerate(row) if text)
        for top, row in enumerate(texts)
    )
    return Block("table", "", Place(anchor, page=7), rows=rows)


def test_a_tag_overrules_the_reading_but_not_the_printed_sign():
    period = Period(date(2030, 12, 29), date(2032, 1, 3))
    tag = Tag("us-gaap:InterestExpense", Decimal(41_500), "EUR", period, (("x:Axis", "x:NorthernMillMember"),))
    table = grid([["", "2031"], ["Interest", "(41.5)"]])
    table = replace(table, rows=(table.rows[0], (table.rows[1][0], replace(table.rows[1][1], tags=(tag,)))))
    [fact] = interpret_tables(Document((table,)), Profile(), "a", "0").facts
    assert (fact.value, fact.unit, fact.last_digit, fact.period) == (-41_500, "EUR", 100, period)
    assert (fact.concept, fact.members) == (tag.concept, ("Northern Mill",))


def test_an_unreadable_table_costs_only_itself():
    broken = grid([["", "2031"], ["Interest", "4"]], "u")
    tag = Tag("x:Interest", Decimal("1e9999999"), "USD", Period(None, date(2031, 12, 31)))
    broken = replace(broken, rows=(broken.rows[0], (broken.rows[1][0], replace(broken.rows[1][1], tags=(tag,)))))
    read = interpret_tables(Document((broken, grid([["", "2031"], ["Sales", "5"]]))), Profile(), "a", "0")
    assert [fact.label for fact in read.facts] == ["Sales"]
    assert ["page 7" in notice for notice in read.notices] == [True]


CELLS = (
    *("", "", "$", "(", ")", "%", "—", "12", "(3)", "4.5%", "1 - 2", "2031", "2030", "2040", "Q4", "Note", "Change"),
    *("Total", "Sales:", "Balance at June 30", "February 29", "Six months ended", "Thereafter", "£'000", "Shares"),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=7), st.booleans())
def test_any_grid_is_read_without_a_fault(texts, has_cover):
    profile = Profile(form="10-Q", period_end=date(2031, 6, 30)) if has_cover else Profile()
    read = interpret_tables(Document((grid(texts),)), profile, "a", "0")
    assert read.notices == []
    assert len({fact.id for fact in read.facts}) == len(read.facts)
    assert all(fact.start is None or fact.start <= fact.end for fact in read.facts)


def test_totals_after_the_last_block_are_not_in_it():
    rows = "{} |\nRevenues | $1\nEarnings | 2\n"
    segments = Reading(f"| 2031\n{rows.format('Looms')}{rows.format('Yarn')}Total revenues | 11\nTotal earnings | 12")
    taxes = Reading("| 2031\nCurrent tax: |\nState | $1\nDeferred tax: |\nState | 2\nTotal tax | 13")
    assert (segments["11"].path, segments["12"].path, taxes["13"].path) == ((), (), ())


def test_the_statements_in_a_note_on_the_parent_are_the_parents():
    page = Reading(
        "# Note 25. Parent Company\n# Condensed Statements of Earnings\n| 2031\nDividends received | $1\n\n"
        "# Condensed Balance Sheets\n| 2031\nTotal assets | $2"
    )
    assert [table.parent_only for table in page.ledger.tables] == [True, True]


def test_a_schedule_on_the_parent_runs_through_its_statements_and_its_notes():
    titles = "Balance Sheets", "Statements of Operations", "Statements of Comprehensive Income"
    titles += "Statements of Equity", "Statements of Cash Flows", "Consolidated Statements of Cash Flows"
    statements = "".join(
        f"# {title}\nYears ended December 31\n(In millions)\n| 2031\nCash | $1\n\n" for title in titles
    )
    notes = "# Notes to Schedule I\nOur debts are these:\n| 2031\nSenior notes | $2"
    page = Reading(f"# Schedule I Condensed Financial Information of Parent\n{statements}{notes}")
    assert [table.parent_only for table in page.ledger.tables] == [*[True] * 5, False, True]


def test_an_unlabelled_total_is_named_after_the_block_that_it_foots():
    page = Reading("""
    (in millions) | 2031
    Revenue: |
      Home | 600
      International: |
        Looms | 200
        Yarn | 50
        Total international revenue | 250
     | 850
    """)
    assert (page["850"].label, page["850"].path) == ("Total revenue", ("Revenue",))


def test_a_heading_over_the_same_rows_as_the_last_stands_beside_it_whatever_its_case():
    page = Reading("""
        | 2031 | 2030
        SAILCLOTH | |
        Home | 410 | 400
        Abroad | 120 | 110
        AWNINGS / blinds | |
        Home | 330 | 300
        Abroad | 95 | 90
    """)
    assert page["95"].path == ("AWNINGS / blinds",)


@pytest.mark.parametrize(("corner", "path"), [("Sales", ("Sales", "Marine")), ("Assets", ("Assets",))])
def test_a_block_stays_open_over_a_page_break_if_the_table_goes_on(corner, path):
    def table(corner, *rows):
        cells = ("".join(f"<td>{text}</td>" for text in row.split("|")) for row in (f"{corner}|2031|2030", *rows))
        return f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"

    first, second = table("Sales", "Marine:||", "Sails|410|400"), table(corner, "Ropes|95|90", "Nets|61|58")
    html = f"<p>Our results follow:</p>{first}<hr style='page-break-after:always'>{second}"
    [ropes] = [fact for fact in ledger("a", html.encode()).facts if fact.text == "95"]
    assert ropes.path == path
