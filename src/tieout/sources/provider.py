"""What Finnhub's and FMP's clients share: errors in every guise, and numbers that are not there."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import ClassVar, NamedTuple, TypeVar

import msgspec

from tieout.core.errors import SourceError
from tieout.core.market import Asset, Datum, Story
from tieout.sources.service import Service

DEADLINE_SECONDS = 5.0
LONGEST_SUMMARY = 600
_REFUSALS = {
    401: "refuses the key",
    402: "needs a paid plan for this",
    403: "forbids this",
    429: "is at its rate limit",
}
_JSON = msgspec.json.Decoder(float_hook=Decimal)
_Shape = TypeVar("_Shape")
Record = dict[str, object]


class Field(NamedTuple):
    """Where a provider has a number, and the power of ten from it to base units."""

    key: str
    unit: str
    scale: int = 0


class Provider(ABC):
    """Each method raises SourceError, in words that hold no key."""

    NAME: ClassVar[str]
    KEY_SETTING: ClassVar[str]
    service: Service

    @abstractmethod
    def __init__(self, key: str) -> None: ...

    @abstractmethod
    def quote(self, asset: Asset) -> list[Datum]: ...

    @abstractmethod
    def fundamentals(self, asset: Asset) -> list[Datum]: ...

    @abstractmethod
    def news(self, asset: Asset) -> list[Story]: ...

    def _get(self, path: str, shape: type[_Shape], params: Mapping[str, str]) -> _Shape:
        reply = self.service.get(path, DEADLINE_SECONDS, params)
        try:
            body = _JSON.decode(reply.content)
        except (ValueError, RecursionError):
            body = None
        said = body.get("error") or body.get("Error Message") if isinstance(body, dict) else None
        if said or reply.status != 200:
            problem = _REFUSALS.get(reply.status, "reports an error" if said else f"sent status {reply.status}")
            plain = "" if b"<" in reply.content else reply.content.decode(errors="replace")
            words = self.service.redacted(str(said or plain))
            raise SourceError(f"{self.NAME} {problem}{f' ({words})' if words else ''}")
        try:
            return msgspec.convert(body, shape)
        except msgspec.ValidationError:
            raise SourceError(f"{self.NAME} sent a malformed reply") from None

    def _quoted(
        self, record: Record, fields: Mapping[str, Field], asset: Asset, symbol: str, time: object
    ) -> list[Datum]:
        """An unknown symbol, or an outage, comes as zeros."""
        traded = time_of(time)
        data = [datum for datum in self._data(record, fields, symbol, traded) if datum.value > 0] if traded else []
        if not any(datum.name == "price" for datum in data):
            raise SourceError(f"{self.NAME} has no price for {asset.symbol}")
        return [d if asset.kind == "stock" else Datum(d.name, d.value, "USD", symbol, d.provider, d.time) for d in data]

    def _data(self, record: Record, fields: Mapping[str, Field], symbol: str, time: datetime) -> list[Datum]:
        """A zero means that the item is not reported."""
        numbers = {name: _number(record.get(field.key), field.scale) for name, field in fields.items()}
        return [Datum(name, n, fields[name].unit, symbol, self.NAME, time) for name, n in numbers.items() if n]

    def _stories(self, records: Iterable[Record], keys: tuple[str, str, str, str, str]) -> list[Story]:
        """`keys` are those of the time, headline, summary, outlet and address."""
        stories = []
        for record in records:
            time, *texts = (record.get(key) for key in keys)
            headline, summary, outlet, url = (
                self.service.redacted(text, LONGEST_SUMMARY) if isinstance(text, str) else "" for text in texts
            )
            if headline and (published := time_of(time)):
                url = url if url.startswith(("https://", "http://")) else ""
                has_zone = not isinstance(time, str) or datetime.fromisoformat(time).tzinfo is not None
                stories.append(Story(headline, summary, outlet, url, self.NAME, published, has_zone))
        return stories


def time_of(sent: object) -> datetime | None:
    """From Unix seconds or ISO text. None for a time that cannot be."""
    try:
        time = datetime.fromisoformat(sent) if isinstance(sent, str) else datetime.fromtimestamp(int(str(sent)), UTC)
    except (ValueError, OverflowError, OSError):
        return None
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    return time.astimezone(UTC) if time.year > 1970 and time < now() + timedelta(days=1) else None


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _number(sent: object, scale: int) -> Decimal | None:
    if not isinstance(sent, int | Decimal) or isinstance(sent, bool) or abs(Decimal(sent).adjusted()) > 15:
        return None
    return Decimal(f"{Decimal(sent).scaleb(scale):f}")
