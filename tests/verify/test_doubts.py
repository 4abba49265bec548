"""A true text that is hard to read may be left unverified, but is never accused."""

import pytest

import tieout
from tieout import Turn

ACCUSED = ("hallucination", "contradiction")
TABLE = """| ($ millions) | 2024 | 2023 | 2022 |
|---|---|---|---|
| Revenue | 912.4 | 803.1 | 410.2 |
| Total expenses | 711.7 | 640.3 | 380.9 |
| Gross profit | 309.0 | 287.1 | 140.6 |
| Net income (loss) | 96.3 | (41.8) | 12.5 |
| Adjusted EBITDA | 188.4 | 171.9 | 150.3 |
| Membership fees | 61.7 | 52.6 | 40.2 |"""


@pytest.mark.parametrize(
    "text",
    [
        "Total expenses were $711.7 million, up 11%, or about 78% of revenue.",
        "Net income was $96.3 million after losing $41.8 million in 2023. Adjusted EBITDA rose to $188.4 million.",
        "Revenue rose because 2023 was a weak base. Adjusted EBITDA was $188.4 million.",
        "Membership fees rose 17% to $61.7 million on growth in family plans.",
        "Revenue rose to $912.4 million as boat makers ran their yards at full tilt.",
        "Gross margin fell 190 basis points.",
        "Revenue rose about 2.2 times from 2022 to 2024.",
        "Revenue was $912.4 million, and 30-day arrears stayed low.",
        "Revenue was $912.4 million, above 2023's $803.1 million. Adjusted EBITDA rose to $188.4 million.",
        "Revenue was $912.4 million, against $803.1 million in 2023, when Adjusted EBITDA was $171.9 million.",
        "Membership fees rose 17% to $61.7 million on a mild and sunny boating season.",
        "Revenue rose $109.3 million. Membership fees supplied $9.1 million of the increase.",
        "Revenue excluding membership fees was $850.7 million.",
        "Gross margin fell 180 basis points.",
    ],
)
def test_a_true_answer_is_not_accused(text):
    verdict = tieout.check(text, question="How did 2024 go?", sources=TABLE)
    assert not [claim.note for claim in verdict.claims if claim.kind == "figure" and claim.diagnosis]


@pytest.mark.parametrize(
    "text",
    [
        "Total expenses were $711.7 million, up 11%, or about 68% of revenue.",
        "Net income was $96.3 million after losing $41.8 million in 2023. Adjusted EBITDA was $150.3 million.",
        "Membership fees rose 17% to $64.7 million on growth in family plans.",
        "Gross margin fell 210 basis points.",
    ],
)
def test_its_false_twin_does_not_pass(text):
    assert tieout.check(text, question="How did 2024 go?", sources=TABLE).label != "accurate"


def test_a_quarter_may_be_backed_out(demo_library):
    text = "About $336.4 million, which is the full year's $1,284.6 million less $948.2 million for the nine months."
    assert demo_library.check(text, question="What were net sales in Q4 2024?").label not in ACCUSED


def test_a_share_after_a_change_conflicts_with_no_earlier_change():
    history = [Turn("What was revenue in 2024?", "Revenue was $912.4 million, up 14%.")]
    text = "Total expenses were $711.7 million, up 11%, or about 78% of revenue."
    assert tieout.check(text, question="And expenses?", history=history, sources=TABLE).label == "accurate"


def test_a_figure_that_is_near_two_others_by_chance_is_no_miscalculation():
    text = "In 2024 it had revenue of $912.4 million and gross profit of $309.0 million; it insured $560.5 million."
    assert tieout.check(text, sources=TABLE).claims[-1].status == "unsupported"


def test_a_row_of_quite_another_size_refutes_nothing():
    source = "| ($ millions) | 2024 | 2023 |\n|---|---|---|\n| Marine | 7,450 | 7,120 |\n| Inland | 2,210 | 2,080 |"
    assert tieout.check("Marine had $125 million in 2024.", sources=source).label == "unverified"
    assert tieout.check("Marine had $7,950 million in 2024.", sources=source).label == "hallucination"


def test_a_table_with_no_scale_refutes_no_scale():
    source = "| | 2024 | 2023 |\n|---|---|---|\n| Active cards | 76.3 | 71.2 |\n| Merchants | 12.4 | 11.9 |"
    assert tieout.check("There were 76.3 million active cards in 2024.", sources=source).label not in ACCUSED


def test_a_loss_in_brackets_narrows_as_it_shrinks():
    source = "| ($ millions) | 2024 | 2023 |\n|---|---|---|\n| Marine loss | (16.9) | (21.4) |\n| Inland | 7.5 | 7.1 |"
    texts = (f"The Marine loss {verb} to $16.9 million in 2024." for verb in ("narrowed", "widened"))
    assert [tieout.check(text, sources=source).label for text in texts] == ["accurate", "hallucination"]


def test_a_multiple_keeps_the_writers_definition_in_the_year_before():
    source = f"{TABLE}\n| Operating income | 140.7 | 102.8 | 29.3 |\n| Interest expense | 20.0 | 22.0 | 9.0 |"
    text = "Adjusted EBITDA of $188.4 million covered interest expense of $20.0 million 9.4 times, up from 7.8 times."
    assert tieout.check(text, question="What was interest cover in 2024?", sources=source).label not in ACCUSED


def test_the_question_may_say_that_a_figure_is_a_loss():
    verdict = tieout.check("$41.8 million.", question="How much was lost in 2023?", sources=TABLE)
    assert verdict.label not in ACCUSED


def test_a_reworded_reason_is_not_an_invented_one():
    source = (
        "Oar sales fell 8% because of portfolio simplification, competitive pressure in Peru and Chile, "
        "lower dealer inventory and the suspension of shipments to Cuba."
    )
    text = (
        "Oar sales fell 8% because it pruned its portfolio, faced competitive pressure in Peru and Chile, "
        "saw lower dealer inventory and halted shipments to Cuba."
    )
    assert tieout.check(text, sources=source).label not in ACCUSED


@pytest.mark.parametrize(
    ("text", "question", "label"),
    [
        ("Without the acquisition, net sales would have been $1,250 million in 2024.", None, "unverified"),
        ("Quick ratio = current assets / current liabilities = 560,600 / 232,600 = 2.41", "Quick ratio?", "unverified"),
        ("Net sales for the 52 weeks of 2024 were $1,284.6 million.", None, "accurate"),
        ("Net income was $132.3 million in 2024. That is down from $96.0 million in 2023.", None, "hallucination"),
        ("Net sales rose 9.6% in 2024 on higher volumes of wastewater pumps.", None, "accurate"),
        ("Net sales rose 9.6% in 2024 on a boom in cruise ships.", None, "unverified"),
    ],
)
def test_a_supposition_is_not_accused_and_the_words_around_true_figures_are(demo_library, text, question, label):
    assert demo_library.check(text, question=question).label == label


def test_a_change_is_refuted_though_only_the_question_names_its_row():
    [change, _] = tieout.check(
        "It grew 21% to $912.4 million.", question="How did revenue change?", sources=TABLE
    ).claims
    assert (change.status, change.correction) == ("wrong", "13.6%")
