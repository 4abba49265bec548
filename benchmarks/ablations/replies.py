"""How a system's answers to some questions were graded."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout import Library
from tieout.core.answer import Answer
from tieout.evaluate.gold import Question


class Reply(NamedTuple):
    is_right: bool
    is_wrong: bool  # one that is neither was declined
    output: tuple[str, float]


def graded(gold: Question, answer: Answer) -> Reply:
    is_right = gold.accepts(answer)
    return Reply(is_right, not is_right and answer.status == "answered", (answer.text, answer.confidence))


def local_reply(library: Library, gold: Question) -> Reply:
    return graded(gold, library.ask(gold.question, gold.documents, history=gold.turns, planner="local"))


def rights(replies: Sequence[Reply]) -> list[bool]:
    return [reply.is_right for reply in replies]


def wrongs(replies: Sequence[Reply]) -> list[bool]:
    return [reply.is_wrong for reply in replies]
