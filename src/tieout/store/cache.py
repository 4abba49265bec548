"""Replies of outside services, kept for a while in the library or in Redis."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import time
from typing import Protocol

from sqlalchemy import delete, insert, or_, select

from tieout.core.errors import InputError, LibraryError
from tieout.store.connection import Connections
from tieout.store.schema import cached_replies

REDIS_WAIT_SECONDS = 0.5


class Cache(Protocol):
    """Either method raises LibraryError where the store cannot be used."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, content: bytes, seconds: int) -> None: ...


class LibraryCache:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def get(self, key: str) -> bytes | None:
        columns = cached_replies.c
        with self._connections.transaction() as connection:
            query = select(columns.content).where(columns.key == key, columns.expires > int(time()))
            content: bytes | None = connection.scalar(query)
        return content

    def put(self, key: str, content: bytes, seconds: int) -> None:
        columns, now = cached_replies.c, int(time())
        with self._connections.transaction(write=True) as connection:
            connection.execute(delete(cached_replies).where(or_(columns.key == key, columns.expires <= now)))
            connection.execute(insert(cached_replies).values(key=key, expires=now + seconds, content=content))


class RedisCache:
    """No message repeats the URL, which may hold a password."""

    def __init__(self, url: str) -> None:
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError as error:
            raise InputError('TIEOUT_REDIS_URL needs the redis extra: pip install "tieout[redis]".') from error
        wait = REDIS_WAIT_SECONDS
        try:
            self._redis = redis.Redis.from_url(
                url, socket_timeout=wait, socket_connect_timeout=wait, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:
            raise InputError("TIEOUT_REDIS_URL is not a Redis URL: set it as in redis://localhost:6379/0.") from None

    def get(self, key: str) -> bytes | None:
        with _as_our_error():
            content = self._redis.get(f"tieout:{key}")
        return content if isinstance(content, bytes) else None

    def put(self, key: str, content: bytes, seconds: int) -> None:
        with _as_our_error():
            self._redis.set(f"tieout:{key}", content, ex=seconds)


@contextmanager
def _as_our_error() -> Iterator[None]:
    from redis import RedisError

    try:
        yield
    except RedisError as error:
        raise LibraryError(f"Redis cannot be used ({type(error).__name__}): check TIEOUT_REDIS_URL.") from None
