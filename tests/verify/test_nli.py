"""A real NLI model, which is downloaded on first use."""

import pytest

import tieout
from tests.support.nli import export_nli
from tieout.models.nli import load_nli


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(export_nli(tmp_path_factory.mktemp("nli")))


@pytest.mark.parametrize(
    ("hypothesis", "label"),
    [
        ("The company shut a factory.", "entailment"),
        ("The Dayton plant remains open.", "contradiction"),
        ("The Dayton plant made valves.", "neutral"),
    ],
)
def test_the_model_tells_the_three_relations_apart(model, hypothesis, label):
    odds = load_nli(model).classify("The company closed its Dayton plant last year.", hypothesis)
    assert getattr(odds, label) > 0.9


def test_it_catches_a_reversal_that_shares_the_sources_words(model, monkeypatch):
    source = "The court rejected the patent claim against the company, and the appeal was dismissed."
    monkeypatch.setenv("TIEOUT_NLI", model)
    assert tieout.check("The court upheld the patent claim against the company.", sources=[source]).label != "accurate"
    assert tieout.check("The court threw out the patent claim.", sources=[source]).label == "accurate"


def test_it_finds_a_conflict_in_words(model, monkeypatch):
    def label(text):
        return tieout.check(text, history=[tieout.Turn("", "The Dayton plant is open for production.")]).label

    assert label("The Dayton plant is shut for production.") == "unverified"
    monkeypatch.setenv("TIEOUT_NLI", model)
    assert label("The Dayton plant is shut for production.") == "contradiction"
    assert label("The Tulsa plant is shut for production.") == "unverified"


def test_a_folder_without_the_model_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_NLI", str(tmp_path))
    with pytest.raises(tieout.ModelError, match="TIEOUT_NLI"):
        tieout.check("The plant was closed.", sources=["The plant was closed in May."])


@pytest.mark.parametrize("labels", ['{"id2label": {"0": "NEGATIVE", "1": "POSITIVE"}}', "{"])
def test_a_model_of_another_task_is_refused(model, labels, tmp_path):
    (tmp_path / "config.json").write_text(labels)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).symlink_to(f"{model}/{name}")
    with pytest.raises(tieout.ModelError, match="with the labels"):
        load_nli(str(tmp_path))


def test_a_long_pair_is_cut_to_fit(model):
    assert load_nli(model).classify("The plant was closed. " * 400, "The plant is shut.").entailment > 0.5
