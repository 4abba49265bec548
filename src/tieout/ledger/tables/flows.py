"""Whether a figure is a balance at a date or a flow over a period."""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files

from tieout.ledger.clues import Clue
from tieout.ledger.tables.lines import Line
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.wording import without_period_and_unit

WEIGHTS = files("tieout.ledger") / "data/flow_weights.json"
Features = dict[str, float]

_AT_A_DATE = re.compile(
    r"\b(?:as of|as at|at (?:the end|year|fiscal|\d|jan|feb|mar|apr|may|ju|aug|sep|oct|nov|dec))", re.I
)
_FOR_A_PERIOD = re.compile(r"\b(?:ended|during|for (?:the )?(?:fiscal|years?|\d{4}))\b", re.IGNORECASE)
_ALWAYS_BALANCE = re.compile(
    r"(?:(?:total|identifiable|segment|long-lived|net) )+assets|goodwill|total (?:debt|equity|liabilities)"
    r"|(?:total )?(?:share|stock)holders.? equity|working capital|long-term debt"
    r"|(?:less )?(?:restricted )?cash (?:and|&) cash equivalents(?:, included.*)?"
    r"|(?:total )?non-? ?(?:accrual|performing) (?:loans|assets)|(?:tangible )?book value(?: per (?:common )?share)?"
    r"|(?:total )?backlog",
    re.IGNORECASE,
)
_OF_BALANCES = re.compile(r"balance sheet|financial (?:position|condition)|(?:period|year)[- ]end\b|end of", re.I)
_ABOUT_FLOWS = re.compile(r"chang|activit|increase|impair|acqui|interest|income|expense|average|gain", re.IGNORECASE)
_PERIOD_WORDS = frozenset(
    re.findall(
        r"\w+",
        "ended ending year month week quarter fiscal three six nine twelve the and for january february march april "
        "may june july august september october november december",
    )
)
# What a header's own words are worth against the model's log-odds.
_LENGTH_ODDS, _DATE_ODDS, _AS_OF_ODDS, _INTRODUCTION_ODDS = 5.0, -1.5, -5.0, 2.5
_EITHER_ODDS = 1.0  # under "As of and for the year ended", where rows of both kinds stand


class Flows:
    """Tells the flows of one panel from its balances."""

    def __init__(self, panel: Panel, setting: Setting) -> None:
        self._panel, self._statement, self._title = panel, setting.statement, setting.title
        words = " ".join((setting.introduction, *setting.captions))
        self._odds = odds(panel_features(panel, setting)) + told(words) * _INTRODUCTION_ODDS
        corner = " ".join(line.label for line in panel.corner)
        self._as_of = [bool(_AT_A_DATE.search(f"{corner} {column.text} ")) for column in panel.columns]
        self._columns = [_text_odds("column", without_period_and_unit(column.text)) for column in panel.columns]

    def is_flow(self, row: int, column: int, clue: Clue) -> bool:
        """`clue` is what the headers say of the figure's period."""
        line = self._panel.lines[row]
        if self._statement in (None, "cash_flow") and self._names_a_balance(line):
            return False
        if self._statement:
            return self._statement != "balance_sheet"
        is_under_balances = any(_AT_A_DATE.search(name) or _OF_BALANCES.search(name) for name in line.path)
        if is_under_balances and not _ABOUT_FLOWS.search(" ".join(line.path)):
            return False
        if self._as_of[column] and not clue.has_length:
            prior = _AS_OF_ODDS
        elif (
            self._as_of[column]
            and "average" not in f"{self._panel.columns[column].text} {line.path} {line.label}".lower()
        ):
            prior = _EITHER_ODDS
        else:
            prior = _LENGTH_ODDS if clue.has_length else _DATE_ODDS if clue.month else 0
        own = _text_odds("label", line.label) + _text_odds("path", " ".join(line.path))
        return prior + self._odds + self._columns[column] + own > 0

    def _names_a_balance(self, line: Line) -> bool:
        """Under a heading about flows, a balance's name stands for the change in it or the interest on it."""
        about = " ".join(line.path if self._statement else (self._title, *line.path))
        return bool(_ALWAYS_BALANCE.fullmatch(line.label)) and not _ABOUT_FLOWS.search(about)


def told(words: str) -> int:
    """1 where words speak of a period, -1 where of a date, and 0 where of both or neither."""
    return bool(_FOR_A_PERIOD.search(words)) - bool(_AT_A_DATE.search(words))


def panel_features(panel: Panel, setting: Setting) -> Features:
    """The words that all of a panel's figures share. Those that give a period away are left to the rules."""
    labels = " ".join(line.label for line in panel.lines[:60])
    about = " ".join((setting.title, setting.introduction, *(line.label for line in panel.corner)))
    return {"": 1.0} | text_features("table", labels) | text_features("about", about)


def text_features(role: str, text: str) -> Features:
    """Each word counts once for its role and once for itself, so that what is learnt of labels serves for columns."""
    words = sorted({word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", text.lower())} - _PERIOD_WORDS)
    share = max(1, len(words)) ** -0.5
    names = [f"{role}:{word}" for word in words]
    return dict.fromkeys([*names, *words] if role in ("label", "column") else names, share)


def odds(features: Features) -> float:
    weights = _weights()
    return sum(weights.get(name, 0) * value for name, value in features.items())


@lru_cache(maxsize=8192)
def _text_odds(role: str, text: str) -> float:
    return odds(text_features(role, text))


@cache
def _weights() -> Features:
    weights: Features = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
