"""GET from an outside service, within a time limit, and with its key kept out of every message."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote_plus

from tieout.core.errors import InputError, SourceError
from tieout.read.limits import MAX_BYTES

if TYPE_CHECKING:
    import httpx2

LONGEST_SILENCE_SECONDS = 30


class Reply(NamedTuple):
    status: int
    content: bytes


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    key: str = field(default="", repr=False)

    def get(self, path: str, seconds: float, params: Mapping[str, str] | None = None) -> Reply:
        """`seconds` is for the whole reply, however slowly it drips."""
        import httpx2

        deadline, content = monotonic() + seconds, bytearray()
        timeout = min(seconds, LONGEST_SILENCE_SECONDS)
        try:
            with _client().stream("GET", self.url + path, params=params, headers=self.headers, timeout=timeout) as sent:
                for chunk in sent.iter_bytes():
                    content += chunk
                    if monotonic() > deadline:
                        raise httpx2.ReadTimeout("too slow")
                    if len(content) > MAX_BYTES:
                        raise SourceError(f"{self.name} sent over {MAX_BYTES:,} bytes")
                return Reply(sent.status_code, bytes(content))
        except httpx2.TimeoutException:
            problem = "did not answer in time"
        except (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.DecodingError):
            problem = "cut its reply off"
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            problem = f"cannot be reached ({self.redacted(str(error))})"
        raise SourceError(f"{self.name} {problem}")  # outside the handler: the client's error holds the key

    def redacted(self, text: str, longest: int = 160) -> str:
        """A service's own words, made short and safe to show."""
        for secret in filter(None, (self.key, quote_plus(self.key))):
            text = text.replace(secret, "***")
        text = "".join(filter(str.isprintable, " ".join(text.split())))
        return text if len(text) <= longest else f"{text[:longest].rpartition(' ')[0]}…"


def mirror(setting: str) -> str | None:
    """The server that the user names in place of a service."""
    url = os.environ.get(setting, "").strip().rstrip("/")
    if url and not re.match(r"https?://[^/\s]", url):
        raise InputError(f"{setting} is not a URL: set it to one that starts with http:// or https://.")
    return url or None


@cache
def _client() -> "httpx2.Client":
    import httpx2

    logging.getLogger("httpx2").addFilter(_without_key)
    return httpx2.Client()


def _without_key(record: logging.LogRecord) -> bool:
    """The client logs each URL, and FMP takes its key in the URL."""
    record.msg, record.args = re.sub(r"(?<=apikey=)[^&\s]+", "***", record.getMessage()), None
    return True
