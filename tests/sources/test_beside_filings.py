"""What the market and the SEC's list keep the filings from answering for."""

import pytest

from tests.support.filings import filing

AWARDS = """
    STOCK-BASED COMPENSATION
    The fair value of each option was estimated with the Black-Scholes model and the following assumptions:
    Year ended December 31 | 2024 | 2023
    Dividend yield | 1.4% | 1.2%
    Volatility | 31% | 29%
    MARKET FOR OUR COMMON STOCK
    December 31 | 2024 | 2023
    Closing stock price | $ 18.25 | $ 16.10
"""


def test_the_nearest_row_does_not_stand_for_a_past_measure_of_the_market(loaded):
    answer = loaded.ask("What was Tarnwick's dividend yield in 2024?")
    assert answer.status == "abstained" and "no price history" in answer.text


def test_a_filing_answers_only_where_it_states_the_markets_own_figure(library, tmp_path):
    (path := tmp_path / "quillaby.html").write_bytes(filing("Quillaby Foods Corp", AWARDS))
    questions = "dividend yield in 2024", "assumed dividend yield in 2024", "stock price at the end of 2024"
    assert [str(library.ask(f"Quillaby's {each}?", path).value) for each in questions] == ["None", "1.4", "18.25"]


@pytest.mark.parametrize(
    ("question", "text", "label"),
    [
        (None, "7X revenue was $1,284.6 million in 2024.", "unverified"),
        (None, "Costwell revenue was $51 billion in 2024.", "unverified"),
        (None, "Quillaby Foods revenue was $1,284.6 million in 2024.", "unverified"),
        (None, "Brindlemoor net income was $9 billion in 2024.", "unverified"),
        ("What was Costwell revenue in 2024?", "$1,284.6 million", "unverified"),
        (None, "NET sales were $1,284.6 million in 2024.", "accurate"),
    ],
)
def test_a_claim_about_a_listed_company_is_not_checked_against_anothers_filings(edgar, loaded, question, text, label):
    assert loaded.check(text, question=question).label == label
