"""Figures and directions, checked against the demo's fictional filings."""

import pytest

RIGHT = [
    "Net sales were $1,284.6 million in 2024.",
    "Net sales rose 9.6% to $1.28 billion in 2024, from $1.17 billion a year earlier.",
    "In 2024 net income was about $130 million.",
    "Net income was just over $132 million in 2024, and diluted EPS was $2.71.",
    "Cost of sales was $800 million in 2024.",
    "Gross margin widened by about 130 basis points in 2024, to 38.0% from 36.7%.",
    "Free cash flow for 2024 was $130.4 million: operating cash flow of $188.7 million less capex of $58.3 million.",
    "Fourth-quarter 2024 net sales were $336.4 million.",
    "Research and development was $51.4 million in 2024, or 4.0% of net sales.",
    "Interest expense fell in 2024.",
    "Goodwill ended 2024 at $292.5 million, $24.5 million above 2023.",
    "Cost of sales was $796.5 million in 2024, making up 62% of net sales.",
    "In 2024 operating income of $186.6 million was more than nine times interest expense of $19.8 million.",
    "Net sales were $1,284.6 million and $1,172.3 million in 2024 and 2023, respectively.",
    "For 2023:\n- Net sales: $1,172.3 million\n- **Net income**: $96.0 million",
    "| | 2024 | 2023 |\n|---|---|---|\n| Net sales | 1,284.6 | 1,172.3 |\n| Goodwill | 292.5 | 268.0 |",
    "Current assets in 2024: $560,600\nCurrent liabilities: $232,600\nCurrent ratio = 560,600 / 232,600\n= 2.41",
    "Net margin for 2024 = (132.3 / 1,284.6) * 100 = 10.3%",
]
WRONG = [
    ("Net income was $96.0 million in 2024.", "$96.0 million", "period", "$132,300 thousand"),
    ("Net income was $132.3 billion in 2024.", "$132.3 billion", "scale", "$132,300 thousand"),
    ("Net income was $134 million in 2024.", "$134 million", "value", "$132,300 thousand"),
    ("Interest expense was $4.1 million in 2024.", "$4.1 million", "row", "$19,800 thousand"),
    ("Net sales were $948.2 million in the third quarter of 2024.", "$948.2 million", "year_to_date", None),
    ("It made a net loss of $132.3 million in 2024.", "$132.3 million", "sign", "$132,300 thousand"),
    ("Net sales fell 9.6% in 2024.", "9.6%", "direction", "9.6%"),
    ("Inventories rose to $196.4 million in 2024.", "rose", "direction", "-$8,300 thousand"),
    ("Interest expense rose in 2024.", "rose", "direction", None),
    ("Goodwill went from $268.0 million in 2023 to $292.5 million in 2024, up 11.1%.", "11.1%", "arithmetic", "9.1%"),
    ("Net margin for 2024 = 132.3 / 1,284.6 = 12.3%", "12.3%", "arithmetic", "10.3%"),
    ("Net income was just over $135 million in 2024.", "$135 million", "value", "$132,300 thousand"),
]


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_text_is_accurate_and_cited(demo_library, text):
    verdict = demo_library.check(text)
    assert verdict.label == "accurate", verdict.reason
    assert all(claim.citations and text[claim.start : claim.end] == claim.text for claim in verdict.claims)


@pytest.mark.parametrize(("text", "claimed", "diagnosis", "correction"), WRONG)
def test_a_wrong_claim_gets_its_diagnosis(demo_library, text, claimed, diagnosis, correction):
    verdict = demo_library.check(text)
    [claim] = [claim for claim in verdict.claims if claim.status != "supported"]
    assert (verdict.label, claim.text, claim.status, claim.diagnosis) == ("hallucination", claimed, "wrong", diagnosis)
    assert claim.citations and claim.correction == (correction or claim.correction)


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("What was net income in 2023?", "It was $96 million.", "It was $132 million."),
        ("What was capex in 2024, in USD millions?", "58.3", "47.9"),
        ("What was the 2024 current ratio?", "About 2.4.", "About 2.6."),
        ("Did net sales grow in 2024?", "Yes.", "No."),
    ],
)
def test_the_question_supplies_the_subject_and_period(demo_library, question, right, wrong):
    labels = [demo_library.check(text, question=question).label for text in (right, wrong)]
    assert labels == ["accurate", "hallucination"]


def test_a_figure_that_the_filing_lacks_is_a_hallucination(demo_library):
    verdict = demo_library.check("Tarnwick shipped 81,400 pumps in 2024.")
    assert (verdict.label, verdict.claims[0].status) == ("hallucination", "unsupported")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("Thanks, happy to help!", "no claim"),
        ("Zorvatek's net income was $132.3 million in 2024.", "no filing of the company"),
        ("Net sales were $700 million in 2015.", "do not report fiscal 2015"),
    ],
)
def test_what_cannot_be_settled_is_unverified(demo_library, text, reason):
    verdict = demo_library.check(text)
    assert (verdict.label, verdict.reliability["badge"]) == ("unverified", "yellow")
    assert reason in verdict.reason


def test_a_true_text_that_does_not_answer_its_question_is_unverified(demo_library):
    text = "Tarnwick is headquartered in Duluth, Minnesota."
    assert demo_library.check(text).label == "accurate"
    assert demo_library.check(text, question="What was net income in 2024?").label == "unverified"
