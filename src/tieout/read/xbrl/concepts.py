"""What a concept's name says, where no taxonomy is at hand."""

import re
from collections.abc import Iterable

from tieout.core.document import Tag, member_words

INCOME, BALANCE_SHEET, CASH_FLOW = "Income statement", "Balance sheet", "Statement of cash flows"
# In US GAAP and in IFRS.
OPERATING_CASH = re.compile(r"(?:NetCashProvidedBy|CashFlowsFrom)UsedInOperatingActivities")
RESULT = re.compile(r"(?:NetIncomeLoss|ProfitLoss)$")
PER_SHARE = re.compile(r"EarningsPerShare|(?:Basic|Diluted)EarningsLossPerShare|.*PerOutstandingLimitedPartnershipUnit")
ASSETS = re.compile(r"Assets$")
CLAIMS = re.compile(r"(?:LiabilitiesAndStockholdersEquity|EquityAndLiabilities)$")
_COUNT = re.compile(r"(?:[,:;]| \(| [-–—]) ?[^,:;(]{0,40}?(?<![$\d.,])\d{1,3}[,.]\d")
_TERM = re.compile(r"\b(long|short) ?term\b", re.I)
_EITHER_WAY = re.compile(
    r"(?:(?<=[Ii]ncome)|(?<=[Pp]rofit)|(?<=[Gg]ain)|(?<=[Ii]ncrease)|(?<=expense)|(?<=provided by)|(?<=earnings))"
    r" (loss|decrease|benefit|used in)\b"
)
# Their names do not say that they are totals.
_TOTALS = {
    "Assets": "Total assets",
    **dict.fromkeys(("AssetsCurrent", "CurrentAssets"), "Total current assets"),
    "Liabilities": "Total liabilities",
    **dict.fromkeys(("LiabilitiesCurrent", "CurrentLiabilities"), "Total current liabilities"),
    "StockholdersEquity": "Total stockholders' equity",
    **dict.fromkeys(
        ("StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest", "Equity"),
        "Total equity",
    ),
    **dict.fromkeys(("LiabilitiesAndStockholdersEquity", "EquityAndLiabilities"), "Total liabilities and equity"),
    "ProfitLoss": "Net income (loss) including noncontrolling interests",
}
_TAX = re.compile(r"IncomeTaxExpense(?:Benefit|ContinuingOperations)$")


def name_of(concept: str) -> str:
    return concept.rpartition(":")[2]


def words_of(concept: str) -> str:
    """`us-gaap:CostOfRevenue` is "Cost of revenue"."""
    first, *rest = member_words(concept).split() or [concept]
    words = " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])
    words = _EITHER_WAY.sub(r" (\1)", _TERM.sub(r"\1-term", words))
    return _TOTALS.get(name_of(concept), words)


def without_counts(label: str) -> str:
    """A filer's label may quote counts of shares from its page, but not the scale that the page gave them."""
    count = _COUNT.search(label)
    return label[: count.start()] if count and count.start() and "shares" in label[count.start() :] else label


def statement_title(tags: Iterable[Tag]) -> str | None:
    """The statement that a table is, by the totals among its figures."""
    names = {name_of(tag.concept) for tag in tags if not tag.members}

    def has(pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.match, names))

    if has(OPERATING_CASH):
        return CASH_FLOW
    if has(ASSETS) or has(CLAIMS):
        return BALANCE_SHEET
    return INCOME if has(RESULT) and has(_TAX) else None
