"""A figure is supported only where its own query gives it, and a ranking only where it is computed."""

import pytest

import tieout

DEBT = (
    "Orvane's long-term debt was $55.2 million at December 31, 2024.\n\n"
    "| ($ millions) | December 31, 2024 | December 31, 2023 |\n|---|---|---|\n| Short-term debt | 8.9 | 5.1 |\n"
    "| Long-term debt | 55.2 | 49.9 |\n| Total debt | 64.1 | 55.0 |"
)


def outcomes(verdict, kind="figure"):
    return [(claim.status, claim.diagnosis) for claim in verdict.claims if claim.kind == kind]


def test_a_coincidence_among_nearby_figures_proves_nothing(demo_library):
    text = (
        "In 2024, Aftermarket Services' operating income was $71.1 million. "
        "Net income was $132.3 million, and the company paid $61.2 million in dividends."
    )
    *_, dividends = demo_library.check(text).claims
    assert (dividends.status, dividends.correction) == ("wrong", "$38,600 thousand")


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("Water Systems revenue was $1,284.6 million in 2024.", "$612,400 thousand"),
        ("In 2024 Water Systems revenue was $612.4 million, with an operating margin of 14.5%.", "17.0%"),
        (
            "In 2024 Industrial Flow had sales of $398.7 million. Its operating income was $186.6 million.",
            "$47,800 thousand",
        ),
    ],
)
def test_the_companys_figure_is_not_a_segments(demo_library, text, correction):
    *_, claim = demo_library.check(text).claims
    assert (claim.status, claim.diagnosis, claim.correction) == ("wrong", "owner", correction)
    assert claim.citations


def test_a_segments_own_move_is_supported(demo_library):
    assert demo_library.check("Industrial Flow segment revenue decreased 2% in 2024.").label == "accurate"


@pytest.mark.parametrize(
    "text", ["Adjusted operating income was $186.6 million in 2024.", "Capital expenditures were $65 million in 2025."]
)
def test_a_figure_on_another_basis_is_not_supported(demo_library, text):
    assert demo_library.check(text).claims[0].status != "supported"


def test_a_sentence_on_a_part_does_not_give_the_total():
    [claim] = tieout.check("Total debt was $55.2 million at the end of 2024.", sources=DEBT).claims
    assert (claim.status, claim.correction) == ("wrong", "$64.1 million")


@pytest.mark.parametrize(
    "text",
    [
        "Excluding restructuring charges, operating income was $192.8 million in 2024.",
        "Net sales excluding Water Systems were $672.2 million in 2024.",
    ],
)
def test_a_figure_without_an_item_is_worked_out(demo_library, text):
    assert outcomes(demo_library.check(text)) == [("supported", None)]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("{} was the highest-margin segment in 2024.", "Aftermarket Services", "Water Systems"),
        ("{} was the largest segment by net sales in 2024.", "Water Systems", "Industrial Flow"),
        ("In 2024 {} had the fastest sales growth of any segment.", "Aftermarket Services", "Water Systems"),
    ],
)
def test_a_ranking_is_computed(demo_library, text, right, wrong):
    [true], [false] = (demo_library.check(text.format(name)).claims for name in (right, wrong))
    assert (true.kind, true.status, false.status, false.correction) == ("direction", "supported", "wrong", right)
    assert len(true.citations) > 2


@pytest.mark.parametrize(
    "text", ["We think the shares look cheap.", "From: Credit Research, ext. 4412", "Quillon Advisers\n12 Harbour Row"]
)
def test_an_opinion_or_a_letterhead_is_no_claim(demo_library, text):
    verdict = demo_library.check(f"{text}\n\nNet sales were $1,284.6 million in 2024.")
    assert [claim.text for claim in verdict.claims] == ["$1,284.6 million"]


@pytest.mark.parametrize("title", ["# Zorvatek: 2024 results", "Zorvatek Corp. 2024 review"])
def test_another_companys_memo_is_not_corrected_with_this_ones_figures(demo_library, title):
    verdict = demo_library.check(f"{title}\n\nNet sales were $734.2 million, and net income was $51.9 million.")
    assert (verdict.label, outcomes(verdict)) == ("unverified", [("unsupported", None)] * 2)


def test_sound_arithmetic_does_not_bear_out_a_result_from_a_wrong_figure(demo_library):
    text = "Net income was $150.0 million in 2024.\nNet margin = 150.0 / 1,284.6 = 11.7%"
    assert demo_library.check(text).claims[-1].status != "supported"
