"""The labels that training derives, on the demo's filings."""

from collections import Counter
from dataclasses import replace

from tieout.verify.fhri import Components
from training.reliability.corpus import corpus
from training.reliability.outcomes import corpus_check, outcomes_of
from training.reliability.thresholds import PUBLISHED, choose, halves, save


def test_the_corpus_is_seeded_and_balanced_and_its_sweep_is_saved(demo_library, tmp_path):
    ledgers = [demo_library._database.ledger(entry.name) for entry in demo_library.list()]
    samples = list(corpus(ledgers, 200))
    assert samples == list(corpus(ledgers, 200))
    assert Counter(each["label"] for each in samples) == {"accurate": 120, "hallucination": 40, "contradiction": 40}
    choosing, reporting = halves(samples)
    assert {each["question"] for each in choosing}.isdisjoint(each["question"] for each in reporting)

    outcomes = outcomes_of(choosing, corpus_check(ledgers))
    assert sum(each.label == each.gold for each in outcomes) > 0.8 * len(outcomes)
    assert choose(outcomes)["numeric_kpi"] == PUBLISHED["numeric_kpi"]
    passed = next(each for each in outcomes if each.label == "accurate" and each.scenario.name == "numeric_kpi")
    weak = replace(passed, sample={"label": "hallucination"}, components=Components(grounding=0.77))
    assert choose([passed, weak]) == {"numeric_kpi": 0.8}

    settings = tmp_path / "fhri.toml"
    settings.write_text("[scenarios.news]\nthreshold = 0.60\n[scenarios.crypto]\nthreshold = 0.60\n")
    save({"crypto": 0.85}, settings)
    assert settings.read_text() == "[scenarios.news]\nthreshold = 0.60\n[scenarios.crypto]\nthreshold = 0.85\n"
