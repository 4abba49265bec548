"""The ways that sentences name a currency."""

import re
import tomllib
from importlib.resources import files

_CURRENCIES = tomllib.loads((files("tieout.ledger") / "data/money_words.toml").read_text("utf-8"))
_CODES = {
    word.lower(): code for code, words in _CURRENCIES.items() for word in (code, *words["symbols"], *words["names"])
}


def _any_of(kind: str) -> str:
    words = [word for code, spellings in _CURRENCIES.items() for word in (code, *spellings[kind])]
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


SYMBOL = rf"(?:{_any_of('symbols')}|\$)"
NAME = rf"(?:{_any_of('names')}|dollars)"


def is_dollar(code: str | None) -> bool:
    return code == "USD" or bool(_CURRENCIES.get(code or "", {}).get("dollar"))


def currency_named(word: str, reporting: str | None = None) -> str:
    """The ISO code for a match of SYMBOL or NAME. A bare dollar is the reporting currency if that can be one."""
    return _CODES.get(word.lower()) or (reporting if reporting and is_dollar(reporting) else "USD")
