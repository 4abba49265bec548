"""The benchmarks' own arithmetic, on cases that can be worked by hand."""

import json
from decimal import Decimal

import pytest

from benchmarks import baselines
from benchmarks.accuracy.attribution import attribution_rows
from benchmarks.bench import Table, Target
from benchmarks.public import finqa, tatqa
from benchmarks.publishing import publish, publish_targets
from benchmarks.reliability.measures import auc, macro_f1
from benchmarks.retrieval.flat import Chunk
from benchmarks.scorer import target
from benchmarks.stats import mcnemar, mean_with_interval, paired
from tests.support.llm import completion, scripted
from tieout import Answer
from tieout.evaluate.gold import Evidence, Number
from tieout.plan.llm.chat import Chat
from tieout.plan.llm.endpoint import planner_endpoint

MARGIN = "What was Tarnwick's gross margin in 2024?"


def test_paired_tests_count_only_what_differs():
    first, second = [True] * 6 + [False] * 50, [False] * 56
    assert mcnemar(first, second) == pytest.approx(2 / 2**6)
    assert paired(first, second) == pytest.approx(2 / 2**6, abs=0.015)
    assert mcnemar(first, first) == paired(first, first) == 1


def test_an_interval_is_near_the_binomials():
    assert mean_with_interval([True] * 200 + [False] * 200, digits=0) == "50 (45–55)"


def test_labels_and_scores_are_measured_over_what_the_gold_has():
    gold = ["accurate", "accurate", "hallucination", "hallucination"]
    assert macro_f1(gold, ["accurate", "accurate", "accurate", "hallucination"]).startswith("73.3 ")
    assert auc([*gold, "contradiction"], [0.9, 0.5, 0.5, 0.1, 1]).startswith("0.875 ")


def test_a_target_is_missed_if_any_need_is():
    figures = {"right": 70, "wrong": 8, "ece": 0.1}
    assert [target("", figures, needs).met for needs in ("right>=70 ece", "right>=70 wrong<=7", "ece")] == [
        True,
        False,
        None,
    ]


def test_a_table_replaces_its_block_and_targets_keep_the_others_rows(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("<!-- a -->\n<!-- end -->\nkept\n<!-- targets -->\nold\n<!-- end -->\n")
    publish(tmp_path, Table("a", ["x"], [["1|2"]]))
    for name, measured in (("second", "2"), ("first", "0"), ("first", "1")):
        publish_targets(tmp_path, name, [Target(name, "", measured, None)], ["first", "second"])
    text = page.read_text()
    assert text.startswith("<!-- a -->\n| x |\n|---|\n| 1\\|2 |\n<!-- end -->\nkept\n")
    assert [row.split(" | ")[2] for row in text.splitlines() if "make bench" in row] == ["1", "2"]
    with pytest.raises(SystemExit, match="No page"):
        publish(tmp_path, Table("b", ["x"], []))


def test_a_program_is_run_on_the_printed_digits_and_compared_by_its_shape(demo_library):
    answer = demo_library.ask(MARGIN)
    ledgers = (demo_library._database.ledger(entry.name) for entry in demo_library.list())
    facts = {fact.id: fact for ledger in ledgers for fact in ledger.facts}
    assert finqa.executed(answer, facts, {}) == pytest.approx(488_100 / 1_284_600)
    assert finqa.is_same_program(answer, facts, "divide(488100, 1284600), multiply(#0, const_100)")
    # The same value, from another row
    assert not finqa.is_same_program(answer, facts, "subtract(1284600, 796500), divide(#0, 1284600)")


@pytest.mark.parametrize(
    ("value", "unit", "text", "gold", "scale", "kind", "scores"),
    [
        ("-12600000", "USD", "", -12.6, "million", "arithmetic", (1, 1)),
        ("-12600", "USD", "", -12.6, "million", "arithmetic", (0, 0)),
        ("22.2222", "percent", "", 22.22, "percent", "arithmetic", (1, 1)),
        ("1496500", "USD", "", ["$1,496.5"], "thousand", "span", (1, 1)),
        (None, None, "It is the cost plus a fee.", ["cost plus"], "", "span", (0, 4 / 7)),
    ],
)
def test_tatqa_needs_the_scale_and_gives_words_part_marks(value, unit, text, gold, scale, kind, scores):
    answer = Answer(status="answered", text=text, value=value and Decimal(value), unit=unit)
    assert tatqa.graded(answer, {"answer": gold, "scale": scale, "answer_type": kind}) == pytest.approx(scores)


def test_attribution_charges_for_extra_and_missing_citations(demo_library):
    evidence = [Evidence("", text) for text in ("488,100", "796,500", "430,200", "742,100")]
    pair = Number(question=MARGIN, value=Decimal(38), evidence=evidence), demo_library.ask(MARGIN)
    _, pieces, precision, recall, _ = next(attribution_rows([pair]))
    assert (pieces, precision[:4], recall[:4]) == (4, "50.0", "25.0")


@pytest.mark.parametrize(
    ("reply", "status", "value"),
    [
        (json.dumps({"working": "", "text": "38%.", "value": "38.0%"}), "answered", Decimal(38)),
        (json.dumps({"working": "", "text": "", "value": ""}), "abstained", None),
        ("I think so.", "abstained", None),
    ],
)
def test_an_llm_baseline_is_shown_the_chunks_and_its_reply_is_taken_as_it_is(monkeypatch, reply, status, value):
    monkeypatch.setenv("TIEOUT_LLM_MODEL", "scripted")
    with scripted(monkeypatch) as model:
        model.plays(completion(reply))
        gold, chunks = Number(question=MARGIN, value=Decimal(38)), [Chunk("report", 4, "| Gross profit | 488,100 |")]
        answer = baselines.llm_answer(Chat(planner_endpoint()), "Chain of thought", gold, chunks)
    assert (answer.status, answer.value) == (status, value)
    assert "488,100" in model.prompts[0] and MARGIN in model.prompts[0]
