"""Ask every market-data provider at once, under one deadline and through a cache."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from tieout.core.errors import InputError, LibraryError, SourceError
from tieout.core.market import Asset, Datum, News, Story
from tieout.sources import provider
from tieout.sources.edgar import Edgar
from tieout.sources.finnhub import Finnhub
from tieout.sources.fmp import Fmp
from tieout.sources.listings import Listings, kept_listings
from tieout.sources.provider import Provider
from tieout.store.cache import Cache, LibraryCache, RedisCache
from tieout.store.connection import Connections

Topic = Literal["quote", "fundamentals", "news"]
PROVIDERS: Sequence[type[Provider]] = (Finnhub, Fmp)
KEPT_SECONDS: Mapping[Topic, int] = {"quote": 60, "fundamentals": 900, "news": 600}
EDGAR_PAUSE_SECONDS = 600  # after a failure, as a block lasts that long
MOST_STORIES = 30
NO_KEY = "That needs market data: set FINNHUB_API_KEY or FMP_API_KEY."
_redis_at = lru_cache(1)(RedisCache)


class _Reply(msgspec.Struct):
    data: list[Datum] = []
    stories: list[Story] = []


class _Request(NamedTuple):
    provider: Provider
    topic: Topic
    asset: Asset

    @property
    def key(self) -> str:
        """A mirror's replies are not the service's. Its URL is hashed, as it may hold a password."""
        server = hashlib.sha256(self.provider.service.url.encode()).hexdigest()[:8]
        return f"market:1:{self.provider.NAME}:{server}:{self.topic}:{self.asset.kind}:{self.asset.symbol}"

    def send(self) -> _Reply:
        if self.topic == "news":
            return _Reply(stories=_newest(self.provider.news(self.asset)))
        return _Reply((self.provider.quote if self.topic == "quote" else self.provider.fundamentals)(self.asset))


@dataclass(frozen=True, slots=True)
class Snapshot:
    data: Mapping[Asset, Sequence[Datum]]  # quotes before fundamentals
    notes: tuple[str, ...]  # on the providers that failed


class Market:
    """It reads its settings at each call, and opens no connection without a key or an identity."""

    def __init__(self, connections: Connections) -> None:
        self._own_cache = LibraryCache(connections)

    @property
    def has_key(self) -> bool:
        return any(map(_key_of, PROVIDERS))

    def snapshot(self, assets: Sequence[Asset], *, fundamentals: bool) -> Snapshot:
        wanted: list[tuple[Topic, Asset]] = [("quote", asset) for asset in assets]
        wanted += [("fundamentals", asset) for asset in assets if fundamentals and asset.kind == "stock"]
        replies, notes = self._gather(wanted)
        data = {a: [d for request, r in replies.items() if request.asset == a for d in r.data] for a in assets}
        return Snapshot(data, notes)

    def news(self, assets: Sequence[Asset]) -> News:
        replies, notes = self._gather([("news", asset) for asset in assets])
        return News(tuple(_newest(story for reply in replies.values() for story in reply.stories)), notes)

    def listings(self) -> Listings:
        """The copy that `fetch` left, else a new one if there is an identity, else an empty list."""
        if (kept := kept_listings(self._own_cache)) is not None:
            return kept
        listings = Listings(())
        with suppress(InputError, LibraryError):  # no identity is set, or the library is read-only
            try:
                listings = Edgar(provider.DEADLINE_SECONDS).listings()
                listings.keep_in(self._own_cache)
            except SourceError:
                listings.keep_in(self._own_cache, EDGAR_PAUSE_SECONDS)
        return listings

    def _gather(self, wanted: Sequence[tuple[Topic, Asset]]) -> tuple[dict[_Request, _Reply], tuple[str, ...]]:
        notes: list[str] = []
        providers = _providers(notes)
        requests = [_Request(each, topic, asset) for topic, asset in wanted for each in providers]
        url = os.environ.get("TIEOUT_REDIS_URL", "").strip()
        caches = _Caches([_redis_at(url), self._own_cache] if url and requests else [self._own_cache], notes)
        replies = {request: reply for request in requests if (reply := caches.get(request))}
        pool = ThreadPoolExecutor(len(requests) or 1)
        sent = {request: pool.submit(request.send) for request in requests if request not in replies}
        pool.shutdown(wait=False)
        done, _ = wait(sent.values(), provider.DEADLINE_SECONDS)
        for request, future in sent.items():
            try:
                if future not in done:
                    raise SourceError(f"{request.provider.NAME} did not answer in time")
                replies[request] = future.result()
                caches.put(request, replies[request])
            except SourceError as error:
                notes.append(f"{error}.")
        return {request: replies[request] for request in requests if request in replies}, tuple(dict.fromkeys(notes))


class _Caches:
    """The first cache that works. One that fails is named in the notes, and not tried again."""

    def __init__(self, caches: Sequence[Cache], notes: list[str]) -> None:
        self._caches, self._notes = list(caches), notes

    def get(self, request: _Request) -> _Reply | None:
        while self._caches:
            try:
                return msgspec.msgpack.decode(self._caches[0].get(request.key) or b"", type=_Reply)
            except msgspec.DecodeError:
                break
            except LibraryError as error:
                self._drop(error)
        return None

    def put(self, request: _Request, reply: _Reply) -> None:
        for cache in self._caches[:1]:
            try:
                cache.put(request.key, msgspec.msgpack.encode(reply), KEPT_SECONDS[request.topic])
            except LibraryError as error:
                self._drop(error)

    def _drop(self, error: LibraryError) -> None:
        del self._caches[0]
        self._notes.append(f"A cache was passed over. {error}")


def _providers(notes: list[str]) -> list[Provider]:
    usable = []
    for kind in PROVIDERS:
        key = _key_of(kind)
        if re.fullmatch(r"[!-~]+", key):
            usable.append(kind(key))
        else:
            problem = "holds characters that no key has" if key else "is not set"
            notes.append(f"{kind.NAME} was not asked: {kind.KEY_SETTING} {problem}.")
    return usable


def _key_of(kind: type[Provider]) -> str:
    return os.environ.get(kind.KEY_SETTING, "").strip()


def _newest(stories: Iterable[Story]) -> list[Story]:
    by_headline = {story.headline.lower(): story for story in sorted(stories, key=lambda story: story.time)}
    return sorted(by_headline.values(), key=lambda story: story.time, reverse=True)[:MOST_STORIES]
