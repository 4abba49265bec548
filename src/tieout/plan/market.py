"""What a text says of the market: the measure, the stocks or coins, and whether it means now."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tieout.books.valuation import MEASURES, OF_THE_DAY, ON_FILINGS
from tieout.language.periods import When, find_whens
from tieout.plan.assets import WORDING, Assets, Named, blanked

MOST_ASSETS = 8
_KINDS = ("day", "now", "news", "stock", "rise", "fall", "move")
_PATTERNS = {
    name: re.compile(rf"(?<![^\W\d])(?:{pattern})(?![\w/])", re.I)
    for name, pattern in (
        ("day", WORDING["since_close"]),  # first, as "on the previous close" names no measure
        *((name, entry["said"]) for name, entry in MEASURES.items() if "said" in entry),
    )
}
_CUES = {kind: re.compile(rf"\b(?:{WORDING[kind]})\b", re.I) for kind in (*_KINDS, "past", "live", "of_awards")}
_PLAIN = frozenset(WORDING["plain"].split())
_JOINT = re.compile(r",|\b(?:and|or|vs|versus|with|to|than)\b", re.I)
_ON_FIGURES = frozenset("earnings eps sales revenue figures results numbers diluted".split())
_FORMAT = re.compile(r"\bin (?:thousand|million|billion)s\b|\b(?:round(?:ed)? )?to \w+ decimals?(?: places?)?", re.I)
_AT_PRICE = re.compile(r"\b(?:at|on|using) (?:\S+ ){0,3}?price\b", re.I)
_LISTS_PRICE = re.compile(r"\bprices?(?:,| and)|\band (?:\w+ ){0,2}price", re.I)
_WORTH = re.compile(r"\b(?:worth|how much is)\b", re.I)
_YES_OR_NO = re.compile(r"\W*(?:is|are|did|has|have|was|were)\b", re.I)


@dataclass(frozen=True, slots=True)
class Talk:
    """A text, taken apart."""

    named: tuple[Named, ...]
    measures: tuple[str, ...]
    cues: frozenset[str]  # the names of the patterns in data/market.toml that it holds
    whens: tuple[When, ...]
    rest: tuple[str, ...]  # the words that none of these account for

    @property
    def is_now(self) -> bool:
        return bool(self.cues & {"day", "now"})

    @property
    def says_more(self) -> bool:
        return not all(map(str.isdigit, self.rest))

    @property
    def direction(self) -> int:
        return ("rise" in self.cues) - ("fall" in self.cues)

    @property
    def moves(self) -> bool:
        return bool(self.cues & {"rise", "fall", "move"})


@dataclass(frozen=True, slots=True)
class Request:
    """A question about the market, which no filing can settle. With no measures it asks for news."""

    named: tuple[Named, ...]
    measures: tuple[str, ...]
    when: When | None = None  # of the filings' figures
    direction: int = 0  # that a yes-or-no question asks about
    is_open: bool = False  # it asks more of today's market than a measure, so only news may bear on it


def may_be_market(text: str) -> bool:
    """A quick test, which nearly every text about filings fails."""
    patterns = (*_PATTERNS.values(), _CUES["day"], _CUES["now"], _CUES["news"], _CUES["stock"], _WORTH)
    return any(pattern.search(text) for pattern in patterns)


def is_market_measure(name: str) -> bool:
    """Whether the words are just the name of a price or of a multiple."""
    name = re.sub(r"(?i)^(?:share|stock) (?=price)| (?:ratio|multiple)$", "", name)
    return any(pattern.fullmatch(name) for key, pattern in _PATTERNS.items() if not key.startswith("trailing"))


def states(said: str, measure: str) -> bool:
    """Whether a filing's words give the market's own measure, and not that of an option or a buyback."""
    return bool(_PATTERNS[measure].search(said)) and not _CUES["of_awards"].search(said)


def is_live(text: str) -> bool:
    """Whether it speaks of today's market, whatever else it says."""
    return bool(_CUES["live"].search(text.replace("’", "'")))


def talk_of(text: str, assets: Assets) -> Talk:
    text = _FORMAT.sub(" ", text.replace("’", "'"))
    named = [*assets.loaded(text), *assets.opening(text)]
    rest = blanked(text, ((each.start, each.end) for each in named))
    found: dict[str, int] = {}
    for name, pattern in _PATTERNS.items():
        if spans := [match.span() for match in pattern.finditer(rest)]:
            found[name], rest = spans[0][0], blanked(rest, spans)
    cues = {kind for kind in _KINDS if _CUES[kind].search(rest)} | (found.keys() & {"day"})
    cues |= {"past"} if _CUES["past"].search(text) else set()
    others = list(assets.others(blanked(rest, (m.span() for kind in _KINDS[:4] for m in _CUES[kind].finditer(rest)))))
    rest = blanked(rest, ((each.start, each.end) for each in others))
    rest = _CUES["day"].sub(lambda match: " " * len(match[0]), rest)
    whens = [(start, end, when) for start, end, when in find_whens(rest) if when != When(latest=True)]
    rest = blanked(rest, ((start, end) for start, end, _ in whens))
    rest = blanked(rest, (match.span() for kind in _KINDS for match in _CUES[kind].finditer(rest)))
    words = [word for word in re.findall(r"[^\W_]+", rest.lower()) if word not in _PLAIN]
    everyone = sorted([*named, *others], key=lambda each: each.start)
    # "Acme's bitcoin" is something of Acme's, and not two things to price.
    joined = (text[b.start : b.end] for a, b in pairwise(everyone) if not _is_apart(text, a, b))
    measures = sorted(found.keys() - {"day"}, key=found.__getitem__)
    return Talk(tuple(everyone), tuple(measures), frozenset(cues), tuple(w for *_, w in whens), (*words, *joined))


def request_of(turns: Sequence[str], assets: Assets) -> Request | None:
    """For the last turn. A follow-up takes the stock, or the measure, from the turns before."""
    *earlier, text = turns
    if not any(map(may_be_market, turns)):
        return None
    talk = talk_of(text, assets)
    if request := _closed_request(talk, text, earlier, assets):
        return request
    named = (talk.named or carried(earlier, assets)) if is_live(text) else ()
    return Request(named, (), is_open=True) if named else None


def _closed_request(talk: Talk, text: str, earlier: Sequence[str], assets: Assets) -> Request | None:
    if set(talk.rest) - (_ON_FIGURES if set(talk.measures) - OF_THE_DAY else set()):
        return None
    measures = _measures(talk, text)
    if measures is None:
        before = request_of(earlier, assets) if earlier and talk.named and not (talk.whens or talk.moves) else None
        return replace(before, named=talk.named) if before else None
    if "past" in talk.cues and not talk.is_now:
        return None
    is_general = not measures and re.search(r"\bmarket\b", text, re.I)
    named = talk.named or (() if is_general else carried(earlier, assets))
    is_bare = measures == ("price",) and not (talk.cues & {"stock"} or re.search(r"\b(?:quot|trad)", text, re.I))
    if is_bare and not (all(each.is_sure for each in named) and (talk.named or talk.is_now or earlier)):
        return None  # it may be the price of anything
    if any(each.company for each in named) and any(name.startswith("trailing") for name in measures):
        return None
    whens = [when for when in talk.whens if when.is_anchored or not when.trailing]
    uses_filings = bool(measures) and ON_FILINGS.issuperset(measures)
    if whens and not (talk.is_now and uses_filings and len(whens) == 1):
        return None
    direction = talk.direction if measures == ("move",) and _YES_OR_NO.match(text) and len(named) == 1 else 0
    unique = tuple({each.asset or each.company: each for each in named}.values())
    return Request(unique, measures, whens[0] if whens else None, direction) if named or not measures else None


def _sole_company(assets: Assets) -> tuple[Named, ...]:
    companies = assets.directory.companies
    asset = assets.of(companies[0]) if len(companies) == 1 else None
    return (Named(0, 0, asset, companies[0]),) if asset else ()


def _measures(talk: Talk, text: str) -> tuple[str, ...] | None:
    """None where it asks for nothing of the market."""
    others = tuple(name for name in talk.measures if name != "price")
    if "news" in talk.cues:
        return None if talk.measures else ()
    if others:  # "at today's price" says how to work them out
        also = "price" in talk.measures and _LISTS_PRICE.search(_AT_PRICE.sub("", text))
        is_ranking = len(talk.named) > 1 and re.search(r"\b(?:higher|lower)\b", text, re.I)
        return None if talk.moves and not is_ranking else talk.measures if also else others
    if talk.moves:
        is_of_the_day = talk.is_now and (talk.named or talk.measures or talk.cues & {"day", "stock"})
        return ("change" if re.search(r"\$(?![A-Za-z])|\bdollars\b", text) else "move",) if is_of_the_day else None
    is_coin = bool(talk.named) and all(each.asset and each.asset.kind == "coin" for each in talk.named)
    if talk.measures or ((is_coin or "stock" in talk.cues) and (talk.is_now or _WORTH.search(text))):
        return ("price",)
    return ("market_cap",) if talk.named and talk.is_now and "worth" in text.lower() else None


def carried(earlier: Sequence[str], assets: Assets) -> tuple[Named, ...]:
    """Those that were named last, or else the only company in scope."""
    talks = (talk_of(turn, assets) for turn in reversed(earlier))
    named = ([n for n in talk.named if n.is_known or not talk.rest] for talk in talks)
    return tuple(next(filter(None, named), ())) or _sole_company(assets)


def _is_apart(text: str, first: Named, second: Named) -> bool:
    return first.asset == second.asset or bool(_JOINT.search(text, first.end, second.start))
