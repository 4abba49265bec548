import pytest

from tieout.ledger.sentences import sentences_of, split_sentences
from tieout.read import read


def texts(html):
    return [sentence.text for sentence in sentences_of(read(html.encode(), "a.html"), "0" * 64)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Inc. sells in the U.S. and Canada.", "Sales were $1.5 million."],
        ["It was sold to Orrel Corp.", "The price was fair."],
        ["The U.S. Treasury notes (see No. 4) are held.", "“They mature soon.”", "2024 was good."],
        ["sales rose 5% in the u.s. market.", "costs fell."],
        ["1. We depend on one plant.", "It is old."],
        ["Our risks include:", "• fire;", "• flood."],
    ],
)
def test_splits_at_the_ends_of_sentences(sentences):
    text = " ".join(sentences)
    assert [piece for _, piece in split_sentences(text)] == sentences
    assert all(text.startswith(piece, offset) for offset, piece in split_sentences(text))


def test_a_row_of_words_carries_its_headers():
    html = """<table><tr><th>Agency</th><th>Rating</th><th>Outlook</th></tr>
    <tr><td>Northgate</td><td>BBB-</td><td>Stable</td></tr></table>"""
    assert texts(html) == ["Agency: Northgate | Rating: BBB- | Outlook: Stable"]


def test_a_table_of_figures_gives_only_labels_that_state_an_amount():
    html = """<table><tr><td></td><td>2024</td></tr><tr><td>Net income</td><td>90</td></tr>
    <tr><td>Dividends ($0.80 per share)</td><td>(40)</td></tr></table>"""
    assert texts(html) == ["Dividends ($0.80 per share)"]


def test_ids_are_distinct_and_name_their_paragraph():
    first, second = sentences_of(read(b"<p>Sales rose. Costs fell.</p>", "a.html"), "0" * 64)
    assert first.id != second.id
    assert first.source == second.source
    assert first.source.startswith("p")
