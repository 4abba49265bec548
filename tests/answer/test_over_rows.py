"""Rows that a question lists, and tests against a limit, on the demo's fictional filings."""

import pytest

from tieout import Turn

STOCKS = "raw materials, work in process and finished goods"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Add up goodwill, inventories and property, plant and equipment, net at the end of 2024.", 830_200_000),
        ("Sum of common stock and paid-in capital, retained earnings and treasury stock at the end of 2024", 672e6),
        ("Of inventories, goodwill and accounts payable at the end of 2024, sum those above $150 million", 488.9e6),
        ("What is the combined revenue of the segments that were above $300 million in 2024?", 1_011_100_000),
        ("How many of inventories, goodwill and accounts payable were above $150 million at the end of 2024?", 2),
        ("Was Water Systems more than half of net sales in 2024?", "no"),
        ("Did operating cash flow exceed capex by more than $100 million in 2024?", "yes"),
        ("Did revenue grow slower in 2024 than in 2023?", "yes"),
        ("Did revenue grow faster in 2024 than in 2023?", "no"),
        ("Confirm whether net sales rose in 2024.", "yes"),
        ("What was revenue in 2024? Let me know if it is not available.", 1_284_600_000),
        ("Can anyone tell me the 2024 revenue?", 1_284_600_000),
        ("Net income in 2024 for the board pack", 132_300_000),
        ("I am drafting a memo on Tarnwick. Can you tell me what it had in inventory at the end of 2024?", 196_400_000),
    ],
)
def test_the_best_program_is_the_right_one(demo_library, question, value):
    assert demo_library.ask(question, min_confidence=0).value == value


def test_the_largest_of_a_list_is_named_with_its_figure(demo_library):
    answer = demo_library.ask("Among inventories, goodwill and accounts payable, which was largest at the end of 2024?")
    assert answer.text.startswith("Goodwill") and "$292.5 million" in answer.text


@pytest.mark.parametrize(
    ("question", "right"),
    [
        (f"Add up {STOCKS} in 2024, excluding those above $50 million", 41_700_000),
        ("Combined revenue of the segments with operating income above $50 million in 2024", 885_900_000),
        ("What were sales for everything but Europe in 2024?", 1_027_700_000),
        ("Were raw materials within 5% of finished goods in 2024?", "yes"),
        ("Did Europe account for more than 15% of sales growth in 2023?", "yes"),
        ("Did operating cash flow exceed capex by more than $150 million in 2024?", "no"),
        ("Revenue in 2024 excluding Q4?", 948_200_000),
        ("Segments under $300 million in sales in 2024?", None),
    ],
)
def test_a_near_miss_is_right_or_declined(demo_library, question, right):
    answer = demo_library.ask(question)
    assert answer.status == "abstained" or answer.value == right


@pytest.mark.parametrize("rank", ["second largest", "not the largest"])
def test_the_largest_is_not_given_for_another_place(demo_library, rank):
    answer = demo_library.ask(f"Which was {rank} in 2024: raw materials, work in process or finished goods?")
    assert not answer.text.startswith("Raw materials")


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did the net loss widen in 2024?", "yes"),
        ("Did the net loss get worse in 2024?", "yes"),
        ("Did the net loss improve in 2024?", "no"),
    ],
)
def test_a_loss_that_grows_is_worse_and_is_never_worded_as_a_profit(library, tmp_path, question, value):
    rows = "| (in thousands) | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,000 | 7,000 |\n| Net loss | (900) | (400) |"
    cover = "FORM 10-K\n\nFor the fiscal year ended December 31, 2024\n\nOrvane Mills, Inc."
    cover += "\n\n(Exact name of registrant as specified in its charter)"
    (tmp_path / "orvane.md").write_text(f"{cover}\n\n# Consolidated Statements of Operations\n\n{rows}")
    answer = library.ask(question, tmp_path / "orvane.md", min_confidence=0)
    assert answer.value == value
    assert "negative" in answer.text or "-" in answer.text


@pytest.mark.parametrize(
    ("earlier", "question", "shown"),
    [
        ("What share of 2024 sales came from Water Systems?", "What about Industrial Flow?", "31.0%"),
        ("What was revenue in 2024?", "How did that compare with 2023?", "rose by"),
    ],
)
def test_a_follow_up_keeps_a_share_or_makes_a_comparison(demo_library, earlier, question, shown):
    assert shown in demo_library.ask(question, history=[Turn(earlier)], min_confidence=0).text


def test_a_companys_old_name_is_no_part_of_the_subject(demo_library):
    names = "Tarnwick", "Tarnwick (formerly Orvane)", "Orvane (formerly known as Tarnwick)"
    answers = [demo_library.ask(f"What was 2024 revenue for {name}?") for name in names]
    assert [(answer.value, answer.confidence > 0.95) for answer in answers] == [(1_284_600_000, True)] * 3
