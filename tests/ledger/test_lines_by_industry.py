"""The lines and metrics of banks, insurers, property companies and IFRS filers."""

from decimal import Decimal

from tests.support.metrics import BALANCES, CASH_FLOWS, INCOME, books_of, value_of

BANK = f"""{INCOME} Total interest income | 430; Total interest expense | 130; Net interest income | 300;
    Provision for credit losses | 18; Net interest income after provision for credit losses | 282;
    Noninterest income: |; Revenue from contracts with customers | 70; Mortgage banking | 30;
    Total noninterest income | 100; Total noninterest expense | 220; Income before income taxes | 162;
    Income tax expense | 42; Net income | 120;
    {BALANCES} Cash and due from banks | 1,080; Loans | 4,000;
    Allowance for credit losses | (80); Net loans | 3,920; Total assets | 5,000; Total deposits | 4,000;
    Federal Home Loan Bank advances | 300; Subordinated debentures | 50; Total liabilities | 4,350"""
INSURER = f"""{INCOME} Gross premiums written | 1,300; Net premiums written | 1,100; Net premiums earned | 1,000;
    Net investment income | 200; Total revenues | 1,200; Losses and loss adjustment expenses | 640; Net income | 90;
    {BALANCES} Fixed maturities | 3,500; Equity securities | 500; Total investments | 4,000; Total assets | 4,000;
    Unpaid losses and loss adjustment expenses | 2,100; Unearned premiums | 600; Total liabilities | 2,700"""
LANDLORD = f"""{INCOME} Rental income | 480; Management fees | 20; Total revenues | 500; Net income | 90;
    {BALANCES} Real estate, at cost | 5,000; Less accumulated depreciation | (900); Real estate, net | 4,100;
    Total assets | 4,100;
    {CASH_FLOWS} Net cash provided by operating activities | 260; Net cash used in investing activities | (31);
    Dividends paid | (150); Net cash used in financing activities | (150);
    OUR PERFORMANCE; | Year ended December 31, 2024; Net income | 90; Real estate depreciation | 160;
    Funds from operations | 250"""
IFRS = f"""{INCOME} Revenue | 900; Operating profit | 130; Finance income | 4; Finance costs | (14);
    Share of profit of associates | 6; Profit before income tax expense | 126; Income tax expense | (26);
    Profit after income tax expense for the year attributable to the owners of Acme Corp | 100;
    {BALANCES} Current assets |; Cash at bank and in hand | 50; Total current assets | 50; Non-current assets |;
    Right-of-use assets | 70; Total assets | 120; Current liabilities |; Borrowings | 11; Lease liabilities | 8;
    Total current liabilities | 19; Non-current liabilities |; Interest-bearing loans and borrowings | 32;
    Lease liabilities | 61; Total liabilities | 112"""


def holds(body, **expected):
    books = books_of(body)
    assert {name: value_of(name, books) for name in expected} == expected


def test_a_banks_revenue_is_its_net_interest_and_other_income():
    holds(BANK, revenue=400, net_margin=30, operating_expense_ratio=55, pre_provision_income=180)


def test_a_banks_loans_and_funding():
    holds(BANK, gross_loans=4000, net_loans=3920, allowance_to_loans=2, loans_to_deposits=100, total_debt=350)


def test_an_insurer():
    holds(INSURER, premiums_written=1100, loss_ratio=64, investment_yield=5, loss_reserves=2100, unearned_premiums=600)


def test_a_property_company():
    holds(LANDLORD, revenue=500, rental_revenue=480, real_estate=4100, funds_from_operations=250, ffo_payout_ratio=60)


def test_the_wording_of_ifrs():
    holds(IFRS, net_income=100, interest_income=4, interest_expense=14, equity_method_income=6, total_debt=43)
    holds(IFRS, lease_assets=70, current_lease_liabilities=8, long_term_lease_liabilities=61)


def test_free_cash_flow_is_all_of_continuing_operations():
    body = f"""{CASH_FLOWS} Net cash provided by continuing operating activities | 262;
        Net cash used in discontinued operating activities | (37); Net cash provided by operating activities | 225;
        Purchases of property and equipment | (44.5); Net cash used in investing activities | (44.5)"""
    holds(body, operating_cash_flow=225, free_cash_flow=Decimal("217.5"))


def test_a_banks_cash_is_the_total_below_what_is_due_from_banks():
    holds(BANK, cash=1080)
    parts = "Cash and due from banks | 80; Interest-bearing deposits in banks | 1,000; {} | 1,080;"
    for total in (
        "Total cash and cash equivalents",
        "Cash, cash equivalents, restricted cash and restricted cash equivalents",
    ):
        holds(BANK.replace("Cash and due from banks | 1,080;", parts.format(total)), cash=1080)


def test_equity_method_income_that_is_printed_among_the_costs():
    row = "Share of profit of associates | 6"
    holds(IFRS.replace(row, "Equity in (earnings) loss of affiliates | (6)"), equity_method_income=6)
    holds(IFRS.replace(row, "Equity in earnings (loss) of affiliates | (6)"), equity_method_income=-6)
