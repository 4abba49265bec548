"""Typed replies from any OpenAI-compatible server. What a server refuses is learnt, and left out from then on."""

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from tieout.core.errors import SourceError
from tieout.plan.llm.endpoint import LEAST_CONTEXT, SMALL_CONTEXT, Endpoint

if TYPE_CHECKING:
    from tieout.plan.llm.transport import Response

_Reply = TypeVar("_Reply", bound=msgspec.Struct)
Prompt = Callable[[int], tuple[str, str]]  # the system's and the user's message, within so many characters together

CHARACTERS_PER_TOKEN = 2.6  # few, as figures take a token for a digit or two
REPLY_SHARE = 0.25  # of the context
LONGEST_PROMPT, LONGEST_REPLY = 24_000, 8_192  # tokens
MOST_STRETCH = 4  # how many times its usual length a reply may take, once one has been cut off
PAUSES = (0.5, 2.0)  # seconds before each retry, where the server names none
_TRANSIENT = (408, 409, 429)
_OF_FORMAT = re.compile(r"response.format|json.(?:schema|object|mode)|structured", re.I)
_OVERFLOW = re.compile(r"context[ _-](?:size|length|window)|maximum context|too (?:long|large)|reduce the length", re.I)
_OF_EFFORT = re.compile(r"\beffort\b|reasoning", re.I)
_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.S)


class ChatError(SourceError):
    """The server gives no reply. The message never holds the key."""


class BadReplyError(ChatError):
    """The model replied, but not as it was asked to: it may do better if told."""


@dataclass(slots=True)
class Meter:
    """The time that one question has left, and the tokens that it has used."""

    seconds: float
    tokens: int = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> float:
        return self.started + self.seconds - time.monotonic()


@dataclass(frozen=True, slots=True)
class _Refusal:
    status: int
    message: str
    details: str  # all that the server sent about it
    pause: float | None


@dataclass(frozen=True, slots=True)
class _Dialect:
    """What a server is thought to take. It is replaced whole, as several questions may be under way."""

    context: int
    formats: tuple[str, ...] = ("json_schema", "json_object")  # the first is used
    limit: str | None = "max_tokens"  # Ollama would ignore the newer name, and say nothing
    options: Mapping[str, object] = field(default_factory=lambda: {"temperature": 0})
    is_hurried: bool = False
    stretch: int = 1

    @property
    def longest_reply(self) -> int:
        return min(int(self.context * REPLY_SHARE), LONGEST_REPLY) * self.stretch

    def after(self, refusal: _Refusal) -> "_Dialect | None":
        """Each change gives something up, so there can only be a few."""
        said = refusal.details
        if _OVERFLOW.search(said) and refusal.status != 429:
            if self.stretch > 1:
                return replace(self, stretch=self.stretch // 2)
            stated = re.search(r'(?:"n_ctx": ?|context length is )(\d{1,9})', said)
            smaller = min(int(stated[1]) if stated else self.context, self.context * 2 // 3)
            return replace(self, context=smaller) if smaller >= LEAST_CONTEXT else None
        if refusal.status not in (400, 404, 422):
            return None
        if self.limit and self.limit in said:
            return replace(self, limit="max_completion_tokens" if self.limit == "max_tokens" else None)
        if self.options.get("reasoning_effort") == "none" and _OF_EFFORT.search(said):
            return replace(self, options={**self.options, "reasoning_effort": "low"})
        if any(name in said for name in self.options):
            return replace(self, options={name: value for name, value in self.options.items() if name not in said})
        return replace(self, formats=self.formats[1:]) if self.formats and _OF_FORMAT.search(said) else None

    def hurried(self) -> "_Dialect":
        """A reply is most often cut off because the model thought until it had no room to answer."""
        options = {**self.options, "reasoning_effort": "none", "thinking": {"type": "disabled"}}
        longer = replace(self, stretch=min(2 * self.stretch, MOST_STRETCH))
        return longer if self.is_hurried else replace(longer, options=options, is_hurried=True)

    def request(self, model: str, prompt: Prompt, shape: type[msgspec.Struct]) -> dict[str, Any]:
        room = self.context - self.longest_reply // self.stretch
        texts = prompt(int(min(room, LONGEST_PROMPT) * CHARACTERS_PER_TOKEN))
        system, user = (text.encode(errors="replace").decode() for text in texts)
        body = dict(self.options) | ({self.limit: self.longest_reply} if self.limit else {})
        for kind in self.formats[:1]:
            schema = {"json_schema": {"name": "reply", "strict": True, "schema": _schema(shape)}}
            body["response_format"] = {"type": kind} | (schema if kind == "json_schema" else {})
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        return {"model": model, "messages": messages, "extra_body": body}


class Chat:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._dialect = _Dialect(endpoint.context)

    def reply(self, prompt: Prompt, shape: type[_Reply], meter: Meter) -> _Reply:
        """Earlier replies are never sent back as turns, since some servers then want their reasoning too."""
        pauses, dialect = iter(PAUSES), self._dialect
        while True:
            response = self._post(dialect.request(self.endpoint.model, prompt, shape), meter)
            body = _json(response.body)
            meter.tokens += _tokens(body)
            refusal = _refusal(response, body)
            if refusal is None:
                self._dialect = dialect
                return self._parsed(body, shape)
            if adapted := dialect.after(refusal):
                dialect = adapted
                continue
            usual = next(pauses, None)
            pause = usual if refusal.pause is None else refusal.pause
            if usual is None or pause is None or pause >= meter.left or not _may_pass(refusal):
                raise self._failure(_complaint(refusal, self.endpoint.prefix, self._scrubbed(refusal.message)))
            time.sleep(pause)

    def _post(self, request: Mapping[str, Any], meter: Meter) -> "Response":
        from tieout.plan.llm.transport import post

        try:
            if meter.left > 0:
                return post(self.endpoint, request, meter.left)
        except ConnectionError:
            raise self._failure(f"cannot be reached, or hung up: check {self.endpoint.prefix}_URL.") from None
        except TimeoutError:
            pass
        raise self._failure(f"did not finish within {meter.seconds:g} s: try again, or raise TIEOUT_LLM_TIMEOUT.")

    def _parsed(self, body: object, shape: type[_Reply]) -> _Reply:
        match body:
            case {"choices": [{"message": {**message}, **choice}, *_]}:
                content = _THINKING.sub("", self._scrubbed(_text(message.get("content")))).strip()
            case _:
                raise self._failure(f"did not send a chat completion: check {self.endpoint.prefix}_URL.")
        if choice.get("finish_reason") in (None, "length"):
            tokens, self._dialect = self._dialect.longest_reply, self._dialect.hurried()
            remedy = "raise TIEOUT_LLM_CONTEXT, or use a model that reasons less"
            raise BadReplyError(f"the reply was cut off at {tokens:,} tokens or fewer ({remedy})")
        if not content:
            raise BadReplyError("the reply was empty")
        # A model that is held to no format may put a fence or a remark around its JSON.
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(content[content.find("{") : content.rfind("}") + 1], type=shape)
        raise BadReplyError("the reply was not the JSON object that was asked for")

    def _scrubbed(self, text: str) -> str:
        return text.replace(self.endpoint.key, "[key]") if len(self.endpoint.key) > 7 else text

    def _failure(self, what: str) -> ChatError:
        return ChatError(f"The LLM server at {self.endpoint.host} {what}")


def _schema(shape: type[msgspec.Struct]) -> dict[str, object]:
    """As OpenAI's strict mode wants it: flat, closed, and each property typed and required."""
    properties = msgspec.json.schema(shape)["$defs"][shape.__name__]["properties"]
    typed = {name: {"type": "string"} | schema for name, schema in properties.items()}
    return {"type": "object", "properties": typed, "required": list(typed), "additionalProperties": False}


def _json(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _text(content: object) -> str:
    """Reasoning comes in a field or a part of its own, and is not the reply."""
    if isinstance(content, list):
        content = "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _tokens(body: object) -> int:
    match body:
        case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(received)}}:
            return max(sent, 0) + max(received, 0)
    return 0


def _refusal(response: "Response", body: object) -> _Refusal | None:
    """An error may also come inside a 200, in the body or in its choice."""
    match body:
        case {"error": error} if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case _ if response.status == 200:
            return None
        case _:
            error = body
    fields = error if isinstance(error, dict) else {"message": error}
    code = fields.get("code")
    status = code if response.status == 200 and isinstance(code, int) else response.status
    pause = re.fullmatch(r"\d+(?:\.\d+)?", response.headers.get("retry-after", ""))
    return _Refusal(status, _text(fields.get("message")), response.body[:4000], float(pause[0]) if pause else None)


def _may_pass(refusal: _Refusal) -> bool:
    return (refusal.status in _TRANSIENT or refusal.status >= 500) and "insufficient_quota" not in refusal.details


def _complaint(refusal: _Refusal, prefix: str, message: str) -> str:
    # What a server says of a key may quote a part of it.
    said = "" if re.search(r"\bkey\b|bearer", message, re.I) else " ".join(message.split())[:200].rstrip(".")
    cause = f"({': '.join(filter(None, (str(refusal.status), said)))})"
    if refusal.status in (401, 403):
        return f"refused the key ({refusal.status}): check {prefix}_KEY."
    if refusal.status == 402 or "insufficient_quota" in refusal.details:
        return "says that the account has no credit left: add some, or use another server."
    if refusal.status == 429:
        return "is limiting the rate of requests: try again later."
    if _OVERFLOW.search(refusal.details):
        return f"has too small a context: start it with one of {SMALL_CONTEXT:,} tokens or more."
    if refusal.status >= 500 or refusal.status == 200:
        return f"failed {cause}: try again later."
    return f"refused the request {cause}: check {prefix}_URL and the model's name."
