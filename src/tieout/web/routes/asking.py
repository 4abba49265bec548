"""Questions, alone or in a conversation that the library keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field, TypeAdapter

from tieout.core.answer import Answer, Turn
from tieout.core.errors import NotFoundError
from tieout.export.records import to_record
from tieout.store.conversations import Conversation
from tieout.web.shapes import AnswerReply, Closed, Line, Sheet, Text, reply
from tieout.web.transfers import attachment
from tieout.web.workbench import Bench

router = APIRouter()
_ANSWER = TypeAdapter(Answer)


class AskRequest(Line):
    """A question."""

    question: Text = Field(examples=["What was the gross margin in 2024?"])


class NextQuestion(Closed):
    """Without a conversation, it starts one."""

    question: Text
    conversation: Text | None = None
    documents: list[Text] = Field([])


@dataclass(frozen=True)
class Exchange:
    conversation: str
    question: str
    documents: list[str]
    answer: AnswerReply


@router.post("/ask", response_model=AnswerReply)
async def ask(line: AskRequest, bench: Bench) -> Response:
    """Answer a question with citations, or decline it. Either way the status is 200."""
    answer = await bench.in_turn(lambda: bench.ask(line.question, line.documents, history=line.turns))
    return reply({"id": line.id} | to_record(answer))


@router.get("/app/conversations", response_model=list[Conversation])
def list_conversations(bench: Bench) -> Response:
    """The latest first."""
    return reply(bench.conversations.all())


@router.post("/app/conversations", response_model=Exchange)
async def converse(line: NextQuestion, bench: Bench) -> Response:
    """Answer a question after the turns that are kept, and keep it too."""

    def answer_and_keep() -> dict[str, object]:
        earlier = bench.conversations.records(line.conversation) if line.conversation else ()
        history = [Turn(record["question"], record["answer"]["text"]) for record in earlier]
        answer = bench.ask(line.question, line.documents, history=history)
        record = {"question": line.question, "documents": line.documents, "answer": to_record(answer)}
        if line.conversation:
            bench.conversations.append(line.conversation, record)
        return _exchange(line.conversation or bench.conversations.start(line.question, record), record)

    return reply(await bench.in_turn(answer_and_keep))


@router.get("/app/conversations/{conversation}", response_model=list[Exchange])
def read_conversation(conversation: str, bench: Bench) -> Response:
    """Its turns, as they were shown."""
    return reply([_exchange(conversation, record) for record in bench.conversations.records(conversation)])


@router.get("/app/conversations/{conversation}/turns/{number}.{suffix}", response_class=Response)
def export_answer(conversation: str, number: int, suffix: Sheet, bench: Bench) -> Response:
    """An answer as it was shown, as a workbook of live formulas or as CSV. Turns count from 1."""
    records = bench.conversations.records(conversation)
    if not 1 <= number <= len(records):
        raise NotFoundError(f"The conversation has no turn {number}: choose one from 1 to {len(records)}.")
    question, answer = records[number - 1]["question"], _ANSWER.validate_python(records[number - 1]["answer"])
    return attachment(f"answer.{suffix}", bench.export(answer, format=suffix, question=question))


@router.delete("/app/conversations/{conversation}", status_code=204)
def remove_conversation(conversation: str, bench: Bench) -> None:
    """Forget a conversation."""
    bench.conversations.remove(conversation)


def _exchange(conversation: str, record: Mapping[str, Any]) -> dict[str, object]:
    # By way of today's type, which gives an old record the fields that were added since.
    answer = to_record(_ANSWER.validate_python(record["answer"]))
    return {**record, "conversation": conversation, "answer": {"id": None} | answer}
