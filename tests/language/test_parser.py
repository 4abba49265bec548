"""The shipped parser, on wordings that are not in its training set."""

import pytest

from tieout.language.parser import shipped_parser


def parsed(text):
    company = text.find("Quillmoor")
    return shipped_parser().parse(text, [(company, company + 9)] if company >= 0 else [])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("What was Quillmoor's goodwill in 2021?", 'ask(x("goodwill"), co="Quillmoor", at="2021")'),
        ("Quillmoor adj. EBITDA FY19", 'ask(x("EBITDA", basis="adj."), co="Quillmoor", at="FY19")'),
        (
            "By what percent did sales in Brazil grow in Q3 2021?",
            'ask(growth(x("sales", of="Brazil")), at="Q3 2021")',
        ),
        ("Quillmoor capex 2021 || and 2020?", 'ask(x("capex"), co="Quillmoor", at="2020")'),
        ("Why did freight costs rise in 2021?", 'ask(why(x("freight costs")), at="2021")'),
        ("Quillmoor's backlog was $7 million in 2021.", 'claim(x("backlog"), "$7 million", co="Quillmoor", at="2021")'),
    ],
)
def test_the_likeliest_parse_is_the_query(text, query):
    assert str(parsed(text)[0].query) == query


def test_parses_come_likeliest_first_and_their_chances_are_probabilities():
    chances = [parse.probability for parse in parsed("Quillmoor marine parts share less rebates vs plan, roughly")]
    assert len(chances) > 1
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) <= 1


@pytest.mark.parametrize("text", ["", "?", "売上高は", '") or x("', "sales " * 3000])
def test_any_text_gives_only_spans_of_itself(text):
    assert all(span in text for parse in parsed(text) for node in parse.query.walk() for span in node.spans())
