from dataclasses import replace

import pytest

from tests.support.narrative import annual, quarterly
from tieout.core.errors import InputError
from tieout.core.ledger import Ledger, Profile
from tieout.search.index import GRAPH_MODELS, KEPT_INDEXES, index_of
from tieout.search.retrieve import search


def texts(words, limit=10, ledgers=None):
    return [hit.text for hit in search(ledgers or [annual(), quarterly()], words, limit)]


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_jargon_finds_the_row_and_the_period_its_cell(model, monkeypatch):
    monkeypatch.setenv("TIEOUT_GRAPH_MODEL", model)
    [hit] = search([annual()], "top line in 2023", 1)
    [cell] = [fact for fact in annual().facts if fact.id == hit.id]
    assert (hit.kind, hit.document, cell.text) == ("cell", "harrowgate-10-k", "$1,071")
    assert hit.text.startswith("Net sales — ")


def test_words_find_the_sentence():
    assert "flood closed the Dunmore works" in texts("flooding")[0]


def test_an_acronym_is_found_by_the_name_that_the_filing_gives_it():
    assert texts("catering equipment decreased")[0].startswith("CCE net sales decreased")


def test_a_cross_reference_is_followed():
    unlinked = replace(annual(), name="unlinked", links=())
    assert "An arbitrator will hear the matter next spring." in texts("Pellam late deliveries")
    assert "An arbitrator will hear the matter next spring." not in texts("Pellam late deliveries", 10, [unlinked])


def test_a_supplier_is_followed_to_sentences_that_do_not_call_it_one():
    unrelated = replace(annual(), name="unrelated", entities=())
    assert "Ostrander Coil shut its plant for two weeks in August." in texts("suppliers")
    assert "Ostrander Coil shut its plant for two weeks in August." not in texts("suppliers", 10, [unrelated])


def test_hits_are_best_first_and_no_more_than_the_limit():
    scores = [hit.score for hit in search([annual(), quarterly()], "interest expense", 3)]
    assert len(scores) == 3
    assert 1 >= scores[0] >= scores[1] >= scores[2] > 0


def test_what_no_filing_speaks_of_finds_nothing():
    assert texts("penguin") == []


def test_empty_ledgers_find_nothing():
    assert search([Ledger(name="empty", digest="0", profile=Profile())], "revenue") == search([], "revenue") == []


@pytest.mark.parametrize("words", ["", " ", "the of", "?!"])
def test_no_words_is_an_error(words):
    with pytest.raises(InputError, match="nothing to search for"):
        texts(words)


def test_an_unknown_graph_model_is_an_error(monkeypatch):
    monkeypatch.setenv("TIEOUT_GRAPH_MODEL", "magic")
    with pytest.raises(InputError, match="ttgnn or pooling"):
        texts("revenue")


def test_only_the_latest_indexes_are_kept():
    first = index_of(annual())
    assert index_of(replace(annual())) is first
    for number in range(KEPT_INDEXES):
        index_of(replace(annual(), name=str(number)))
    assert index_of(annual()) is not first
