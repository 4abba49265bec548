from dataclasses import replace

import pytest

from benchmarks.lines import concept_tally, line_tallies
from tests.support.filings import filing, ledger
from tieout.ledger.lines.concepts import Caption

SHEET = "CONSOLIDATED BALANCE SHEETS\n | December 31, 2024\nGoodwill | 40\nKilns in transit | 3\nTotal assets | 43"


def test_a_line_or_concept_is_right_only_on_the_cell_that_is_tagged_so():
    facts = ledger("a", filing("Acme Corp", SHEET)).facts
    tags = ("acme:Kilns", "us-gaap:Goodwill", "us-gaap:Assets")
    cells = [replace(fact, concept=tag) for fact, tag in zip(facts, tags, strict=True)]
    found = {fact.id: fact for fact in facts}
    tallies = line_tallies(cells, {facts[0].source: "balance_sheet"}, found)
    assert tallies["goodwill"] == {"tagged": 1, "given": 1, "right": 0}
    assert tallies["total_assets"] == {"tagged": 1, "given": 1, "right": 1}
    assert concept_tally(cells, found) == {"tagged": 3, "given": 2, "right": 1}


def test_training_learns_neither_a_name_nor_one_filers_word():
    training = pytest.importorskip("training.lines")

    def used(label, times):
        return training.Example(Caption("income", label), "NetIncomeLoss", times)

    old = [used("net income of Orvale", 40), used("net kiln income", 4)]
    learnt = training.shared_features(old, [], [used("Profit of NAME", 1)])
    assert {"income", "net income", "profit"} <= set(learnt)
    assert not any(word in feature for feature in learnt for word in ("orvale", "kiln", "name"))
