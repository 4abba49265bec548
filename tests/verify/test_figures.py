"""Figures and directions, checked against the demo's fictional filings."""

import re

import pytest

import tieout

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
    "Net income was between $130 million and $135 million in 2024.",
    "Net income was $132.3 million in 2024, not $96.0 million.",
    "Restructuring charges more than halved in 2024.",
    "Operating cash flow nearly doubled from 2022 to 2024.",
    "Water Systems sales rose 13.0% in 2024, and operating income rose 24.1%.",
    "In 2024 Water Systems and Industrial Flow sales were $612.4 million and $398.7 million, respectively.",
    "Over the first nine months of 2024, net sales were $948.2 million.",
    "Current assets were flat in 2024.",
    "Inventories did not rise in 2024.",
    "At the end of 2024, goodwill was higher than inventories.",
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
    ("Diluted EPS was $2.70 in 2024.", "$2.70", "value", "$2.71 per share"),
    ("Net income doubled in 2024.", "doubled", "value", None),
    ("Net income was not $132.3 million in 2024.", "$132.3 million", "value", None),
    ("Working capital was negative $328.0 million in 2024.", "$328.0 million", "sign", None),
    ("Net sales were flat in 2024.", "flat", "direction", None),
    ("Inventories did not fall in 2024.", "not fall", "direction", None),
    ("At the end of 2024, goodwill was lower than inventories.", "lower than", "direction", None),
    ("Goodwill was $292.5 million in 2024, down from $268.0 million.", "down", "direction", None),
    ("In 2024 capex of $58.3 million exceeded net income of $132.3 million.", "exceeded", "direction", None),
    ("Water Systems sales rose 13.0% in 2024, and operating income rose 29.9%.", "29.9%", "owner", "24.1%"),
    (
        "Goodwill was $268.0 million in 2024, while net income was $96.0 million in 2023.",
        "$268.0 million",
        "period",
        None,
    ),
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


def statuses(verdict):
    return [claim.status for claim in verdict.claims if claim.kind == "figure"]


@pytest.mark.parametrize(
    "text",
    [
        "Line | 2024 | 2023\n--- | --- | ---\nNet sales | 1,284.6 | 1,172.3\nGoodwill | 292.5 | 292.5",
        "Line\t2024\t2023\nNet sales\t1,284.6\t1,172.3\nGoodwill\t292.5\t292.5",
        "Line         2024      2023\nNet sales    1,284.6   1,172.3\nGoodwill     292.5     292.5",
        "| Line | 2024 | Δ |\n| Net sales | 1,284.6 | +9.6% |\n| Goodwill | 292.5 | -9.1% |",
        "| Line | 2024 |\n| Net sales | 1,284.6 (+9.6%) |\n| Goodwill | 292.5 (+4.1%) |",
        "| Line | FY24 FY23 | |\n| Net sales | 1,284.6 | 1,172.3 |\n| Goodwill | 292.5 | 292.5 |",
        "| Line | 2023 | 2024 |\n| Net sales | 1,172.3 | 1,284.6 |\n\n"
        "Goodwill was $292.5 million. Net income was $96.0 million.",
        "# Review of 2024\nNet sales were $1,284.6 million. In 2023 they were $1,172.3 million.\n"
        "## 2. Assets\nGoodwill was $292.5 million, and inventories were $204.7 million.",
        "Net sales were $1,284.6 million in 2024.\nMarch 5, 2025\n\nGoodwill was $292.5 million.\n"
        "Inventories were $196.4 million. Net income was $96.0 million.",
    ],
)
def test_a_layout_gives_each_figure_its_row_and_period(demo_library, text):
    assert statuses(demo_library.check(text)) == ["supported", "supported", "supported", "wrong"]


def test_a_range_must_hold_the_true_value(demo_library):
    assert demo_library.check("Net income was between $135 million and $140 million in 2024.").label == "hallucination"


def test_the_writers_forecast_is_not_accused_and_does_not_date_what_follows(demo_library):
    text = "Net sales rose 9.6% in 2024. We forecast net income of $150 million in 2025. Goodwill was $292.5 million."
    verdict = demo_library.check(text)
    assert (verdict.label, statuses(verdict)) == ("unverified", ["supported", "unsupported", "supported"])
    assert "own view" in verdict.reason


@pytest.mark.parametrize(
    "text",
    [
        # The part of the company is carried from a heading, a label or the clause before.
        "# 2024\n## Water Systems\nOperating income was {$104.1/$186.6} million.",
        "# 2024\n## Water Systems\nTarnwick's operating income was {$186.6/$168.6} million.",
        "In 2024:\n- Industrial Flow: sales of $398.7 million, with operating income of {$47.8/$71.1} million.",
        "# 2024\n**Water Systems**\n- Net sales rose 13.0% to {$612.4/$1,284.6} million.",
        "In 2024 operating income came to $186.6 million and net income to {$132.3/$186.6} million.",
        "In 2024 R&D was $51.4 million, {4.0%/9.6%} of net sales.",
        "# 2024\n## Water Systems\nSales rose 13.0%.\n\nOverall, it grew. Net sales were {$1,284.6/$1,248.6} million.",
        "In 2024 Water Systems had $612.4 million of net sales, or 48% of the company's {$1,284.6/$1,248.6} million.",
        # A title's period holds, though an aside names another.
        "Q3 2024 first take\n- Net sales were {$328.7/$948.2} million; nine-month sales were $948.2 million.",
        # A figure is not excused by one nearby, nor by what some pair of them gives.
        "In 2024 operating income was {$186.6/$132.3} million. Net income was $132.3 million.",
        "In 2024 net income rose {38%/30%}. Operating income rose 30%.",
        "In 2024 cost of sales rose 7.4%. Research and development was $51.4 million ({+12.5%/+7.4%}).",
        "In 2024 gross profit was $488.1 million, {38%/21%} of sales. R&D was $51.4 million and SG&A $243.9 million.",
        "Interest expense {fell/rose} slightly, to $19.8 million, in 2024.",
    ],
)
def test_a_slip_in_a_memo_is_not_passed(demo_library, text):
    right, wrong = (demo_library.check(re.sub(r"\{(.*?)/(.*?)\}", side, text)) for side in (r"\1", r"\2"))
    assert right.label == "accurate", right.reason
    assert wrong.label != "accurate"


@pytest.mark.parametrize(
    "text",
    [
        "In 2024 Industrial Flow sales fell 2.1% and net sales rose {9.6%/13.0%}.",
        "In 2024 Water Systems sales rose 13%, Industrial Flow sales fell 2% and net sales rose {10%/15%}.",
        "# 2024\n## Water usage\nOperating income was {$186.6/$168.6} million.",
    ],
)
def test_a_figure_whose_owner_is_in_doubt_is_not_accused_and_its_slip_is_not_passed(demo_library, text):
    right, wrong = (demo_library.check(re.sub(r"\{(.*?)/(.*?)\}", side, text)) for side in (r"\1", r"\2"))
    assert right.label != "hallucination", right.reason
    assert wrong.label != "accurate"


def test_a_column_may_name_its_company():
    cover = "{0}, Inc.\n\n(Exact name of registrant as specified in its charter)\n\nRevenue was ${1} million in 2024."
    sources = [cover.format("Alder", 510), cover.format("Birch", 730)]
    table = "| 2024 | Alder | Birch |\n|---|---|---|\n| Revenue | $510 million | ${} million |"
    assert [tieout.check(table.format(n), sources=sources).label for n in (730, 510)] == ["accurate", "hallucination"]


@pytest.mark.parametrize(
    "text",
    [
        "Free cash flow was {$118.0/$130.4} million in 2024.",
        "Free cash flow {rose/fell} in 2024.",
        "In 2024 free cash flow was {lower/higher} than net income.",
    ],
)
def test_a_house_definition_is_used_and_named(library, demo_10k, text):
    library.add(demo_10k)
    library.define("free cash flow", "operating_cash_flow - capex - stock_compensation")
    claims = [library.check(re.sub(r"\{(.*?)/(.*?)\}", side, text)).claims[0] for side in (r"\1", r"\2")]
    assert [claim.status for claim in claims] == ["supported", "wrong"]
    assert all("House definition: free cash flow" in claim.note for claim in claims)
