"""The stocks and coins that a text names, whether or not the library has their filings."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate

from tieout.books.companies import Company
from tieout.core.ledger import FEED_FORM
from tieout.core.market import Asset
from tieout.language.companies import Directory, everyday_name
from tieout.language.lexicon import FILLER, MODIFIERS, VOCABULARY
from tieout.language.periods import find_whens
from tieout.models.words import stem
from tieout.plan.index import Index
from tieout.program.definitions import find
from tieout.sources.listings import Listing, Listings, name_words

WORDING = tomllib.loads((files("tieout.plan") / "data/market.toml").read_text("utf-8"))
LONGEST_NAME = 5  # words
_COINS = {symbol: Asset(symbol, names.split("|")[0], "coin") for symbol, names in WORDING["coins"].items()}
_COIN_NAMES = {name.lower(): _COINS[symbol] for symbol, names in WORDING["coins"].items() for name in names.split("|")}
_NOT_NAMES = frozenset(f"{WORDING['not_companies']} {WORDING['plain']}".split())
_US_FORMS = ("10-", "20-F", "40-F", "8-K", "6-K", "earnings release", FEED_FORM)
_WORD = re.compile(r"\b\d[A-Z](?='s)|(?<!\w)\$?[^\W\d_][^\W_]*(?:[&.-][^\W_]+)*")
_TICKER = re.compile(r"[A-Z]{2,5}(?:[.-][A-Z])?|\$[A-Za-z]{1,5}(?:[.-][A-Za-z])?")
_CLASS = re.compile(r"[.-][A-Z]\b")
_LEAD_IN = r"\W*(?i:(?:and|what|how|why|about|much|is|was|were|are|did|has|['’]s)\b ?)*"
_OPENING = re.compile(rf"{_LEAD_IN}((?:[\dA-Z][A-Za-z]+ ){{1,{LONGEST_NAME}}})")
_OF_A_STOCK = re.compile(r"(?:stock|share price|shares|market cap|p/e|(?:is )?trad(?:ing|es) at)\b", re.I)


@dataclass(frozen=True, slots=True)
class Named:
    start: int
    end: int
    asset: Asset | None  # None for a company that is not known to be listed in the US
    company: Company | None = None  # where its filings are in scope
    is_known: bool = True  # not mere capitals that may be a ticker
    is_sure: bool = True  # not merely the first word of a listed name


class Assets:
    def __init__(self, directory: Directory, listings: Callable[[], Listings]) -> None:
        self.directory, self._listings = directory, cache(listings)

    def loaded(self, text: str) -> list[Named]:
        """The library's companies. A ticker that only looks like one of theirs is not theirs."""
        named = []
        for mention in self.directory.mentions(text):
            written, company = text[mention.start : mention.end].removesuffix("'s"), mention.companies[0]
            own = {w for e in company.entries for w in name_words(f"{e.profile.company} {e.profile.ticker}")}
            is_other = _TICKER.fullmatch(written) and not own >= set(name_words(written.replace(".", " ")))
            is_a_class = written.isupper() and _CLASS.match(text, mention.end)
            if len(mention.companies) == 1 and not (is_other or is_a_class or written.lower() in _COIN_NAMES):
                named.append(Named(mention.start, mention.end, self.of(company), company))
        return named

    def unloaded(self, text: str) -> list[Named]:
        """The coins and listed companies that it names, besides the library's."""
        text = text.replace("’", "'")
        opening = self.opening(text)
        rest = blanked(text, ((each.start, each.end) for each in (*self.loaded(text), *opening)))
        return [*opening, *(each for each in self.others(rest) if each.is_known)]

    def opening(self, text: str) -> list[Named]:
        """The listed company whose line or stock the text opens with. There, even an everyday word is a name."""
        if not (match := _OPENING.match(text)):
            return []
        start, metrics = match.start(1), self.directory.metrics
        for name in accumulate(match[1].split(), "{} {}".format):
            end = start + len(name)
            rest = text[end:].lstrip()
            phrases = list(accumulate(f" {word}" for word in rest.split()[:LONGEST_NAME]))
            if any(find(name + phrase, metrics) for phrase in phrases) or rest.isupper():  # as in "NET income"
                break
            if _OF_A_STOCK.match(rest) or any(find(phrase, metrics) for phrase in phrases):
                listed = [] if self.loaded(text[:end]) else self._listed_as(name)
                return [Named(start, end, _asset(listed[0]))] if len(listed) == 1 else []
        return []

    def new_holder(self, named: Named) -> Listing | None:
        """Tickers are handed on: the company that the SEC now lists under one, if it has none of the old name."""
        listing = self._listings().with_ticker(named.asset.symbol) if named.asset and named.company else None
        if not (listing and named.company and named.company.name):
            return None
        old, new = ("".join(name_words(name)) for name in (named.company.name, listing.title))
        is_alike = old[:4] == new[:4] or not set(name_words(named.company.name)).isdisjoint(name_words(listing.title))
        return None if is_alike else listing

    def of(self, company: Company) -> Asset | None:
        """A ticker from a report that is not the SEC's may be another company's in the US."""
        name = everyday_name(company.name or "")
        profiles = (entry.profile for entry in company.entries if (entry.profile.form or "").startswith(_US_FORMS))
        if ticker := next((profile.ticker for profile in profiles if profile.ticker), None):
            return Asset(_symbol(ticker), name or ticker)
        listed = self._listings().wholly_named(name) if name else []
        return Asset(listed[0].ticker, name) if len(listed) == 1 else None

    def others(self, text: str) -> Iterator[Named]:
        """Coins, tickers, and names on the SEC's list."""
        text = blanked(text, ((start, end) for start, end, _ in find_whens(text) if text[end : end + 2] != "'s"))
        words, start = list(_WORD.finditer(text)), 0
        while start < len(words):
            runs = (words[start:end] for end in range(min(start + LONGEST_NAME, len(words)), start, -1))
            run, named = next(((run, named) for run in runs if (named := self._other(text, run))), (words[:1], None))
            yield from [named] if named else ()
            start += len(run)

    def _listed_as(self, name: str) -> list[Listing]:
        if name.lower() in _NOT_NAMES:
            return []
        listings = self._listings()
        if name.isupper() and (listing := listings.with_ticker(name)):
            return [listing]
        if (whole := listings.wholly_named(name)) or name.isupper() or _is_everyday(name):
            return whole
        # "Acme" is Acme Mining, but "Strong cash flow" is not Strong Coffee Roasters'.
        return [listing for listing in listings.named(name) if len(name_words(listing.title)) == 2]

    def _other(self, text: str, run: Sequence[re.Match[str]]) -> Named | None:
        start, end = run[0].start(), run[-1].end()
        written = text[start:end]
        coin = _COINS.get(re.sub(r"-?USDT?$", "", written.upper())) if written.isupper() or len(written) == 3 else None
        if coin := coin or _COIN_NAMES.get(written.lower()):
            return Named(start, end, coin)
        is_owner = text.startswith("'s", end) and not written.islower()
        if written.lower() in _NOT_NAMES or re.search(r"[^\w&.,$ -]|  ", written) or run[-1][0].lower() in _NOT_NAMES:
            return None
        is_everyday = all(_is_everyday(word[0]) for word in run)
        if _TICKER.fullmatch(written) and (written[0] == "$" or not is_everyday):
            listing = self._listings().with_ticker(written)
            asset = _asset(listing) if listing else Asset(_symbol(written), _symbol(written))
            if listing or not self._listings().wholly_named(written):
                return Named(start, end, asset, is_known=listing is not None)
        is_proper = not (written[0].islower() or run[-1][0][0].islower())
        if (is_everyday and not is_owner) or not (is_proper or text.islower()) or run[0][0].lower() in _NOT_NAMES:
            return None
        listings = self._listings()
        whole = listings.wholly_named(written) or (listings.wholly_named(f"{written}s") if is_owner else [])
        found = whole or (listings.named(written) if is_proper and not is_everyday else [])
        found = [listing for listing in found if listing.ticker == written.upper()] or found
        return Named(start, end, _asset(found[0]), is_sure=bool(whole)) if len(found) == 1 else None


def is_strange(name: str, index: Index) -> bool:
    """A name that the filings use, as for a brand, is theirs. But all of them print "cost", and none means COST."""
    return (name.isupper() and (name[0].isdigit() or _is_everyday(name))) or not index.is_printed(name)


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text


def _asset(listing: Listing) -> Asset:
    name = everyday_name(re.sub(r"\s*[/\\].*", "", listing.title))
    return Asset(listing.ticker, name.title() if name.isupper() and len(name) > 4 else name)


def _symbol(ticker: str) -> str:
    return ticker.upper().lstrip("$").replace(".", "-")


def _is_everyday(word: str) -> bool:
    return any(stem(word.lower()) in known for known in (FILLER, MODIFIERS, VOCABULARY))
