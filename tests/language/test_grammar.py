import pytest

from tieout.language.grammar import QueryError, read_query

TEXT = "Tarnwick's adj. pump sales outlook in Europe for FY25"


def test_a_query_is_read_into_a_tree_and_written_back():
    written = 'ask(high(x("sales", of=["pump", "Europe"], basis=["adj.", "outlook"])), co="Tarnwick", at="FY25")'
    query = read_query(written, TEXT)
    assert [each.name for each in query.walk()] == ["ask", "high", "x"]
    assert (query.words("at"), query.operands[0].operands[0].spans("of")) == ("FY25", ("pump", "Europe"))
    assert str(query) == written


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('ask(x("revenue"))', "not in the text"),
        ('ask(x("sale"))', "whole words"),
        ('ask(div(x("sales")))', "cannot take"),
        ('ask(x("sales", colour="pump"))', "has no colour"),
        ('x("sales")', "cannot stand there"),
        ("ask(", "no expression"),
    ],
)
def test_what_is_not_in_the_grammar_is_refused(written, cause):
    with pytest.raises(QueryError, match=cause):
        read_query(written, TEXT)
