"""The ways that sentences name a currency."""

import tomllib
from importlib.resources import files

from tieout.ledger.numbers import CURRENCIES, CURRENCY
from tieout.ledger.wordlists import one_of

_WORDS = tomllib.loads((files("tieout.ledger") / "data/money_words.toml").read_text("utf-8"))
_NAMES = {name: code for code, names in _WORDS["names"].items() for name in (code, *names)}
_CODES = {word.lower().replace(" ", ""): code for word, code in (CURRENCIES | _NAMES).items() if code != "$"}

SYMBOL = rf"(?i:u\.?s\.? \$|{CURRENCY})"  # before a number
NAME = one_of((*_NAMES, "dollars"))  # after one


def is_dollar(code: str | None) -> bool:
    return code in _WORDS["dollars"]


def currency_named(word: str, reporting: str | None = None) -> str:
    """The ISO code for a match of SYMBOL or NAME. A bare dollar is the reporting currency if that can be one."""
    return _CODES.get(word.lower().replace(" ", "")) or (reporting if reporting and is_dollar(reporting) else "USD")
