"""The reliability index, the gate and the generated corpus."""

from collections import Counter
from dataclasses import replace

import pytest

import tieout
from tests.support.filings import ledger
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory
from tieout.verify.fhri import Components, certainty, citation_score, scenario_of
from tieout.verify.gate import vouch
from training.reliability.corpus import corpus


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What was revenue in 2024?", "numeric_kpi"),
        ("What is the stock trading at?", "intraday"),
        ("Did margins fall?", "directional"),
        ("Is there an antitrust case?", "regulatory"),
        ("Should I sell?", "advice"),
        ("How much debt is there?", "fundamentals"),
        ("Any news?", "news"),
        ("TRNW vs ONDM?", "multi_ticker"),
        ("How does staking work?", "crypto"),
        ("Who is the auditor?", "default"),
    ],
)
def test_scenarios(question, name):
    assert scenario_of(question).name == name


def test_a_missing_component_is_left_out_and_the_rest_weighted_up():
    assert scenario_of("Who?").score(Components(grounding=1, citation=0)) == round(0.40 / 0.55, 3)


def test_entropy_is_over_values():
    assert certainty([("5", 0), ("5", 0)]) == 1
    assert certainty([("5", 0), ("6", 0)]) == pytest.approx(2 / 3)


def test_a_link_is_trusted_by_its_host():
    assert citation_score("See https://www.sec.gov/filing.", 1) == 1
    for link in ("https://sec.gov.example.com/", "https://example.com/sec.gov", "https://sec.gov@example.com"):
        assert citation_score(link, 1) == 0.55


def test_a_threshold_can_be_overridden(demo_library, monkeypatch, tmp_path):
    text = "Net income was $132.3 million."
    assert demo_library.check(text).label == "accurate"
    (tmp_path / "own.toml").write_text("[numeric_kpi]\nthreshold = 0.9\nweights = { temporal = 1 }")
    monkeypatch.setenv("TIEOUT_FHRI", str(tmp_path / "own.toml"))
    verdict = demo_library.check(text)
    assert (verdict.label, verdict.reliability["threshold"]) == ("unverified", 0.9)
    assert "temporal" in verdict.reason


@pytest.mark.parametrize("content", ["[nothing]", "[news]\nthreshold = 7", "[news]\nweights = { mood = 1 }", "["])
def test_a_bad_override_is_explained(content, monkeypatch, tmp_path):
    (tmp_path / "own.toml").write_text(content)
    monkeypatch.setenv("TIEOUT_FHRI", str(tmp_path / "own.toml"))
    with pytest.raises(tieout.InputError, match=r"own\.toml"):
        scenario_of("Any news?")


def test_the_gate_withholds_wording_that_its_evidence_does_not_bear_out(demo_library, demo_10k):
    question = "What were net sales in 2024?"
    answer = demo_library.ask(question)
    assert (answer.reliability["scenario"], answer.reliability["badge"]) == ("numeric_kpi", "green")
    shelf = Memory([ledger("report", demo_10k.read_bytes())])
    understanding = Interpreter(shelf).understand([question], shelf.entries())
    for text in ("Net sales were $7,315 million.", "Litigation reserves for asbestos were $1,284.6 million."):
        withheld = vouch(replace(answer, text=text), understanding, understanding.books, True)
        assert (withheld.status, withheld.value, withheld.reliability["badge"]) == ("abstained", None, "red")


def test_the_gates_threshold_is_a_setting(demo_library, monkeypatch):
    monkeypatch.setenv("TIEOUT_MIN_GROUNDEDNESS", "1")
    assert demo_library.ask("What were net sales in 2024?").status == "abstained"


def test_the_corpus_is_seeded_and_keeps_its_proportions(demo_10k):
    ledgers = [ledger("report", demo_10k.read_bytes())]
    samples = list(corpus(ledgers))
    assert Counter(each["label"] for each in samples) == {
        "accurate": 4800,
        "hallucination": 1600,
        "contradiction": 1600,
    }
    assert list(Counter(each["scenario"] for each in samples).values()) == [800] * 10
    assert sum(each["made"] == "control" and bool(each["history"]) for each in samples) == 1200
    assert list(corpus(ledgers, 200)) == list(corpus(ledgers, 200)) != list(corpus(ledgers, 200, seed=8))
