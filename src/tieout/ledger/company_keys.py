"""The keys by which a company is looked up: its names' letters alone, so that "Foot-Hill" and "Foothill" are one."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from tieout.core.ledger import Profile

# A key begins with its kind.
WHOLE, SHORT, TICKER = "=", "~", "$"
LONGEST_KEY = 120
LEGAL = frozenset(
    "the and inc incorporated corp corporation co company companies ltd limited llc lp plc sa ag nv se ab asa spa "
    "gmbh com".split()
)
WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_GENERIC = frozenset("group holdings holding international technologies industries bancorp enterprises".split())
# A company's own reports of one form end at least this many days apart.
_DAYS_APART = {"10-Q": 60, **dict.fromkeys(("10-K", "20-F", "40-F", "annual report"), 330)}


def own_keys(profile: Profile) -> list[str]:
    """Its name and its ticker. Documents that name no company share the empty name."""
    name, ticker = "".join(core(profile.company or "")), letters(profile.ticker or "")
    keys = [WHOLE + name] * bool(name or not ticker) + [TICKER + ticker] * bool(ticker)
    return [key[:LONGEST_KEY] for key in keys]


def identities(profiles: Sequence[Profile]) -> list[str]:
    """For each document, a key that is its company's alone. A shared name or ticker joins documents."""
    joined: dict[str, str] = {}

    def root(key: str) -> str:
        while key in joined:
            key = joined[key]
        return key

    keys = [own_keys(profile) for profile in profiles]
    contested = _contested(profiles, keys)
    keys = [[key for key in own if key not in contested] or ["".join(own)] for own in keys]
    for own in keys:
        if (name := root(own[0])) != (ticker := root(own[-1])):
            joined[ticker] = name
    return [root(own[0]) for own in keys]


def _contested(profiles: Sequence[Profile], keys: Sequence[list[str]]) -> set[str]:
    """The names that two companies have, and the tickers that two give, as a subsidiary may give its parent's.

    A company that changes either does not report twice for the same period.
    """
    reports: dict[tuple[str, str], set[tuple[str, int]]] = {}
    for profile, own in zip(profiles, keys, strict=True):
        if len(own) == 2 and profile.period_end and profile.form and profile.form in _DAYS_APART:
            for key, other in (own, own[::-1]):
                reports.setdefault((key, profile.form), set()).add((other, profile.period_end.toordinal()))
    return {
        key
        for (key, form), each in reports.items()
        if any(a != b and abs(end - other) < _DAYS_APART[form] for (a, end), (b, other) in combinations(each, 2))
    }


def all_keys(profile: Profile) -> list[str]:
    short = (SHORT + each for name in filter(None, (profile.company, *profile.aliases)) for each in _short_names(name))
    return list(dict.fromkeys([*own_keys(profile), *(key[:LONGEST_KEY] for key in short)]))


def _short_names(name: str) -> Iterator[str]:
    words = core(name)
    yield from ("".join(words[:length]) for length in range(1, len(words) + 1))
    distinctive = [word for word in words if word not in _GENERIC]
    if len(distinctive) == 2 and re.search(r"&|\band\b", name):
        yield from (f"{distinctive[0][0]}{joint}{distinctive[1][0]}" for joint in ("", "n", "&"))
    elif len(words) > 2:
        yield "".join(word[0] for word in words)


def core(name: str) -> list[str]:
    """A name's words, less those such as "Inc."."""
    words = [letters(bare(word)) for word in WORD.findall(re.sub(r"\b(\w)\.(?=\w\b)", r"\1", name))]
    return [word for word in words if word and word not in LEGAL]


def bare(word: str) -> str:
    return re.sub(r"['’]s$", "", word)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
