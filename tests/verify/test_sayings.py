"""Statements in words, against a small fictional report."""

import pytest

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.store.derive import Original, ledger_of
from tieout.verify.sayings import Saying, ruling_on
from tieout.verify.senses import gist_of

REPORT = """
# Orvane Corporation annual report

Form 10-K for the fiscal year ended December 31, 2024

## Results of operations

Net sales increased 7% to $912 million in 2024, primarily due to higher selling prices, partially offset by the
unfavorable impact of foreign currency translation.

Net sales increased 3% in 2023, primarily due to strong demand from shipyards.

Selling expenses increased $6 million in 2024, primarily due to higher advertising and travel costs.

## Marine

Operating income decreased 12% in 2024, primarily due to higher warranty costs.

## Aviation

Operating income decreased 4% in 2024, primarily due to lower volumes of propellers.

## Other matters

In March 2024, we completed the sale of our Dayton foundry to Kessler Metals.

In November 2024, we entered into an agreement to acquire Halden Pumps, which we expect to complete in 2025.

As of December 31, 2024, there were no borrowings outstanding under the revolving credit facility.
"""


@pytest.fixture(scope="module")
def books():
    return Books([ledger_of(Original("orvane", "orvane.md", REPORT.encode()))])


def ruled(books, text, owner="", year=2024):
    head, _, words = text.rpartition("|")
    return ruling_on(books, Saying(words=words, sentence=head + words, owner=owner, span=Span.of(year)))


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Sales rose 7%, |mainly on better pricing", "Net sales increased 7%"),
        ("Sales rose 7%, |despite a currency headwind", "Net sales increased 7%"),
        ("Selling costs rose |as it spent more on marketing", "Selling expenses"),
        ("It sold the Dayton foundry in March", "In March"),
        ("It has agreed to buy Halden Pumps", "In November"),
        ("The revolver was undrawn at year end", "As of December"),
    ],
)
def test_a_paraphrase_is_supported_by_its_sentence(books, text, cited):
    ruling = ruled(books, text)
    assert (ruling.status, ruling.citations[0].text[: len(cited)]) == ("supported", cited)


@pytest.mark.parametrize(
    "text",
    [
        "Sales rose 7%, |helped by favorable exchange rates",
        "Sales rose 7%, |on lower selling prices",
        "Selling expenses rose $6 million, |despite lower advertising costs",
    ],
)
def test_what_the_filing_contradicts_is_wrong(books, text):
    ruling = ruled(books, text)
    assert (ruling.status, ruling.correction) == ("wrong", ruling.citations[0].text)


@pytest.mark.parametrize(
    "text",
    [
        "Sales rose 7%, |on strong demand from shipyards",
        "Sales rose 7%, |on higher advertising costs",
        "Sales rose 7%, |on higher prices and a new distributor in Chile",
        "It bought the Dayton foundry in March",
        "It sold the Dayton foundry in July",
        "It sold the Tulsa foundry in March",
        "It completed the purchase of Halden Pumps",
        "There were borrowings outstanding under the revolving credit facility",
        "Marine had the largest warranty costs",
    ],
)
def test_another_year_subject_verb_name_or_rank_is_not_supported(books, text):
    assert ruled(books, text).status != "supported"


def test_a_reason_is_that_of_its_own_year(books):
    assert ruled(books, "Sales rose |on strong demand from shipyards", year=2023).status == "supported"


def test_a_reason_is_that_of_its_own_segment(books):
    text = "Operating income fell |on higher warranty costs"
    assert [ruled(books, text, owner).status for owner in ("Marine", "Aviation")] == ["supported", "unsupported"]


def test_words_that_name_nothing_are_no_claim(books):
    assert ruled(books, "Sales rose 7%, |as they did last year") is None


@pytest.mark.parametrize(
    ("text", "word", "role", "direction"),
    [
        ("Profit rose due to higher pay and rent, partly offset by lower fuel costs", "rent", "driver", 1),
        ("Profit rose due to higher pay and rent, partly offset by lower fuel costs", "fuel", "offset", -1),
        ("Profit fell as lower fuel costs were more than offset by higher rent", "fuel", "offset", -1),
        ("Profit fell because pay and rent were higher", "pay", "driver", 1),
        ("Better freight costs lifted the margin", "freight", "driver", -1),
    ],
)
def test_a_word_has_its_role_and_its_direction(text, word, role, direction):
    [sense] = (each for each in gist_of(text).senses if each.word == word)
    assert (sense.role, sense.direction) == (role, direction)
