import pytest

from tieout.models.words import terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R&D rose 4.5%.", ["r&d", "rose", "4.5"]),
        ("U.S. sales & costs", ["us", "sales", "costs"]),
        ("In 2023.Then item.2", ["in", "2023", "then", "item", "2"]),
        ("net_income __ Société", ["net", "income", "société"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_terms_are_stems_without_stop_words():
    assert terms("What were the operating leases?") == terms("operated lease") == ["oper", "leas"]
