"""Plain RAG and chain of thought over flat chunks, with the LLM at TIEOUT_LLM_URL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

import msgspec

from benchmarks.ablations.replies import Reply, graded, local_reply, rights, wrongs
from benchmarks.bench import Bench, Table
from benchmarks.retrieval.cases import SETS, scopes_of
from benchmarks.retrieval.flat import Chunk, flat_index
from benchmarks.stats import mcnemar, mean_with_interval, p_value
from tieout import Answer, Library
from tieout.evaluate.gold import Question
from tieout.plan.llm.chat import BadReplyError, Chat, Meter
from tieout.plan.llm.endpoint import planner_endpoint

OURS, CHUNKS = "tieout, local planner", 10
_TASK = (
    "Answer the last question from the passages of company filings. Reply in JSON. {}`text` is the answer in a "
    "sentence or two, or empty if the passages do not give it. `value` is yes, no, the number in plain digits "
    "(1500000 for 1.5 million, 12.5 for 12.5%), or else empty."
)


class Direct(msgspec.Struct):
    text: str
    value: str


class Reasoned(msgspec.Struct):
    working: str
    text: str
    value: str


METHODS = {
    "Plain RAG": (Direct, _TASK.format("")),
    "Chain of thought": (Reasoned, _TASK.format("In `working`, first reason step by step. ")),
}


def run(bench: Bench) -> Iterator[Table]:
    header = ("Set", "System", "Right", "Wrong", "p")
    if not (endpoint := planner_endpoint()):
        yield Table("llm baselines", header, [("", method, "not run", "", "") for method in METHODS])
        return
    chat = Chat(endpoint)
    yield Table("llm baselines", header, [row for name in SETS for row in _rows(name, _replies(bench, name, chat))])


def llm_answer(chat: Chat, method: str, gold: Question, chunks: Sequence[Chunk]) -> Answer:
    shape, task = METHODS[method]
    questions = "\n".join(f"Question: {each}" for each in (*(turn.question for turn in gold.turns), gold.question))
    passages = "\n\n".join(f"[{chunk.document}]\n{chunk.text}" for chunk in chunks)
    try:
        reply = chat.reply(
            lambda room: (task, f"{passages[: room - len(task) - len(questions) - 2]}\n\n{questions}"),
            shape,
            Meter(chat.endpoint.timeout),
        )
    except BadReplyError as error:
        return Answer(status="abstained", text=str(error))
    return Answer(status="answered" if reply.text else "abstained", text=reply.text, value=_value(reply.value))


def _value(written: str) -> Decimal | str | None:
    bare = written.strip(" $%").replace(",", "").lower()
    if bare in ("yes", "no"):
        return bare
    return Decimal(bare) if bare.removeprefix("-").replace(".", "", 1).isdecimal() else None


def _replies(bench: Bench, name: str, chat: Chat) -> Mapping[str, Sequence[Reply]]:
    replies = defaultdict(list)
    with Library(bench.library(name)) as library:
        for scope in scopes_of(bench, name):
            flat = flat_index(scope, bench.work)
            for case in scope.cases:
                replies[OURS].append(local_reply(library, case.gold))
                for method in METHODS:
                    answer = llm_answer(chat, method, case.gold, flat.by_both(case.words, CHUNKS))
                    replies[method].append(graded(case.gold, answer))
    return replies


def _rows(name: str, replies: Mapping[str, Sequence[Reply]]) -> Iterable[Sequence[object]]:
    for system, own in replies.items():
        p = "" if system == OURS else p_value(mcnemar(rights(own), rights(replies[OURS])))
        yield f"`{name}`", system, mean_with_interval(rights(own)), mean_with_interval(wrongs(own)), p
