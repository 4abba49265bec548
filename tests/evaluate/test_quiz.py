import json
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from typer.testing import CliRunner

from tests.support.filings import filing, ledger
from tieout import InputError
from tieout.cli import app
from tieout.evaluate.quiz import CATEGORIES, quiz
from tieout.evaluate.quiz.filing import Filing

BODY = """
    Advertising costs were $45 million in 2024. Product sales were $0.9 billion in 2024. See Note 2.
    CONSOLIDATED STATEMENTS OF INCOME
    (In millions) | 2024 | 2023
    Revenue | $900 | $600
    Net income | 90 | (20)
    NOTES TO CONSOLIDATED FINANCIAL STATEMENTS
    NOTE 2. INVENTORIES
    (In millions) | December 31, 2024 | December 31, 2023
    Sand | $13 | $11
    Molten glass | 27 | 22
    Bottles | 71 | 56
    Total inventories | $111 | $89
    NOTE 3. LEASES
    (In millions) | 2024 | 2023
    Lease cost | $7 | $6
    Sublease income | 3 | 2
"""
PARTS = {
    "2024": {"Sand": 13, "Molten glass": 27, "Bottles": 71},
    "2023": {"Sand": 11, "Molten glass": 22, "Bottles": 56},
}


def orvale(body=BODY, company="Orvale Glass, Inc."):
    return ledger(company.split()[0].lower(), filing(company, body))


def made(category, body=BODY):
    """With many seeds, so that every form of question is drawn."""
    write, source = CATEGORIES[category][1], Filing(orvale(body))
    questions = [question for seed in range(30) for question in write(source, Random(seed))]
    assert questions
    return questions


def named_parts(question):
    parts = PARTS["2024" if "2024" in question else "2023"]
    return {name: millions * 10**6 for name, millions in parts.items() if f'"{name}"' in question}


def test_a_cross_reference_asks_only_about_a_note_that_is_referred_to():
    questions = made("cross-reference")
    assert all("Note 2" in each.question for each in questions)
    [(value, cell)] = {
        (q.value, q.evidence[0].text) for q in questions if "Bottles at the end of fiscal 2023" in q.question
    }
    assert (value, cell) == (56_000_000, "56")


def test_a_label_with_two_amounts_is_not_asked_about():
    twice = BODY.replace("NOTE 3. LEASES", "Of these, we hold abroad:").replace("Lease cost", "Bottles")
    twice = twice.replace("(In millions) | 2024 | 2023\n    Bottles", "(In millions) | December 31, 2024 | x\n Bottles")
    asked = [each.question for each in made("cross-reference", twice)]
    assert any("Sand at the end of fiscal 2024" in each for each in asked)
    assert not any("Bottles at the end of fiscal 2024" in each for each in asked)


def test_periods_are_compared_only_where_no_sign_is_in_doubt():
    assert {(each.value, each.unit) for each in made("multi-period")} == {(300_000_000, "USD"), (50, "percent")}


def test_an_aggregation_is_the_sum_of_the_parts_that_it_names():
    for each in made("aggregation"):
        assert len(named_parts(each.question)) == len(each.evidence) == 2
        assert each.value == sum(named_parts(each.question).values())


def test_a_condition_is_applied_to_the_parts_that_it_names():
    forms = set()
    for each in made("conditional"):
        if "largest" in each.question:
            assert (each.must_contain, each.must_not_start) == ([["bottles"]], ["molten glass", "sand"])
        else:
            limit = Fraction(each.question.split("above $")[1].split(" million")[0]) * 10**6
            above = [value for value in named_parts(each.question).values() if value > limit]
            assert each.value == (len(above) if "how many" in each.question else sum(above))
        forms.add(each.steps[-1].split()[0])
    assert forms == {"largest", "above", "sum"}


def test_text_meets_a_table_only_for_an_amount_that_no_cell_has():
    for each in made("text-and-table"):
        assert each.value == Decimal(5)
        assert [e.text for e in each.evidence] == ["Advertising costs were $45 million in 2024.", "$900"]


def test_a_set_has_the_papers_shares_and_depends_on_its_seed_alone():
    ledgers = [orvale(company=f"{name} Glass, Inc.") for name in ("Orvale", "Brindle", "Castamere", "Dunlow", "Elvet")]
    questions = quiz(ledgers, 20, 1)
    assert Counter(each.category for each in questions) == dict(zip(CATEGORIES, (6, 5, 4, 3, 2), strict=True))
    assert len({each.documents[0] for each in questions if each.category == "multi-period"}) == 5
    assert quiz(reversed(ledgers), 20, 1) == questions != quiz(ledgers, 20, 2)


def test_the_command_writes_a_set_that_eval_scores(library, demo_10k, tmp_path):
    file = tmp_path / "quiz.jsonl"
    shown = CliRunner().invoke(app, ["quiz", "--in", str(demo_10k), "-o", str(file), "--size", "12"])
    lines = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    assert (shown.exit_code, {line["made_by"] for line in lines}) == (0, {"machine"})
    printed = {fact.id: fact.text for fact in library.facts()}
    assert all(printed[cell["id"]] in cell["text"] for line in lines for cell in line["evidence"])
    result = library.evaluate(file)
    assert [item.id for item in result.items] == [line["id"] for line in lines]
    assert result.figures["right"].value > 50
    assert "allow only" in CliRunner().invoke(app, ["quiz", "-o", str(file), "--size", "5000"]).stderr


def test_no_file_is_written_where_no_set_can_be_made(library, demo_library, tmp_path):
    with pytest.raises(InputError, match="No question could be made"):
        library.quiz(tmp_path / "quiz.jsonl")
    with pytest.raises(InputError, match="at least one"):
        demo_library.quiz(tmp_path / "quiz.jsonl", size=0)
    assert not (tmp_path / "quiz.jsonl").exists()
