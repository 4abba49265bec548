"""EDGAR: the list of companies, each one's index of filings, their files, and company facts."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from threading import Lock
from time import monotonic, sleep
from typing import Annotated, TypeVar

import msgspec

from tieout.core.errors import InputError, SourceError
from tieout.sources.listings import Listing, Listings
from tieout.sources.service import Reply, Service, mirror

REQUESTS_A_SECOND = 5  # half of what the SEC allows an address, so that two processes can fetch at once
RETRY_WAITS = (0.5, 2)  # seconds
DOWNLOAD_SECONDS = 300
LONGEST_ERROR_PAGE = 20_000
_BLOCKS = {
    b"Undeclared Automated Tool": "The SEC does not accept the identity: set TIEOUT_EDGAR_IDENTITY to your name and "
    "email, and wait ten minutes.",
    b"Request Rate Threshold Exceeded": "The SEC has blocked this address for too many requests: wait ten minutes, "
    "as trying sooner prolongs the block.",
}
_Shape = TypeVar("_Shape")


class Blocked(SourceError):
    """The SEC refuses this client, and any further request would prolong that."""


class Missing(SourceError):
    """EDGAR has no such file."""


@dataclass(frozen=True, slots=True)
class Filing:
    cik: int
    accession: str
    form: str
    filed: date
    period_end: date | None
    items: str
    document: str  # the name of its main file; old filings have none
    is_tagged: bool

    @property
    def folder(self) -> str:
        return f"/Archives/edgar/data/{self.cik}/{self.accession.replace('-', '')}"


class _Rows(msgspec.Struct, rename="camel"):
    accession_number: list[Annotated[str, msgspec.Meta(pattern=r"^[\d-]+$")]]
    form: list[str]
    filing_date: list[date]
    report_date: list[str | None] = []
    items: list[str | None] = []
    primary_document: list[str | None] = []
    is_tagged: list[int | None] = msgspec.field(name="isXBRL", default=[])


class _Page(msgspec.Struct, rename="camel"):
    name: str
    filing_to: str = ""


class _Filings(msgspec.Struct):
    recent: _Rows
    files: list[_Page] = []


class _Index(msgspec.Struct):
    filings: _Filings


class _Pace:
    """Spaces out the requests of every thread."""

    def __init__(self) -> None:
        self._lock, self._next = Lock(), 0.0

    def wait(self) -> None:
        with self._lock:
            sleep(max(0, self._next - monotonic()))
            self._next = monotonic() + 1 / REQUESTS_A_SECOND


_PACE = _Pace()  # the SEC counts by address, so every client in the process shares it


class Edgar:
    def __init__(self, deadline: float | None = None) -> None:
        """With a `deadline`, in seconds, each request is tried once."""
        self._seconds = deadline or DOWNLOAD_SECONDS
        self._waits = [0] if deadline else [0, *RETRY_WAITS]
        identity = " ".join(os.environ.get("TIEOUT_EDGAR_IDENTITY", "").split())
        if not re.search(r"\S@\S+\.\w", identity):
            raise InputError(
                'The SEC requires a name and an email: set TIEOUT_EDGAR_IDENTITY, as in "Your Name you@example.com".'
            )
        headers, url = {"User-Agent": identity.encode("ascii", "replace").decode()}, mirror("TIEOUT_EDGAR_URL")
        self._files = Service("EDGAR", url or "https://www.sec.gov", headers)
        self._data = Service("EDGAR", url or "https://data.sec.gov", headers)
        self._block: str | None = None

    def listings(self) -> Listings:
        return Listings(self._json(self._files, "/files/company_tickers.json", dict[str, Listing]).values())

    def filings(self, cik: int) -> Iterator[Filing]:
        """Newest first. An older page of the index is downloaded only if it is reached."""
        try:
            index = self._json(self._data, f"/submissions/CIK{cik:010}.json", _Index).filings
        except Missing as error:
            raise InputError(f"EDGAR has no company with the CIK {cik}: check it, or give a ticker.") from error
        yield from _filings_in(index.recent, cik)
        for page in sorted(index.files, key=lambda page: page.filing_to, reverse=True):
            yield from _filings_in(self._json(self._data, f"/submissions/{page.name}", _Rows), cik)

    def document(self, filing: Filing) -> bytes:
        content = self._get(self._files, f"{filing.folder}/{filing.document}")
        if re.search(rb"(?i)<html\b", content[:8192]) and b"</html>" not in content.lower():
            raise SourceError(f"EDGAR's copy of {filing.document} stops before its end: try again.")
        return content

    def submission(self, filing: Filing) -> bytes:
        """The filing with all of its exhibits."""
        return self._get(self._files, f"{filing.folder}/{filing.accession}.txt")

    def company_facts(self, cik: int) -> bytes:
        return self._get(self._data, f"/api/xbrl/companyfacts/CIK{cik:010}.json")

    def _json(self, service: Service, path: str, shape: type[_Shape]) -> _Shape:
        try:
            return msgspec.json.decode(self._get(service, path), type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise SourceError(f"EDGAR's reply for {path} is malformed ({error}): try again later.") from error

    def _get(self, service: Service, path: str) -> bytes:
        for wait in self._waits:
            if self._block:
                raise Blocked(self._block)
            sleep(wait)
            _PACE.wait()
            try:
                reply = service.get(path, self._seconds)
            except SourceError as error:
                problem = str(error)
                continue
            self._block = _block_in(reply)
            if self._block:
                raise Blocked(self._block)
            if reply.status == 404 or b"<Code>NoSuchKey" in reply.content[:1024]:
                raise Missing(f"EDGAR has no file {path}.")
            if reply.status == 200:
                return reply.content
            problem = f"EDGAR answered with status {reply.status}"
            if reply.status < 500:
                break
        raise SourceError(f"{problem}, for {path}: try again later.")


def _block_in(reply: Reply) -> str | None:
    page = reply.content if len(reply.content) < LONGEST_ERROR_PAGE or reply.status != 200 else b""
    said = next((message for words, message in _BLOCKS.items() if words in page), None)
    return said or (_BLOCKS[b"Request Rate Threshold Exceeded"] if reply.status == 429 else None)


def _filings_in(rows: _Rows, cik: int) -> list[Filing]:
    if not len(rows.accession_number) == len(rows.form) == len(rows.filing_date):
        raise SourceError("EDGAR's index of filings is malformed (its columns differ in length): try again later.")
    details = zip_longest(rows.report_date, rows.items, rows.primary_document, rows.is_tagged, rows.form)
    filings = (
        Filing(cik, accession, form, filed, _day(period), items or "", document or "", bool(tagged))
        for accession, form, filed, (period, items, document, tagged, _) in zip(
            rows.accession_number, rows.form, rows.filing_date, details, strict=False
        )
    )
    return sorted(filings, key=lambda filing: filing.filed, reverse=True)


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return None
