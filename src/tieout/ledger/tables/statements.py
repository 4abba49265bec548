"""Recognising the primary statements, and whose they are."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.core.ledger import Statement
from tieout.ledger.tables.wording import without_period_and_unit

_INCOME = r"(?:\(loss\) )?(?:income|earnings|operations|loss|profit (?:or|and) loss|income and expenses?)(?: ?/? ?\((?:loss|income)\))?"
_COMPREHENSIVE = rf"(?:other |total )?comprehensive {_INCOME}"
_EQUITY = r"(?:changes in )?(?:[\w’' -]{0,50} and )?(?:common |total )?(?:(?:share|stock)(?:holder|owner)s?[’']?s? |partners[’']? |members[’']? )?(?:\(deficit\) )?(?:equity|deficit|capital|investment)(?: \(deficit\))?(?: and [\w -]{0,50})?"
_NAMES: dict[Statement, str] = {
    "cash_flow": r"statements? of cash flows?|cash ?flows? statements?",
    "balance_sheet": r"balance sheets?|statements? of (?:financial )?(?:position|condition|assets and liabilities)",
    "comprehensive_income": rf"statements? of {_COMPREHENSIVE}|{_COMPREHENSIVE} statements?",
    "income": rf"statements? of {_INCOME}(?:,? and (?:{_COMPREHENSIVE}|retained earnings))?|(?:income|earnings) statements?"
    r"|profit and loss account",
    "equity": rf"statements? of {_EQUITY}|equity statements?",
}
_SCOPE = re.compile(
    r"\b(?:condensed|consolidated|combined|interim|group|parent|company|only|separate|standalone|continued)\b"
)
_TITLES = {
    statement: re.compile(
        rf"(?:.{{0,80}}(?:inc\.?|corporation|corp\.?|plc|ltd\.?|limited|subsidiaries|companies|co\.),? )?(?:and )?(?:{name})"
    )
    for statement, name in _NAMES.items()
}
_PARENT = re.compile(
    r"\bparent[- ](?:company|only|entity)|\(parent\)|^company (?:balance|statement|cash|income|financial)|company[- ]only"
    r"|\bstand-?alone (?:balance|statement|financial)|\bunconsolidated (?:balance|statement)|information of (?:the )?registrant"
    r"|notes to the company\b|\bseparate financial statements",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def statement_named(title: str) -> Statement | None:
    """The statement whose title a text is, apart from its company, period and unit."""
    if len(title) > 250 or not re.search(r"statement|balance sheet|loss account", title, re.IGNORECASE):
        return None
    words = _SCOPE.sub(" ", without_period_and_unit(title).lower())
    words = " ".join(re.sub(r"\(\W*\)", " ", words).split()).strip(" -–—:.,")
    return next((statement for statement, pattern in _TITLES.items() if pattern.fullmatch(words)), None)


def is_parent_only(titles: Sequence[str], section: Sequence[str], introduction: str) -> bool:
    if any(re.search(r"\b(?:consolidated|group) (?:and|&) ", title, re.IGNORECASE) for title in titles):
        return False
    if any(_PARENT.search(title) for title in titles):
        return True
    is_group = any(re.match(r"consolidated|group", title, re.IGNORECASE) for title in titles)
    return not is_group and any(
        _PARENT.search(text) and not re.search(r"(?i)consolidated and|group and", text) for text in section
    )
