"""Questions whose words also fit a figure that is not the one asked for."""

from decimal import Decimal

import pytest

import tieout
from tests.support.filings import filing

M = 10**6
ANNUAL = """
CONSOLIDATED STATEMENTS OF INCOME
(in millions, except per share amounts)
Year ended December 31, | 2024 | 2023
Net sales | 900 | 800
Cost of sales | 540 | 500
Operating income | 360 | 300
Net income | 250 | 210
Earnings per share, basic and diluted | 2.50 | 2.10
CONSOLIDATED BALANCE SHEETS
(in millions)
December 31, | 2024 | 2023
Cash and cash equivalents | 120 | 100
Inventories | 80 | 70
Total current assets | 200 | 170
Goodwill | 310 | 310
Intangible assets | 95 | 105
Total assets | 605 | 585
Accounts payable | 60 | 55
Accrued expenses and other | 90 | 85
Total current liabilities | 150 | 140
Long-term debt | 275 | 300
Stockholders' equity: | |
Preferred stock | 30 | 30
Common stock, 100,000,000 and 90,000,000 shares outstanding at December 31, 2024 and 2023, respectively | 150 | 115
Total stockholders' equity | 180 | 145
CONSOLIDATED STATEMENTS OF CASH FLOWS
(in millions)
Year ended December 31, | 2024 | 2023
Net income | 250 | 210
Net cash provided by operating activities | 300 | 260
Purchases of property and equipment | (70) | (60)
NOTE 4. DEBT
(in millions)
December 31, | 2024 | 2023
Total face value | 300 | 320
Less: current portion of long-term debt | (25) | (20)
Long-term debt | 275 | 300
Our 4.25% Senior Notes and our sterling-denominated notes rank equally.
NOTE 5. TOOLING
(in millions)
December 31, | 2024 | 2023 | 2022
Moulds | 12 | 11 | 10
Dies | 7 | 6 | 5
Total | 19 | 17 | 15
Our three largest suppliers, Orrel, Vask and Tamber, provided 61% of the clay that we purchased in 2024.
NON-GAAP MEASURES
We define free cash flow as operating cash flow less purchases of property, net of proceeds from sales.
(in millions)
Year ended December 31, | 2024 | 2023
Free cash flow | 238 | 204
Our Kiln Services assets classified as held for sale were $41 million at December 31, 2024.
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("near")
    (folder / "annual.html").write_bytes(filing("Quenby Ceramics Inc.", ANNUAL))
    with tieout.Library(folder / "library") as library:
        library.add(folder / "annual.html")
        yield library.ask


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Total debt at the end of 2024?", 300 * M),
        ("What was free cash flow in 2024 on the company's own definition?", 238 * M),
        ("Intangible assets at the end of 2024, excluding goodwill?", 95 * M),
        ("CFO/net income in 2024", 300 / 250),
        ("Quick ratio at the end of 2024? Use current assets less inventories over current liabilities.", 120 / 150),
        ("FCF in 2024? Define FCF as operating cash flow - capex - net income.", -20 * M),
        ("DIO for 2024 on average inventory", 365 * 75 / 540),
        ("Basic EPS in 2024?", 2.5),
        ("You are a credit officer. What were net sales in 2024?", 900 * M),
    ],
)
def test_the_figure_that_is_meant(ask, question, value):
    answer = ask(question)
    assert answer.status == "answered", answer.text
    assert float(answer.value) == pytest.approx(value)


@pytest.mark.parametrize(
    "question",
    [
        "Total assets at the end of 2022?",
        "Constant currency revenue growth in 2024?",
        "What revenue did Kiln Services have in 2024?",
        "What percentage of the senior notes is sterling-denominated?",
        "What percent of the clay purchased in 2024 came from Vask alone?",
        "How much was the premium on its senior notes?",
        "Sales through Costwold in 2024?",
    ],
)
def test_a_figure_that_only_looks_like_it_is_not_given(ask, question):
    answer = ask(question)
    assert answer.status == "abstained", answer.text


def test_two_lines_are_compared_and_not_their_ratio_over_time(ask):
    answer = ask("Was operating cash flow higher than net income in 2024?")
    assert (answer.value, len(answer.citations)) == ("yes", 2)


def test_preferred_stock_is_no_part_of_a_shares_book_value(ask):
    assert ask("Book value per share at the end of 2024?").value == Decimal("1.5")
