"""Checks on what callers hand in. They run once, at the facade, so nothing below it checks again."""

from collections.abc import Sequence

from tieout.core.answer import Turn
from tieout.core.errors import InputError

# In characters. The words of a search count as a question.
LONGEST_QUESTION = 2000
LONGEST_ANSWER = 200_000


def checked_question(text: object) -> str:
    return _checked(text, "A question or search", LONGEST_QUESTION, "shorten it")


def checked_answer(text: object) -> str:
    return _checked(text, "A text", LONGEST_ANSWER, "check it in parts")


def checked_history(history: object) -> list[Turn]:
    if not isinstance(history, Sequence) or not all(isinstance(turn, Turn) for turn in history):
        raise InputError("The history must be a list of turns: pass each as tieout.Turn(question, answer).")
    return [Turn(checked_question(turn.question), turn.answer and checked_answer(turn.answer)) for turn in history]


def _checked(text: object, what: str, longest: int, remedy: str) -> str:
    """With a question mark for each broken character, which would stop the tokenizer. Offsets hold."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be a string, not {type(text).__name__}: pass its words.")
    if len(text) > longest:
        raise InputError(f"{what} is over {longest:,} characters long: {remedy}.")
    return text.encode(errors="replace").decode()
