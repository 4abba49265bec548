from decimal import Decimal

import pytest

from tests.support.filings import filing
from tieout import Turn

M = 10**6


def ask(library, *turns):
    return library.ask(turns[-1], history=[Turn(turn) for turn in turns[:-1]])


@pytest.mark.parametrize(
    ("question", "value", "unit"),
    [
        ("What was Tarnwick's top line in 2024?", 1284.6 * M, "USD"),
        ("TRNW profit FY23", 96 * M, "USD"),
        ("Total borrowings at the end of 2024?", 375 * M, "USD"),
        ("How many people does Tarnwick employ?", 4350, "count"),
        ("Industrial Flow sales in 2023", 407.2 * M, "USD"),
        ("Water Systems operating margin, 2024", 100 * 104.1 / 612.4, "percent"),
        ("What share of 2024 net sales came from Europe?", 100 * 256.9 / 1284.6, "percent"),
        ("By what percent did R&D grow in 2024?", 100 * (51.4 / 45.7 - 1), "percent"),
        ("Sales CAGR from 2022 to 2024", 100 * ((1284.6 / 1065.8) ** 0.5 - 1), "percent"),
        ("Average capex over the last three years", (58.3 + 47.9 + 43.2) / 3 * M, "USD"),
        ("Net income for the fourth quarter of 2024", 38.4 * M, "USD"),
        ("How much debt matures in 2027?", 40 * M, "USD"),
        ("Debt maturities from 2025 through 2027 in total", 105 * M, "USD"),
        ("What was the backlog at December 31, 2023?", 431.5 * M, "USD"),
        ("Operating income excluding restructuring charges in 2023", 158.4 * M, "USD"),
        ("How many of the three segments had lower sales in 2024 than in 2023?", 1, "count"),
        ("DSO for 2024 on year-end receivables", 365 * 198.4 / 1284.6, "days"),
        (
            "What is the 2024 quick ratio? Define quick ratio as (current assets - inventory) / current liabilities.",
            (560.6 - 196.4) / 232.6,
            "ratio",
        ),
        (
            "What is the 2024 EBITDA margin? EBITDA is defined as operating income + D&A + stock compensation.",
            100 * (186.6 + 44.7 + 12.4) / 1284.6,
            "percent",
        ),
        (
            "Give the 2024 stock cover. "
            "Stock cover is defined as 365 * average inventory / (COGS + change in inventory).",
            365 * (196.4 + 204.7) / 2 / (796.5 + 196.4 - 204.7),
            "days",
        ),
    ],
)
def test_figures(demo_library, question, value, unit):
    answer = ask(demo_library, question)
    assert (answer.status, answer.unit) == ("answered", unit), answer.text
    assert float(answer.value) == pytest.approx(value)
    # The program gives the same value again, from exactly the facts that are cited.
    again = demo_library.compute(answer.program)
    assert (again.value, again.unit) == (answer.value, unit)
    assert {citation.id for citation in again.citations} == {citation.id for citation in answer.citations}


@pytest.mark.parametrize(
    ("turns", "value"),
    [
        (("Tarnwick net sales in 2024?", "And the year before?"), 1172.3 * M),
        (("Tarnwick net sales in 2023?", "what about net income?"), 96 * M),
        (("Water Systems operating income in 2024?", "and Industrial Flow?"), 47.8 * M),
        (("Capex in 2024?", "and 2022?", "what's the difference?"), 15.1 * M),
        (("Europe sales in 2024?", "what percent of total sales is that?"), 100 * 256.9 / 1284.6),
    ],
)
def test_follow_ups(demo_library, turns, value):
    answer = ask(demo_library, *turns)
    assert float(answer.value or "nan") == pytest.approx(value), answer.text


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did inventory increase in 2024?", "no"),
        ("Was the current ratio above 2 at the end of 2024?", "yes"),
        ("Is Tarnwick capital-intensive?", "no"),
    ],
)
def test_yes_or_no(demo_library, question, value):
    assert ask(demo_library, question).value == value


def test_which_and_series(demo_library):
    assert ask(demo_library, "Which segment grew sales fastest in 2024?").text.startswith("Aftermarket Services")
    answer = ask(demo_library, "Net income for the last three years")
    assert [(point.period, point.value) for point in answer.series] == [
        (f"fiscal {year}", thousands * 1000) for year, thousands in ((2022, 85_300), (2023, 96_000), (2024, 132_300))
    ]


def test_the_text_is_in_the_scale_and_rounding_asked(demo_library):
    answer = ask(demo_library, "What were net sales in 2024? Answer in USD billions, to two decimal places.")
    assert "$1.28 billion" in answer.text
    assert answer.value == 1_284_600_000


def test_words_are_the_filings_own(demo_library):
    answer = ask(demo_library, "Why did interest expense fall in 2024?")
    assert answer.value is None
    assert "because we repaid part of our term loan" in answer.text
    assert answer.citations[0].text in answer.text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Net sales in 2019?", "no Tarnwick Pumps filing that reports fiscal 2019"),
        ("What were sales in Japan in 2024?", '"Japan"'),
        ("What was Brandlow's net income in 2024?", "no filing of Brandlow"),
        ("What were 2024 net sales in euros?", "no rate to EUR"),
        ("By what percent did restructuring charges grow in 2023?", "earlier figure is zero"),
    ],
)
def test_declines_say_why(demo_library, question, reason):
    answer = ask(demo_library, question)
    assert (answer.status, answer.value, answer.citations) == ("abstained", None, ())
    assert reason in answer.text
    assert all("not the answer" in note for note in answer.notes)


def test_a_whole_question_takes_nothing_from_a_long_conversation(demo_library):
    earlier = "Tarnwick revenue 2024", "and 2023", "Water Systems operating income Q3 2024", "why did it rise?", "debt?"
    answer = demo_library.ask("What was net income in 2024?", history=list(map(Turn, earlier)))
    assert answer.value == 132_300_000


def test_a_threshold_of_zero_gives_the_best_candidate(demo_library):
    assert demo_library.ask("Shares in 2024?", min_confidence=0).status == "answered"


INCOME = """
    CONSOLIDATED STATEMENTS OF INCOME
    ({currency} in millions)
    | Year ended December 31, 2024 | Year ended December 31, 2023
    Revenue | {revenue} | 400
    Operating income | 40 | 30
    Interest expense | — | 2
    Net income (loss) | 25 | (10)
    Operating income in 2024 includes a one-time gain of $12 million on the sale of a mill.
"""


@pytest.fixture
def three(library, tmp_path):
    companies = {
        "Orvale Glass, Inc.": ("Dollars", 500),
        "Orvale Mining Ltd": ("Dollars", 450),
        "Quessant SA": ("Euros", 480),
    }
    for name, (currency, revenue) in companies.items():
        (tmp_path / f"{name}.html").write_bytes(filing(name, INCOME.format(currency=currency, revenue=revenue)))
        library.add(tmp_path / f"{name}.html")
    return library


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Orvale revenue in 2024?", "Orvale Glass, Inc.; Orvale Mining Ltd"),
        ("Revenue in 2024?", "names no company"),
        ("By what percent did Orvale Glass's net income grow in 2024?", "earlier figure is negative"),
        ("Orvale Glass interest coverage in 2024?", "divisor is zero"),
        ("How much higher was Orvale Glass's revenue than Quessant's in 2024?", "different currencies"),
    ],
)
def test_what_cannot_be_computed_is_explained(three, question, reason):
    answer = ask(three, question)
    assert answer.status == "abstained"
    assert reason in answer.text


def test_two_companies(three):
    assert ask(three, "How much more revenue did Orvale Glass have than Orvale Mining in 2024?").value == Decimal(
        50 * M
    )
    assert ask(three, "Orvale Glass revenue in 2024?", "What about Quessant?").unit == "EUR"


def test_prose_that_qualifies_a_figure_is_noted(three):
    assert any("one-time gain" in note for note in ask(three, "Orvale Glass operating income in 2024?").notes)
    assert not ask(three, "Orvale Glass operating income in 2023?").notes


def test_a_page_with_no_cover(library, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "Freight costs (in thousands):\n\n| | 2024 | 2023 |\n|-|-|-|\n| Rail | $120 | $100 |\n| Road | 80 | 60 |\n"
    )
    assert library.ask("What was the percentage change in rail from 2023 to 2024?", page).value == 20


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did revenue grow less than 20% in 2024?", "yes"),
        ("Did revenue increase by at least $500 million in 2024?", "no"),
        ("Did interest expense fall by more than 10% in 2024?", "yes"),
        ("Was 2024 revenue no more than $100 million?", "no"),
        ("Was 2024 revenue $100 million?", "no"),
        ("Did capex increase every year from 2022 to 2024?", "yes"),
        ("Did interest expense increase every year from 2022 to 2024?", "no"),
    ],
)
def test_a_limit_is_on_what_the_words_say(demo_library, question, value):
    assert demo_library.ask(question, min_confidence=0).value == value


@pytest.mark.parametrize(
    "question",
    [
        "Was 2024 revenue above €100 million?",
        "What was the change in revenue from Q4 2023 to FY2024?",
        "Cash at November 15, 2024?",
        "Interest coverage for 2024, on adjusted EBIT?",
        "Revenue in 2024 in €?",
    ],
)
def test_a_near_miss_is_declined(demo_library, question):
    answer = ask(demo_library, question)
    assert answer.status == "abstained", answer.text


def test_a_fresh_question_does_not_take_the_last_ones_subject(demo_library):
    assert ask(demo_library, "Gross margin in 2023?", "How much was the top line in Q4 2024?").value == Decimal(
        336_400_000
    )
    assert ask(demo_library, "Capex in 2023?", "What was net income?").value == 96 * M


def test_losses_negative_equity_and_calendar_years(library, tmp_path):
    statements = """
        CONSOLIDATED STATEMENTS OF INCOME
        (In millions)
        | Year ended June 30, 2024 | Year ended June 30, 2023
        Revenue | $700 | $1,000
        Net loss | (50) | (40)
        CONSOLIDATED BALANCE SHEETS
        (In millions)
        | June 30, 2024 | June 30, 2023
        Total assets | $900 | $950
        Total stockholders' equity (deficit) | (120) | (70)
    """
    (tmp_path / "a.html").write_bytes(filing("Orvale Glass, Inc.", statements, ended="June 30, 2024"))
    library.add(tmp_path / "a.html")
    assert library.ask("Did the net loss increase in fiscal 2024?", min_confidence=0).value == "yes"
    assert "divisor is negative" in ask(library, "Return on equity in fiscal 2024?").text
    assert ask(library, "Revenue in calendar 2024?").status == "abstained"

    (tmp_path / "a.html").write_bytes(
        filing("Orvale Glass, Inc.", statements.replace("$700", "$710"), ended="June 30, 2024")
    )
    library.add(tmp_path / "a.html")
    assert ask(library, "Revenue in fiscal 2024?").value == 710 * M


def test_only_flows_are_annualised(demo_library):
    assert demo_library.ask("Annualized gross margin in Q3 2024?", min_confidence=0).value < 100


def test_a_breakdown_gives_every_row(demo_library):
    answer = ask(demo_library, "Net sales by segment in 2024")
    assert answer.value is None
    assert [point.label for point in answer.series] == ["Water Systems", "Industrial Flow", "Aftermarket Services"]
    assert sum(point.value for point in answer.series) == Decimal("1284.6") * M


def test_a_question_about_now_leaves_the_earlier_period(demo_library):
    assert ask(demo_library, "Capex in 2023?", "How many employees does it have?").value == 4350


def test_a_rate_that_happens_to_end_is_rounded_like_any_other(demo_library):
    assert "37.8%" in ask(demo_library, "By what percent did net income grow in 2024?").text


def test_a_choice_between_two_lines(demo_library):
    answer = ask(demo_library, "Which was the largest in 2024: dividends paid or R&D?")
    assert answer.text.lower().startswith("r&d") and len(answer.series) == 2


def test_the_price_paid_in_buybacks_is_not_the_share_price(library, tmp_path):
    body = "SHARE REPURCHASES\nYear ended December 31 | 2024 | 2023\nAverage price paid per share | $ 41.20 | $ 37.15"
    (path := tmp_path / "buybacks.html").write_bytes(filing("Quillaby Foods Corp", body))
    assert library.ask("What was Quillaby's share price at the end of 2024?", path).status == "abstained"


def test_years_of_loss_are_those_below_zero(demo_library):
    assert ask(demo_library, "In how many of the last three years did it post an operating loss?").value == 0


def test_the_largest_drop_is_not_the_largest_figure(demo_library):
    answer = ask(demo_library, "Which segment had the steepest percentage drop in sales in 2024?")
    assert answer.text.startswith("Industrial Flow")
