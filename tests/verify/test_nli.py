"""The real NLI model, which is downloaded on first use."""

import pytest

import tieout
from tieout.models.nli import DEFAULT_NLI, load_nli


@pytest.mark.parametrize(
    ("hypothesis", "label"),
    [
        ("The company shut a factory.", "entailment"),
        ("The Dayton plant remains open.", "contradiction"),
        ("The Dayton plant made valves.", "neutral"),
    ],
)
def test_the_model_tells_the_three_relations_apart(hypothesis, label):
    odds = load_nli(DEFAULT_NLI).classify("The company closed its Dayton plant last year.", hypothesis)
    assert getattr(odds, label) > 0.9


def test_it_catches_a_reversal_that_shares_the_sources_words(monkeypatch):
    source = "The court rejected the patent claim against the company, and the appeal was dismissed."
    monkeypatch.setenv("TIEOUT_NLI", "on")
    assert tieout.check("The court upheld the patent claim against the company.", sources=[source]).label != "accurate"
    assert tieout.check("The court threw out the patent claim.", sources=[source]).label == "accurate"


def test_it_finds_a_conflict_in_words(monkeypatch):
    def label(text):
        return tieout.check(text, history=[tieout.Turn("", "The Dayton plant is owned by the company.")]).label

    assert label("The Dayton plant is rented by the company from a landlord.") == "unverified"
    monkeypatch.setenv("TIEOUT_NLI", "on")
    assert label("The Dayton plant is rented by the company from a landlord.") == "contradiction"
    assert label("The Tulsa plant is rented by the company from a landlord.") == "unverified"


def test_a_folder_without_the_model_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_NLI", str(tmp_path))
    with pytest.raises(tieout.ModelError, match="TIEOUT_NLI"):
        tieout.check("The plant was closed.", sources=["The plant was closed in May."])
