"""The rows that total debt adds for a date are those of one balance sheet."""

import pytest

from tests.support.history import report

SHEET = """CONSOLIDATED BALANCE SHEETS; (In dollars); | December 31, {} | December 31, {};
    Cash | 900 | 800; Total current assets | 900 | 800; Equipment | 4,100 | 4,200; Total assets | 5,000 | 5,000;
    Accounts payable | 211 | 207; {}; Total current liabilities | 777 | 765; {}; Other liabilities | 37 | 31;
    Total liabilities | 3,000 | 3,000; Total equity | 2,000 | 2,000; Total liabilities and equity | 5,000 | 5,000;"""
EARLIER = "Short-term debt | 53 | 41; Current portion of long-term debt | 24 | 19", "Long-term debt | 713 | 688"


def add(library, folder, year, current, noncurrent, rest=""):
    body = SHEET.format(year, year - 1, current, noncurrent) + rest
    library.add(report(folder, f"10-k-{year}", body.replace(";", "\n"), f"December 31, {year}"))


def yearly(library, metric, periods="FY2022..FY2024"):
    return [cell.value for cell in library.table(metric, "Halvern", periods).blocks[0].rows[0].cells]


@pytest.mark.parametrize(
    "later",
    [
        ("Short-term debt | 95 | 77", "Long-term debt | 751 | 713"),
        ("Short-term debt | 95 | 77", "Long-term debt | 640 | 602; Convertible notes | 111 | 111"),
    ],
)
def test_two_layouts_of_one_date_do_not_mix(library, tmp_path, later):
    add(library, tmp_path, 2023, *EARLIER)
    add(library, tmp_path, 2024, *later)
    assert yearly(library, "total debt") == [748, 790, 846]
    assert library.screen("total debt", "FY2023").blocks[0].rows[0].cells[0].value == 790
    assert library.ask("By how much did total debt change from 2022 to 2023?").value == 42
    assert library.ask("What was the current portion of long-term debt at the end of 2023?").value == 24


def test_a_recast_of_the_same_rows_keeps_both_vintages(library, tmp_path):
    add(library, tmp_path, 2023, *EARLIER)
    current = "Short-term debt | 60 | 53; Current portion of long-term debt | 26 | 24"
    add(library, tmp_path, 2024, current, "Long-term debt | 751 | 702")
    answer = library.ask("What was total debt at the end of 2023?")
    assert answer.value == 779 and any("was 713 in 10-k-2023" in note for note in answer.notes)


def test_a_summary_of_long_term_debt_gives_no_total(library, tmp_path):
    summary = """SELECTED FINANCIAL DATA; (In dollars); | December 31, 2023 | December 31, 2022 | December 31, 2021;
        Total assets | 5,000 | 5,000 | 4,870; Long-term debt | 713 | 688 | 645"""
    add(library, tmp_path, 2023, *EARLIER, summary)
    assert yearly(library, "total debt", "FY2021..FY2023") == [None, 748, 790]
    assert library.ask("What was total debt at the end of 2021?").status == "abstained"
    assert yearly(library, "long-term debt", "FY2021..FY2023") == [645, 688, 713]


def test_a_term_that_a_summary_leaves_out_is_not_nil(library, tmp_path):
    summary = """SELECTED FINANCIAL DATA; (In dollars); | December 31, 2023 | December 31, 2022 | December 31, 2021;
        Total assets | 5,000 | 5,000 | 4,870; Total equity | 2,000 | 2,000 | 1,910"""
    body = SHEET.replace("Equipment | 4,100 | 4,200", "Equipment | 3,800 | 3,900; Goodwill | 300 | 300") + summary
    library.add(report(tmp_path, "10-k", body.format(2023, 2022, *EARLIER).replace(";", "\n"), "December 31, 2023"))
    assert yearly(library, "equity", "FY2021..FY2022") == [1910, 2000]
    assert yearly(library, "tangible equity", "FY2021..FY2022") == [None, 1700]


def test_a_sheet_in_doubt_gets_no_total_from_the_rows_that_it_shares_with_another(library, tmp_path):
    add(library, tmp_path, 2023, "Short-term debt | 53 | 41", "Long-term debt | 713 | 688")
    doubtful = "Long-term debt | 751 | 713; Borrowings and other liabilities | 90 | 0"
    add(library, tmp_path, 2024, "Short-term debt | 95 | 53", doubtful)
    assert yearly(library, "total debt") == [729, 766, None]
