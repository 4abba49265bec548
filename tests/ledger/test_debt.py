"""Total debt is every row of debt on the balance sheet, once, or it is declined."""

import pytest

from tests.support.metrics import BALANCES, books_of, value_of

ASSETS = f"{BALANCES} Cash | 900; Total current assets | 900; Equipment | 4,100; Total assets | 5,000;"
END = "Other liabilities | 37; Total liabilities | 3,000; Total equity | 2,000; Total liabilities and equity | 5,000;"
PROPERTY = f"""{BALANCES} Real estate, net | 4,700; Mortgage loans receivable | 300; Total assets | 5,000;
    Mortgage notes payable | 1,100; Unsecured senior notes, net of discount | 1,500; Unsecured line of credit | 60;
    Mezzanine notes payable | 110; Outside members' notes payable | 45; Accrued interest payable | 21; {END}"""


def classified(current, noncurrent):
    return f"{ASSETS} Accounts payable | 211; {current}; Total current liabilities | 777; {noncurrent}; {END}"


def note(total):
    return f"INDEBTEDNESS; | December 31, 2024; Fixed rate | {total - 60}; Variable rate | 60; Total debt | {total}"


@pytest.mark.parametrize(
    ("current", "noncurrent", "total"),
    [
        ("Notes payable and other borrowings, current | 90", "Notes payable and other borrowings | 800", 890),
        ("Non-recourse debt | 130", "Recourse debt | 370; Non-recourse debt | 1,360", 1860),
        (
            "Loans and notes payable | 31; Current maturities of long-term debt and finance leases | 46",
            "Long-term debt and finance leases | 372",
            449,
        ),
        ("Commercial paper | 20; Other short-term debt | 5", "Long-term debt | 700; Convertible notes | 300", 1025),
        ("Short-term debt | 20; Operating lease liabilities | 9", "Long-term debt | 700; Lease liabilities | 55", 720),
        (
            "Current portion of long-term debt | 40",
            "Long-term debt | 740; Less current portion | (40); Long-term debt, net of current portion | 700",
            740,
        ),
    ],
)
def test_every_row_of_debt_counts_once(current, noncurrent, total):
    assert value_of("total_debt", books_of(classified(current, noncurrent))) == total


def test_one_of_several_rows_is_not_the_long_term_debt():
    books = books_of(classified("Short-term debt | 5", "Recourse debt | 370; Non-recourse debt | 1,360"))
    assert value_of("long_term_debt", books) is None


def test_a_balance_sheet_with_no_current_part_has_debt_by_kind():
    assert value_of("total_debt", books_of(PROPERTY)) == 2815


def test_the_companys_own_total_may_leave_out_what_it_owes_its_partners():
    assert value_of("total_debt", books_of(PROPERTY + note(2770))) == 2770


@pytest.mark.parametrize(
    "noncurrent",
    [
        "Long-term debt | 700; Borrowings and other liabilities | 90",
        "Long-term debt | 700; Term loan A | 11; Term loan B | 23; Term loan C | 47",
    ],
)
def test_a_row_that_cannot_be_placed_declines_the_total(noncurrent):
    assert value_of("total_debt", books_of(classified("Short-term debt | 20", noncurrent))) is None


@pytest.mark.parametrize(("printed", "total"), [(801, 801), (830, None)])
def test_a_notes_total_counts_only_if_it_is_that_of_the_rows(printed, total):
    rows = "Long-term debt | 700; Term loan A | 11; Term loan B | 23; Term loan C | 47"
    assert value_of("total_debt", books_of(classified("Short-term debt | 20", rows) + note(printed))) == total


def test_a_notes_current_portion_is_not_added_to_current_rows_that_hold_it():
    sheet = classified("Convertible notes | 25; Term loan | 15", "Long-term debt | 700")
    taken_off = "OUR DEBT; | December 31, 2024; Principal | 740; Less current portion | (40); Long-term debt | 700"
    assert value_of("total_debt", books_of(sheet + taken_off)) == 740


@pytest.mark.parametrize("heading", ["Assets", "Liabilities and shareholders' investment"])
def test_no_heading_hides_a_row_that_follows_the_assets(heading):
    rows = f"{heading}: |; Short-term debt | 20; Total current liabilities | 20; Long-term debt | 700"
    assert value_of("total_debt", books_of(ASSETS + rows)) == 720


def test_future_principal_is_not_the_debt():
    due = """FUTURE PRINCIPAL PAYMENTS; | December 31, 2024; Fiscal 2025 | 100; Fiscal 2026 | 300; Thereafter | 520;
        Total borrowings | 920"""
    sheet = classified("Notes payable and other borrowings | 90", "Notes payable and other borrowings | 800")
    books = books_of(sheet + due)
    assert value_of("total_debt", books) == 890
    assert "total_debt" not in books.lines


def test_a_heading_of_current_liabilities_ends_at_their_total():
    rows = """Short-term debt | 115; Accounts payable | 29; Total current liabilities | 144; Long-term debt | 772;
        Total liabilities | 916"""
    release = f"{ASSETS} LIABILITIES AND EQUITY Current liabilities: |; {rows}"
    books = books_of(release, f"{ASSETS} {rows}")
    assert (value_of("total_debt", books), value_of("current_long_term_debt", books)) == (887, None)
