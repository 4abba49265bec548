"""The JSON that the routes share. Replies are described by the library's own types, so the two cannot differ."""

import json
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from fastapi.responses import Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from tieout.core.answer import Answer, Turn
from tieout.core.verdict import Verdict
from tieout.export.records import to_record


def _whole(text: str) -> str:
    if any("\ud800" <= letter <= "\udfff" for letter in text):
        raise ValueError("it holds half of a surrogate pair, which is not text")
    return text


Text = Annotated[str, AfterValidator(_whole)]
Sheet = Literal["xlsx", "csv"]


class Closed(BaseModel):
    """A request that refuses other fields: a misspelt one would otherwise get the answer to another question."""

    model_config = ConfigDict(extra="forbid")


class EarlierTurn(BaseModel):
    """An earlier turn of the conversation."""

    question: Text
    answer: Text | None = None


class Line(BaseModel):
    """What a question and a text to check have in common with each other, and with a line of a batch."""

    id: Text | int | None = Field(None, description="Returned in the reply.")
    history: list[EarlierTurn] | None = Field(None, description="The earlier turns, oldest first.")
    documents: list[Text] | None = Field(None, description="Names, never paths. Default: the whole library.")

    @field_validator("id", mode="before")
    @classmethod
    def _comes_back_as_given(cls, given: object) -> object:
        if given is not None and type(given) not in (str, int):
            raise ValueError("it must be a string or a whole number")
        return given

    @property
    def turns(self) -> list[Turn]:
        return [Turn(turn.question, turn.answer) for turn in self.history or ()]


@dataclass(frozen=True)
class Problem:
    """Why a request failed, and what to do about it."""

    detail: str


@dataclass(frozen=True, kw_only=True)
class Reliability:
    """The reliability index and its five components, each from 0 to 1. One that does not apply is null."""

    scenario: str
    threshold: float
    score: float
    grounding: float | None
    numeric: float | None
    temporal: float | None
    citation: float | None
    entropy: float | None
    badge: Literal["green", "yellow", "red"]
    reason: str


@dataclass(frozen=True)
class Unrated:
    """The empty object that stands for the reliability of a question that was declined."""


@dataclass(frozen=True, kw_only=True)
class AnswerReply(Answer):
    """The reply to a question. `text` leads with the answer, or says why there is none and what would help."""

    id: str | int | None = None
    reliability: Reliability | Unrated = field(default_factory=Unrated)  # type: ignore[assignment]


@dataclass(frozen=True, kw_only=True)
class VerdictReply(Verdict):
    """The result of checking a text. A claim's offsets count Unicode code points."""

    id: str | int | None = None
    reliability: Reliability  # type: ignore[assignment]


def reply(result: Any, status: int = 200) -> Response:
    """The same JSON as the command line prints."""
    return Response(json.dumps(to_record(result)), status, media_type="application/json")
