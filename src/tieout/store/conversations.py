"""Conversations, kept as they were shown: a later filing or release does not rewrite them."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from tieout.core.errors import NotFoundError
from tieout.store.connection import Connections
from tieout.store.schema import conversations, turns

LONGEST_TITLE = 120
_UNKNOWN = "There is no such conversation: it may have been deleted. Start a new one."


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    title: str


class Conversations:
    """A turn's record is a JSON object. Releases may add keys to it, and must read it without them."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def all(self) -> Sequence[Conversation]:
        """The latest first."""
        query = select(conversations.c.id, conversations.c.title).order_by(conversations.c.updated.desc())
        with self._connections.transaction() as connection:
            return [Conversation(row.id, row.title) for row in connection.execute(query)]

    def records(self, conversation: str) -> Sequence[dict[str, Any]]:
        query = select(turns.c.record).where(turns.c.conversation == _id(conversation)).order_by(turns.c.position)
        with self._connections.transaction() as connection:
            records = [json.loads(record) for record in connection.scalars(query)]
        if not records:
            raise NotFoundError(_UNKNOWN)
        return records

    def start(self, title: str, record: Mapping[str, object]) -> str:
        """Keep the first turn of a new conversation, and return its id."""
        conversation, title = token_hex(16), " ".join(title.replace("\0", "").split())[:LONGEST_TITLE]
        with self._connections.transaction(write=True) as connection:
            connection.execute(insert(conversations).values(id=conversation, title=title, updated=_now()))
            connection.execute(insert(turns).values(conversation=conversation, position=0, record=json.dumps(record)))
        return conversation

    def append(self, conversation: str, record: Mapping[str, object]) -> None:
        touch = update(conversations).where(conversations.c.id == _id(conversation)).values(updated=_now())
        length = select(func.count()).where(turns.c.conversation == conversation)
        with self._connections.transaction(write=True) as connection:
            if not connection.execute(touch).rowcount:
                raise NotFoundError(_UNKNOWN)
            turn = {"conversation": conversation, "position": connection.scalar(length), "record": json.dumps(record)}
            connection.execute(insert(turns).values(turn))

    def remove(self, conversation: str) -> None:
        with self._connections.transaction(write=True) as connection:
            connection.execute(delete(turns).where(turns.c.conversation == _id(conversation)))
            if not connection.execute(delete(conversations).where(conversations.c.id == conversation)).rowcount:
                raise NotFoundError(_UNKNOWN)


def _id(given: str) -> str:
    if not given.isalnum():  # PostgreSQL fails on some characters, where it should find nothing
        raise NotFoundError(_UNKNOWN)
    return given


def _now() -> int:
    return time.time_ns() // 1000
