from decimal import Decimal

import pytest

from tieout.language.grammar import read_query
from tieout.language.literals import literals_in
from tieout.language.query import Parse
from tieout.plan.linking import made_whole


@pytest.mark.parametrize(
    ("text", "query", "subject", "periods"),
    [
        (
            "Tarnwick inventory in 2024? || And the year before?",
            'ask(x("inventory"), co="Tarnwick", at="2024", shift="the year before")',
            "inventory",
            ["fiscal 2023"],
        ),
        (
            "Tarnwick valve orders in Q3 2024? || And backlog?",
            'ask(x("backlog", of="valve"), co="Tarnwick", at="Q3 2024")',
            "backlog valve",
            ["Q3 fiscal 2024"],
        ),
        (
            "Tarnwick inventory in 2024? || How far up is that since 2022?",
            'ask(change(x("inventory"), since="2022"), at="2024")',
            "inventory",
            ["fiscal 2024", "fiscal 2022"],
        ),
    ],
)
def test_a_follow_up_takes_what_it_lacks_from_its_query(demo_library, text, query, subject, periods):
    interpreter, entries, turns = demo_library._asker.interpreter, demo_library.list(), text.split(" || ")
    understanding = interpreter.ranked([Parse(read_query(query, text), 1)], turns, entries)
    question = made_whole(turns, understanding, interpreter.directory_of(tuple(entries)))
    [books], [[company]] = understanding.books, question.companies
    assert (question.text, question.words(question.content), company.name) == (turns[-1], subject, books.company)
    assert [str(when.spans(books.calendar, books.latest)[0]) for when in question.whens.values()] == periods


def test_a_questions_numbers_are_literals_and_its_periods_are_not():
    found = literals_in("In Q3 2024, what is 2.5% of sales above $1,200 million, over 365?")
    assert found == {Decimal("2.5"), 1200, 1_200_000_000, 365}
