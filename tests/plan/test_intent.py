import pytest

from tieout.plan.intent import intent_of


@pytest.mark.parametrize(
    ("question", "intent"),
    [
        ("What was Harrowgate's goodwill at the end of 2024?", "lookup"),
        ("Harrowgate freight costs as a percent of sales in 2024", "numerical"),
        ("By how much did Harrowgate's kettle sales grow from 2022 to 2024?", "trend"),
        ("Which Harrowgate segment had the highest margin?", "comparison"),
        ("Why did Harrowgate's warranty costs jump?", "summary"),
    ],
)
def test_the_likeliest_intent(question, intent):
    probabilities = intent_of(question)
    assert max(probabilities, key=probabilities.get) == intent
    assert sum(probabilities.values()) == pytest.approx(1, abs=1e-5)


def test_an_empty_question_still_has_probabilities():
    assert sum(intent_of("").values()) == pytest.approx(1, abs=1e-5)
