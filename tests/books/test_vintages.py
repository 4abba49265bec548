"""Which figure stands, and comparisons across recasts."""

from decimal import Decimal

import pytest

import tieout
from tests.support.filings import filing, ledger
from tests.support.history import COMPANY, YEARS, add_history, cells_of, report
from tieout.books.books import Books
from tieout.core.period import Span


@pytest.fixture(scope="module")
def halvern(tmp_path_factory):
    with tieout.Library(tmp_path_factory.mktemp("halvern")) as library:
        add_history(library, tmp_path_factory.mktemp("filings"))
        yield library


def percent(new, old):
    return pytest.approx(Decimal(100) * (new - old) / old)


def test_growth_takes_both_ends_from_one_vintage(halvern):
    answer = halvern.ask("What was revenue growth in 2023?")
    assert answer.value == percent(9_320, 8_764)
    assert "was later recast" in answer.notes[0] and not any("later figure is used" in note for note in answer.notes)
    assert halvern.ask("What was revenue in 2023?").value == 7_215_000_000
    [row] = halvern.table("revenue growth", "Halvern", "FY2022..FY2024").blocks[0].rows
    assert [cell.value for cell in row.cells] == [percent(8_764, 8_113), percent(9_320, 8_764), percent(7_790, 7_215)]


def test_periods_that_were_never_on_one_basis_are_not_compared(halvern):
    answer = halvern.ask("How much did revenue grow from 2022 to 2024, in percent?")
    assert answer.status == "abstained" and "on one basis" in answer.text
    assert halvern.ask("How much did net income grow from 2022 to 2024, in percent?").value == percent(1_375, 1_557)


def test_a_claim_of_growth_across_a_recast_is_not_supported(halvern):
    assert halvern.check("Halvern's revenue fell 17.7% in 2023.").claims[0].status != "supported"
    assert halvern.check("Halvern's revenue rose 6.3% in 2023.").claims[0].status == "supported"


def test_a_house_definition_compares_inside_one_vintage(library, tmp_path):
    add_history(library, tmp_path)
    library.define("new business", "revenue - prior(revenue)")
    assert library.table("new business", "Halvern", "FY2023").blocks[0].rows[0].cells[0].value == 556_000_000
    assert library.screen("new business", "FY2023").blocks[0].rows[0].cells[0].value == 556_000_000


def test_a_slight_recast_earns_a_note_and_stops_nothing(library, tmp_path):
    for year, body in YEARS.items():
        library.add(report(tmp_path, f"10-k-{year}", body.replace("7,215", "9,317"), f"December 31, {year}"))
    answer = library.ask("How much did revenue grow from 2022 to 2024, in percent?")
    assert answer.value == percent(7_790, 8_764) and any("on one basis" in note for note in answer.notes)


def test_a_renamed_row_is_one_item_under_either_name(halvern):
    [row] = halvern.table("Technology and product", "Halvern", "FY2021..FY2022").blocks[0].rows
    assert [abs(cell.value) for cell in row.cells] == [1_204_000_000, 1_311_000_000]


def test_a_new_file_that_changes_an_earlier_figure_says_so(library, tmp_path):
    added = [library.add(report(tmp_path, f"10-k-{y}", body, f"December 31, {y}"))[0] for y, body in YEARS.items()]
    assert [each.restates[:1] for each in added[:2]] == [(), ()]
    assert added[2].restates[0] == "For fiscal 2023, Revenues was $9,320 in 10-k-2023, and is $7,215 in 10-k-2024."


RELEASE = """
    HIGHLIGHTS
    ($ in billions)
    | Year ended December 31, 2024 | Year ended December 31, 2023
    Revenues | $7.8 | $7.2
    Net income | $1.4 | $1.7
    Revenues were $7.79 billion in 2024.
"""


def test_within_a_vintage_the_statement_comes_before_a_summary_and_a_sentence():
    books = Books([ledger("annual", filing(COMPANY, RELEASE + YEARS[2024]))])
    [stated] = [fact for fact in books.facts.values() if fact.origin == "text"]
    [item] = [item for item in books.items if stated in item.facts]
    assert [fact.text for fact in item.by_span[Span.of(2024)]] == ["$7,790", "$7.79 billion"]
    assert books.lines["revenue"].by_span[Span.of(2024)][0].text == "$7,790"
    assert sorted(fact.id for item in books.items for fact in item.facts) == sorted(books.facts)


def test_a_later_sentence_does_not_restate_a_statement():
    later = filing(COMPANY, "Net sales were $8,900 million in 2022.", "10-Q", "March 31, 2023")
    books = Books([ledger("annual", filing(COMPANY, YEARS[2022], ended="December 31, 2022")), ledger("later", later)])
    assert {fact.text for fact in books.lines["revenue"].by_span[Span.of(2022)]} == {"$8,764", "$8,900 million"}
    assert books.facts[books.lines["revenue"].at(Span.of(2022)).text].text == "$8,764"


def test_a_year_is_the_sum_of_its_predecessor_and_successor_periods(library, tmp_path):
    body = """
        CONSOLIDATED STATEMENTS OF OPERATIONS
        (In millions)
        | Successor | Predecessor | Predecessor
        | June 1, 2024 to December 31, 2024 | January 1, 2024 to May 31, 2024 | Year ended December 31, 2023
        Revenues | $412 | $265 | $640
        Net income | 31 | 207 | 12
    """
    library.add(report(tmp_path, "10-k", body, "December 31, 2024"))
    answer = library.ask("What was revenue in 2024?")
    assert answer.value == 677_000_000 and "2024-01-01 to 2024-05-31 plus 2024-06-01 to 2024-12-31" in answer.notes[0]
    [income] = library.statements()
    assert [each.period for each in income.columns] == [
        "FY2023",
        "2024-01-01 to 2024-05-31",
        "2024-06-01 to 2024-12-31",
    ]


def test_years_before_a_change_of_year_end_are_as_the_filings_define_them(library, tmp_path):
    body = """
        CONSOLIDATED STATEMENTS OF OPERATIONS
        (In millions)
        | Year ended | Six months ended | Six months ended | Year ended
        | December 31, 2024 | December 31, 2023 | December 31, 2022 | June 30, 2023
        Revenues | $905 | $431 | $388 | $802
        Net income | 77 | 35 | 29 | 64
    """
    library.add(report(tmp_path, "10-k", body, "December 31, 2024"))
    assert library.ask("What was revenue in fiscal 2023?").value == 802_000_000
    [income] = library.statements()
    assert [(each.period, str(each.end)) for each in income.columns] == [
        ("FY2023", "2023-06-30"),
        ("2023-07-01 to 2023-12-31", "2023-12-31"),
        ("FY2024", "2024-12-31"),
    ]
    assert cells_of(income, "Revenues") == [802, 431, 905]


def test_no_figure_enters_a_sum_twice(halvern):
    debts = [fact.id for fact in halvern.facts() if fact.text == "2,217"]
    with pytest.raises(tieout.ProgramError, match="counted twice"):
        halvern.compute(f"{debts[0]} + {debts[1]}")


def test_a_decline_names_the_lines_that_are_lacking_and_no_parts_of_a_line(library, tmp_path):
    body = "CONSOLIDATED STATEMENTS OF OPERATIONS\n| 2024 | 2023\nResearch | 412 | 377\nNet loss | (412) | (377)"
    library.add(report(tmp_path, "10-k", body, "December 31, 2024"))
    assert library.ask("What was revenue in 2024?").text.endswith("do not state revenue for fiscal 2024.")
    assert library.ask("What was the net margin in 2024?").text.endswith("(not found: revenue).")


def test_a_row_that_fits_a_claim_badly_does_not_discredit_the_same_figure_elsewhere(library, tmp_path):
    body = """
        CONSOLIDATED STATEMENTS OF INCOME
        (In millions)
        | Year ended December 31, 2024 | Year ended December 31, 2023
        Net sales: | |
        Products | $5,113 | $4,870
        Services | 1,962 | 1,741
        Total net sales | 7,075 | 6,611
        Cost of sales: | |
        Products | 3,207 | 3,104
        Services | 512 | 498
        Total cost of sales | 3,719 | 3,602
        Net income | 3,356 | 3,009
        CATEGORIES
        The following table shows net sales by category (in millions):
        | 2024 | 2023
        Meters | $3,001 | $2,866
        Probes | 2,112 | 2,004
        Services | 1,962 | 1,741
        Total net sales | 7,075 | 6,611
    """
    library.add(report(tmp_path, "10-k", body, "December 31, 2024"))
    claims = library.check("Services revenue rose 13% to $1,962 million in 2024.").claims
    assert [claim.status for claim in claims] == ["supported", "supported"]
