"""What a table's title says: which statement it is, and whether it is the parent's alone."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.core.ledger import Statement
from tieout.ledger.tables.wording import without_period_and_unit

PARENT = "Parent company"  # as the entity of its own accounts
_RESULT = r"(?:\((?:loss|income)\) ?/? ?)?(?:net )?(?:income|earnings|operations|loss|profit (?:or|and) loss)"
_INCOME = rf"{_RESULT}(?: ?/? ?\((?:loss|income|deficit)\)|/loss| and expenses?)?"
_COMPREHENSIVE = rf"(?:other |total )?comprehensive {_INCOME}"
_EQUITY = r"[\w’',()/ -]{0,110}\b(?:equity|deficit|capital|investment|net assets)\b[\w’',()/ -]{0,70}"
_NAMES: dict[Statement, str] = {
    "cash_flow": r"statements? of cash ?flows?|cash ?flows? statements?",
    "balance_sheet": r"balance sheets?|statements? of (?:financial )?(?:position|condition|assets and liabilities)",
    "comprehensive_income": rf"statements? of {_COMPREHENSIVE}|{_COMPREHENSIVE} statements?",
    "income": rf"statements? of {_INCOME}(?:,? and (?:{_COMPREHENSIVE}|retained earnings))?"
    rf"|{_INCOME} statements?|profit and loss account",
    "equity": rf"statements? of {_EQUITY}|equity statements?",
}
_SCOPE = re.compile(
    r"\b(?:condensed|consolidated|combined|interim|group|parent|company|only|separate|standalone|continued)\b"
)
_NUMBERED = r"(?:table |exhibit |schedule )?[\d.]+[ :–—-]+"
_NAMED = r".{0,80}(?:inc|corporation|corp|plc|ltd|limited|subsidiaries|companies|co|statements)[.,: —–-]+"
_OWNER = rf"(?:{_NAMED}|{_NUMBERED})?"
_TITLES = {
    statement: re.compile(rf"{_OWNER}(?:and )?(?:{name})(?:\W+(?:assets|liabilities.*))?")
    for statement, name in _NAMES.items()
}
_PARENT = re.compile(
    r"\bparent[- ](?:company|only|entity)|\(parent\)|^company (?:balance|statement|cash|income|financial)"
    r"|company[- ]only"
    r"|\b(?:stand-?alone|unconsolidated|separate) (?:balance|statement|financial)"
    r"|information of (?:the )?(?:registrant|parent)|notes to (?:the company|schedule I)\b",
    re.IGNORECASE,
)
_BOTH = re.compile(r"\b(?:consolidated|group) (?:and|&) ", re.IGNORECASE)


@lru_cache(maxsize=4096)
def statement_named(title: str) -> Statement | None:
    """The statement whose title a text is, apart from its company, period and unit."""
    if len(title) > 250 or not re.search(r"statement|balance sheet|loss account", title, re.IGNORECASE):
        return None
    words = _SCOPE.sub(" ", without_period_and_unit(title).lower())
    words = " ".join(re.sub(r"\(\W*\)", " ", words).split()).strip(" -–—:.,")
    return next((statement for statement, pattern in _TITLES.items() if pattern.fullmatch(words)), None)


def statement_of(title: str, labels: Sequence[str]) -> Statement | None:
    """A single statement of comprehensive income that starts from revenue is the income statement."""
    statement = statement_named(title)
    starts_from_revenue = any(re.search(r"revenue|sales|turnover", label, re.IGNORECASE) for label in labels[:3])
    return "income" if statement == "comprehensive_income" and starts_from_revenue else statement


def is_parent_only(titles: Sequence[str], section: Sequence[str], recent: Sequence[str], follows_one: bool) -> bool:
    """`recent` are the last headings before the table, one of which may open a run of the parent's statements.

    The run goes on while each statement directly follows one of the parent's.
    """
    if any(_BOTH.search(text) for text in titles):
        return False
    if any(_PARENT.search(text) for text in titles):
        return True
    is_group = re.match(r"(?:condensed )?consolidated|group (?!inc)", titles[0], re.IGNORECASE)
    is_a_statement = bool(statement_named(titles[0]))
    above = (*section, *recent) if is_a_statement else section
    is_announced = any(_PARENT.search(text) and not _BOTH.search(text) for text in above)
    return not is_group and (is_announced or (is_a_statement and follows_one))
