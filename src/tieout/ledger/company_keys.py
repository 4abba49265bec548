"""The keys by which a company is looked up: its names' letters alone, so that "Foot-Hill" and "Foothill" are one."""

import re
from collections.abc import Iterator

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


def own_keys(profile: Profile) -> list[str]:
    """Documents that share one of these are one company's. Those that name none share the empty name."""
    name, ticker = "".join(core(profile.company or "")), letters(profile.ticker or "")
    keys = [WHOLE + name] * bool(name or not ticker) + [TICKER + ticker] * bool(ticker)
    return [key[:LONGEST_KEY] for key in keys]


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
