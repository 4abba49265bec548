import hashlib
from decimal import Decimal

import pytest

from tieout.ledger.build import build_ledger
from tieout.ledger.ties import check_ties
from tieout.read import read

COVER = """FORM 10-K

For the fiscal year ended December 31, 2024

Wrenfield Tools, Inc.

(Exact name of registrant as specified in its charter)
"""
INCOME = """
# Consolidated Statements of Income
(In millions of dollars, except per share amounts)

| Year ended December 31 | 2024 | 2023 |
| Net sales | 9,412 | 8,730 |
| Cost of sales | 5,127 | 4,861 |
| Gross profit | 4,285 | 3,869 |
| Selling expenses | 1,733 | 1,590 |
| Interest income | 214 | 187 |
| Income before income taxes | 2,766 | 2,466 |
| Income taxes | 611 | 548 |
| Net income | 2,155 | 1,918 |
| Basic earnings per share | 4.10 | 3.60 |
| Weighted average shares, basic | 525.6 | 532.8 |
"""
BALANCE = """
# Consolidated Balance Sheets
(In millions of dollars)

| December 31 | 2024 | 2023 |
| Cash and cash equivalents | 1,377 | 1,104 |
| Inventories | 2,648 | 2,391 |
| Equipment | 6,920 | 6,515 |
| Less: depreciation | 1,806 | 1,477 |
| Total assets | 9,139 | 8,533 |
| Accounts payable | 1,452 | 1,318 |
| Long-term debt | 2,971 | 3,204 |
| Total liabilities | 4,423 | 4,522 |
| Shareholders' equity: | | |
| Preferred stock | — | — |
| Common stock | 1,213 | 1,187 |
| Retained earnings | 3,503 | 2,824 |
| Total shareholders' equity | 4,716 | 4,011 |
| Total liabilities and shareholders' equity | 9,139 | 8,533 |
"""
CASH = """
# Consolidated Statements of Cash Flows
(In millions of dollars)

| Year ended December 31 | 2024 | 2023 |
| Net cash provided by operating activities | 2,508 | 2,233 |
| Net cash used in investing activities | (526) | (617) |
| Net cash used in financing activities | (1,709) | (1,455) |
| Net increase in cash and cash equivalents | 273 | 161 |
| Cash and cash equivalents at beginning of year | 1,104 | 943 |
| Cash and cash equivalents at end of year | 1,377 | 1,104 |
"""
NOTES = """
# Note 3. Inventories
(In millions of dollars)

| December 31 | 2024 | 2023 |
| Steel | 1,033 | 962 |
| Finished tools | 1,615 | 1,429 |
| Total | 2,648 | 2,391 |

# Review
Net sales were $9.41 billion in 2024.
"""
FILING = COVER + INCOME + BALANCE + CASH + NOTES


def ties_of(*texts):
    ledgers = []
    for number, text in enumerate(texts):
        content = text.encode()
        ledgers.append(build_ledger(read(content, "a.md"), f"filing-{number}", hashlib.sha256(content).hexdigest()))
    return check_ties(ledgers)


def breaks(*texts):
    return [(tie.kind, tie.gap) for tie in ties_of(*texts) if tie.status == "break"]


def test_a_sound_filing_is_checked_in_every_way_and_has_no_break():
    ties = ties_of(FILING)
    assert {tie.kind for tie in ties} == {"footing", "balance_sheet", "cash", "per_share", "note", "prose"}
    assert [tie.description for tie in ties if tie.status == "break"] == []


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "gap"),
    [
        ("5,127", "5,172", "footing", 45_000_000),
        ("| 214 ", "| 241 ", "footing", -27_000_000),
        ("1,806", "1,860", "footing", 54_000_000),
        ("stock | — |", "stock | 9 |", "footing", -9_000_000),
        ("Total assets | 9,139", "Total assets | 9,193", "balance_sheet", 54_000_000),
        ("beginning of year | 1,104", "beginning of year | 1,140", "cash", 36_000_000),
        ("| Cash and cash equivalents | 1,377", "| Cash and cash equivalents | 1,737", "cash", -360_000_000),
        ("4.10", "4.01", "per_share", Decimal("-0.090076")),
        ("Total | 2,648", "Total | 2,684", "note", 36_000_000),
        ("$9.41 billion", "$9.14 billion", "prose", -272_000_000),
        ("$9.41 billion", "$9.41 million", "prose", -9_402_590_000),
    ],
)
def test_a_wrong_figure_is_a_break(right, wrong, kind, gap):
    assert (kind, gap) in breaks(FILING.replace(right, wrong))


def test_rounding_is_told_from_a_break():
    def statuses(steel):
        return [(tie.status, tie.slack) for tie in ties_of(NOTES.replace("1,033", steel)) if tie.gap]

    assert statuses("1,034") == [("rounding", 1_500_000)]
    assert statuses("1,035") == [("break", 1_500_000)]


def test_a_break_says_where_it_is_and_what_it_compared():
    [tie] = [tie for tie in ties_of(f"Contents\f{NOTES.replace('1,033', '1,303')}") if tie.status == "break"]
    assert (tie.document, tie.page, len(tie.facts)) == ("filing-0", 2, 3)
    assert tie.description.endswith("is 2,648 million; its 2 rows come to 2,918 million.")


def test_a_lone_column_is_footed_on_its_layout():
    assert breaks("| Due | $ |\n| Rent | 410 |\n| Wages | 275 |\n| Total | 658 |") == [("footing", -27)]


@pytest.mark.parametrize("columns", [(0, 1, 2, 3), (0, 3, 1, 2)])
def test_rows_foot_across_whichever_side_the_total_is_on(columns):
    rows = [("$", "North", "South", "Total"), ("Sales", "4,120", "2,377", "6,497"), ("Assets", "911", "645", "1,565")]
    table = "\n".join("| " + " | ".join(row[column] for column in columns) + " |" for row in rows)
    assert breaks(table) == [("cross_footing", 9)]


def test_figures_that_are_not_sums_are_left_alone():
    assert ties_of("| $ | 2024 | 2023 |\n| Rent | 12 | 31 |\n| Wages | 7 | 44 |\n| Freight | 19 | 26 |") == []


def test_a_statement_is_footed_over_a_page_break():
    head = BALANCE[: BALANCE.index("| Cash")].replace("Sheets", "Sheets (continued)")
    split = BALANCE.replace("| Equipment", f"\f{head}| Equipment")
    assert ("footing", -9_000_000) in breaks(split.replace("2,648", "2,657"))


def test_the_next_filing_is_held_to_the_figures_of_the_last():
    earlier = COVER + INCOME
    later = (COVER + INCOME).replace("2024", "2025").replace("2023", "2024")
    ties = [tie for tie in ties_of(later, earlier) if tie.kind == "filings" and tie.description.startswith("Net sales")]
    assert [(tie.document, tie.status, tie.stated, tie.expected) for tie in ties] == [
        ("filing-0", "break", 8_730_000_000, 9_412_000_000)
    ]
    assert "filings" not in {tie.kind for tie in ties_of(later.replace("Wrenfield", "Ashcombe"), earlier)}


@pytest.mark.parametrize("words", ["Excluding saws, net sales were $9.14 billion", "Net sales were $2.10 billion"])
def test_a_sentence_about_a_part_is_not_held_to_the_whole(words):
    assert breaks(FILING.replace("Net sales were $9.41 billion", words)) == []


def test_a_plain_row_that_a_sum_fits_by_accident_is_no_total():
    flows = """(In millions of dollars)

| Year ended December 31 | 2024 | 2023 |
| Cash provided by operating activities | 7,351 | 6,912 |
| Cash used in investing activities | (4,180) | (3,455) |
| Dividends paid | (1,262) | (1,140) |
| Shares bought back | (1,730) | (2,320) |
| Other, net | 4 | (3) |
| Cash used in financing activities | (2,988) | (3,463) |
"""
    assert not breaks(COVER + flows)
    assert [tie.expected for tie in ties_of(COVER + flows)] == [-2_988_000_000, -3_463_000_000]


def test_a_subtotal_of_small_rows_is_not_counted_with_them():
    income = """(In millions of dollars)

| Year ended December 31 | 2024 | 2023 | 2022 |
| Currency translation | 4,613 | 2,255 | 3,871 |
| Securities: | | | |
| Gains arising | 7 | 1 | 1 |
| Reclassified | — | — | — |
| Total securities | 7 | 1 | 1 |
| Pensions: | | | |
| Service costs | 1,160 | 1,342 | 1,277 |
| Amortization | 2,204 | 2,318 | 2,461 |
| Total pensions | 3,364 | 3,660 | 3,738 |
| Total other comprehensive income | 7,984 | 5,916 | 7,610 |
"""
    assert not breaks(COVER + income)
    assert breaks(COVER + income.replace("7,984", "7,991")) == [("footing", 7_000_000)]


def test_a_difference_that_the_row_footnotes_is_shown_and_is_no_break():
    note = """
# Note 9. Segments
(In millions of dollars)

| Year ended December 31 | 2024 | 2023 |
| Interest income | 214 | 187 |
| Selling expenses (1) | 1,702 | 1,590 |

(1) Excludes the costs of closing a depot.
"""
    [tie] = [tie for tie in ties_of(COVER + INCOME + note) if tie.gap and tie.kind == "note"]
    assert (tie.status, tie.gap) == ("footnoted", -31_000_000)
    assert tie.description.endswith('Its footnote says: "Excludes the costs of closing a depot."')
    assert breaks(COVER + INCOME + note.replace("expenses (1)", "expenses")) == [("note", -31_000_000)]
