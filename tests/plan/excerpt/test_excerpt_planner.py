"""The shipped weights, on a fictional page."""

from decimal import Decimal

import pytest

from tests.support.excerpts import NOTE, excerpt
from tieout.plan.excerpt import plan_excerpt
from tieout.program.execute import run

MILLION = 10**6


def best(question, history=(), ledger=NOTE):
    proposal = plan_excerpt(question, history, [ledger])[0]
    return run(proposal.program, {fact.id: fact for fact in ledger.facts}, proposal.literals).value


@pytest.mark.parametrize(
    ("question", "value", "unit"),
    [
        ("What was towage revenue in 2023?", 150 * MILLION, "USD"),
        ("What was the change in ferries revenue from 2023 to 2024?", 60 * MILLION, "USD"),
        ("What was the percentage change in towage between 2023 and 2024?", -20, "percent"),
        ("What percentage of total revenue came from ferries in 2024?", 57.5, "percent"),
        ("What is the ratio of salvage to towage in 2023?", 0.6, "ratio"),
        ("What was the average ferries revenue from 2022 to 2024?", 410 * MILLION, "USD"),
        ("What is the sum of towage and salvage in 2022?", 215 * MILLION, "USD"),
        ("What was the highest towage revenue from 2022 to 2024?", 150 * MILLION, "USD"),
        ("How many years did salvage exceed $80 million?", 2, "count"),
        ("What was the percentage increase in berth rent from 2023 to 2024?", 12.5, "percent"),
    ],
)
def test_question(question, value, unit):
    result = best(question)
    assert (float(result.value), result.unit) == (pytest.approx(value), unit)


def test_comparison_is_yes_or_no():
    assert best("Was salvage greater than towage in 2024?") is True
    assert best("Was salvage greater than towage in 2023?") is False


def test_follow_ups_build_on_the_turns_before():
    turns = ["What was ferries revenue in 2024?", "And in 2023?", "What is the change?", "And as a percentage?"]
    values = [best(turn, turns[:count]).value for count, turn in enumerate(turns)]
    assert values == [460 * MILLION, 400 * MILLION, 60 * MILLION, 15]


def test_proposals_run_differ_and_share_one_probability():
    proposals = plan_excerpt("How did the business do, in 2 ways?", [], [NOTE])
    facts = {fact.id: fact for fact in NOTE.facts}
    values = [run(proposal.program, facts, proposal.literals).value for proposal in proposals]
    confidences = [proposal.confidence for proposal in proposals]
    assert len(set(values)) == len(values) > 1
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) < 1


def test_a_literal_is_declared_in_base_units():
    assert plan_excerpt("How many years did salvage exceed $80 million?", [], [NOTE])[0].literals == {
        Decimal(80_000_000)
    }


@pytest.mark.parametrize(
    "question",
    [
        "What was the percentage change in goodwill from 2023 to 2024?",
        "What was the change in towage from 2014 to 2015?",
    ],
)
def test_what_the_page_lacks_is_doubted(question):
    answerable = plan_excerpt("What was the change in towage from 2023 to 2024?", [], [NOTE])[0]
    assert plan_excerpt(question, [], [NOTE])[0].confidence < 0.5 < answerable.confidence


def test_a_row_is_found_among_hundreds():
    rows = "\n".join(f"Depot {n} stores | {n + 1000} | {n + 2000}" for n in range(300))
    ledger = excerpt(f"(In thousands) | 2024 | 2023\n{rows}\nLighthouse upkeep | $77 | $70")
    assert best("What was the percentage change in lighthouse upkeep from 2023 to 2024?", ledger=ledger).value == 10


def test_a_page_without_figures_has_no_proposal():
    assert plan_excerpt("What was revenue?", [], [excerpt("The harbour was calm.")]) == []


@pytest.mark.parametrize("question", ["", "???", "9" * 400, "渡轮收入是多少", "towage " * 500, "1e999 divided by 0"])
def test_odd_questions_give_programs_that_run(question):
    facts = {fact.id: fact for fact in NOTE.facts}
    proposals = plan_excerpt(question, [question] * 12, [NOTE])
    assert proposals
    assert all(run(proposal.program, facts, proposal.literals).facts for proposal in proposals)
