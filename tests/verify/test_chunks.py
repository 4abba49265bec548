"""Passages as a retriever hands them over."""

import random
from types import SimpleNamespace

import pytest

import tieout
from tieout.read.text.chunks import Chunk, stretches_of

HEAD = """Consolidated Statements of Income
(In millions of dollars)

| Year ended December 31 | 2024 | 2023 |
|---|---|---|
| Net sales | 9,412 | 8,730 |
| Cost of sales | 5,127 | 4,861 |"""
TAIL = """| Gross profit | 4,285 | 3,869 |
| Selling expenses | 1,733 | 1,590 |
| Operating income | 2,552 | 2,279 |"""
TABLE = f"{HEAD}\n{TAIL}"
SENTENCE = "Revenue was $48.2 million in 2024."


def found(text, sources):
    [claim] = tieout.check(text, sources=sources).claims
    return claim.status, claim.diagnosis, [citation.document for citation in claim.citations]


def joined(*texts):
    return [stretch.text for stretch in stretches_of([Chunk(str(n), text) for n, text in enumerate(texts)])]


@pytest.mark.parametrize(
    ("sources", "name"),
    [
        ({"Revenue was $7 million in 2024.": "The sky is blue.", "10-K/p. 4.pdf": SENTENCE}, "10-K/p. 4.pdf"),
        ({"text": "The sky is blue.", "note": SimpleNamespace(text=SENTENCE)}, "note"),
        ([SimpleNamespace(page_content=SENTENCE, metadata={"source": "a.pdf"})], "source-1"),
        (iter(["", {"text": SENTENCE, "score": 0.9}]), "source-2"),
        ([(SimpleNamespace(page_content=SENTENCE), 0.9)], "source-1"),
        ({"page_content": SENTENCE, "metadata": {}}, "source-1"),
    ],
)
def test_sources_are_checked_by_their_texts_and_cited_by_their_names(sources, name):
    assert found(SENTENCE, sources) == ("supported", None, [name])


def test_a_source_with_no_text_is_named():
    with pytest.raises(tieout.InputError, match="source-2 is dict"):
        tieout.check(SENTENCE, sources=[SENTENCE, {"body": SENTENCE}])


@pytest.mark.parametrize("size", [70, 95, 130])
def test_overlapping_chunks_make_their_text_again_in_any_order(size):
    chunks = [TABLE[start : start + size] for start in range(0, len(TABLE), size - 45)]
    random.Random(size).shuffle(chunks)
    assert joined(*chunks, chunks[0]) == [TABLE]


def test_a_row_under_a_cut_takes_its_header_and_is_cited_in_its_own_chunk():
    sources = {"rest": TABLE[TABLE.index("| Cost") - 9 :], "top": HEAD}
    assert found("Operating income was $2,552 million in 2024.", sources) == ("supported", None, ["rest"])
    assert found("Operating income was $2,279 million in 2024.", sources) == ("wrong", "period", ["rest"])


def test_only_a_sum_joins_chunks_that_do_not_overlap():
    assert joined(TAIL, HEAD) == [TABLE]
    assert len(joined(HEAD, TAIL.replace("3,869", "3,870").replace("2,279", "2,280"))) == 2


def test_boilerplate_and_other_documents_join_nothing():
    shared = "See the accompanying notes to the statements."
    assert len(joined(f"One. {shared}", f"Two. {shared}", f"{shared} Three.")) == 3
    assert len(stretches_of([Chunk("a", HEAD, "2024.pdf"), Chunk("b", TAIL, "2023.pdf")])) == 2


@pytest.mark.parametrize(
    "source",
    [TABLE[TABLE.index("| Year") :], TAIL, "In 2024, prices rose and operating income was $2,552"],
    ids=["no scale", "no header", "cut short"],
)
def test_a_scale_that_the_passage_does_not_state_accuses_no_one(source):
    verdict = tieout.check("Operating income was $2,552 million in 2024.", sources=[source])
    assert verdict.label in ("accurate", "unverified")
    assert tieout.check("Operating income was $2,552 billion in 2024.", sources=[TABLE]).label == "hallucination"


def test_other_digits_are_at_fault_in_any_scale():
    verdict = tieout.check("Operating income was $2,952 million in 2024.", sources=[TABLE[TABLE.index("| Year") :]])
    assert verdict.label == "hallucination"
