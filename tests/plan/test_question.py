import pytest

from tieout.language.companies import Directory
from tieout.plan.question import read_question


def read(text):
    return read_question(text, Directory(()))


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Harbour adj. EBITDA in 2024", "Harbour adj EBITDA"),
        ("Rooms sold on the Sunset Strip in 2024", "Rooms sold Sunset Strip"),
        ("Inventory write-downs in 2024", "Inventory write downs"),
        ("Short- and long-term debt in 2024", "Short term debt long term debt"),
    ],
)
def test_the_subject_keeps_words_that_look_like_cues_or_stops(text, subject):
    question = read(text)
    assert question.words(place for place in question.content if not question.tokens[place].aside) == subject


def test_only_the_word_that_differs_is_ruled_out():
    question = read("Trade receivables, not vendor receivables")
    assert question.words(question.dismissed) == "vendor"
