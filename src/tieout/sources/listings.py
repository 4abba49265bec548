"""The SEC's list of listed companies. The library keeps the last copy, so that asking needs no network."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, takewhile

import msgspec

from tieout.core.errors import InputError
from tieout.store.cache import Cache

KEPT_SECONDS = 10 * 365 * 86_400
MOST_SUGGESTED = 5
_KEY = "edgar:listings"
_LEGAL = frozenset(
    "the and inc incorporated corp corporation co company companies ltd limited lp plc sa nv com".split()
)
_GENERIC = frozenset({"group", "holding", "holdings"})


class Listing(msgspec.Struct, frozen=True):
    cik: int = msgspec.field(name="cik_str")
    ticker: str
    title: str


class Listings:
    def __init__(self, listings: Iterable[Listing]) -> None:
        self._by_ticker = {listing.ticker: listing for listing in listings}
        # A company's first ticker is its common stock.
        self._by_cik = {listing.cik: listing for listing in reversed(self._by_ticker.values())}
        # The SEC lists the largest first.
        common = (listing for listing in self._by_ticker.values() if listing is self._by_cik[listing.cik])
        self._names = [(name_words(listing.title), listing) for listing in common]
        # By their letters alone, so that "JP Hill" and "JPHill" are one name.
        self._whole: dict[str, list[Listing]] = {}
        self._begun: dict[str, list[Listing]] = {}
        for words, listing in self._names:
            for length, letters in enumerate(accumulate(words), 1):
                (self._whole if _GENERIC.issuperset(words[length:]) else self._begun).setdefault(letters, []).append(
                    listing
                )

    def __len__(self) -> int:
        return len(self._by_cik)

    def keep_in(self, cache: Cache, seconds: int = KEPT_SECONDS) -> None:
        cache.put(_KEY, msgspec.msgpack.encode(list(self._by_ticker.values())), seconds)

    def with_ticker(self, ticker: str) -> Listing | None:
        return self._by_ticker.get(re.sub(r"[./]", "-", ticker.upper().lstrip("$")))

    def named(self, name: str) -> list[Listing]:
        """Those whose whole name it is, or else those whose names begin with it."""
        return self.wholly_named(name) or self._begun.get("".join(name_words(name)), [])

    def wholly_named(self, name: str) -> list[Listing]:
        """Perhaps without a last word such as "Group"."""
        letters = "".join(name_words(name))
        found = self._whole.get(letters, [])
        return [listing for listing in found if "".join(name_words(listing.title)) == letters] or found

    def find(self, company: str) -> Listing:
        """By ticker, name or CIK. "FORD" is a ticker and "Ford" a name, while "ford" may be either."""
        if company.isascii() and company.isdecimal():
            return self._by_cik.get(int(company)) or Listing(int(company), str(int(company)), f"CIK {company}")
        listed = self.with_ticker(company)
        own = [self._by_cik[listed.cik]] if listed else []
        if own and (company.isupper() or company.startswith("$")):
            return own[0]
        found = self._meant(company)
        if own and own[0] in found:
            return own[0]
        found = found if company.istitle() else own + found
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{company} fits several companies ({_listed(found)}): give a ticker.")
        names = {" ".join(words): listing for words, listing in self._names}
        alike = [names[name] for name in difflib.get_close_matches(" ".join(name_words(company)), names, cutoff=0.8)]
        alike = own or alike or [listing for words, listing in self._names if company.lower() in words]
        remedy = (
            f"did you mean {_listed(alike)}?" if alike else "give its ticker, or its CIK if it is no longer listed."
        )
        raise InputError(f"The SEC lists no company as {company}: {remedy}")

    def _meant(self, name: str) -> list[Listing]:
        """With any larger company whose name starts with the same letters, as that may be known by them."""
        words = name_words(name)
        # The SEC files a company that is named for a person under the surname.
        found = self.named(name) or self.named(" ".join([*words[-1:], *words[:-1]]))
        has_legal_form = len(words) < len(name.replace("&", " ").split())
        if not found or (has_legal_form and self.wholly_named(name)):
            return list(found)
        larger = takewhile(lambda named: named[1] not in found, self._names)
        return [*(listing for own, listing in larger if "".join(own).startswith("".join(words))), *found]


def kept_listings(cache: Cache) -> Listings | None:
    content = cache.get(_KEY)
    return None if content is None else _unpacked(content)


@lru_cache(1)
def _unpacked(content: bytes) -> Listings:
    return Listings(msgspec.msgpack.decode(content, type=list[Listing]))


def name_words(name: str) -> list[str]:
    """Without its legal form, or the state that EDGAR adds, as in "ACME CORP /DE/"."""
    plain = re.sub(r"[/\\] ?\w{2,3}[/\\]?$|['’]|\.(?=\w\b|\W|$)", "", name.lower().strip())
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in _LEGAL]


def _listed(listings: list[Listing]) -> str:
    more = f"; and {len(listings) - MOST_SUGGESTED} more" if len(listings) > MOST_SUGGESTED else ""
    return "; ".join(f"{listing.ticker}, {listing.title}" for listing in listings[:MOST_SUGGESTED]) + more
