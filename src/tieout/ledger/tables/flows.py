"""Whether words name a balance at a date or a flow over a period."""

import re
from functools import lru_cache

_FLOW = re.compile(
    r"\b(?:revenues?|sales|income|earnings|expenses?|costs?|profit|loss(?:es)?|gains?|margin|charges?|provision|depreciation"
    r"|amorti[sz]ation|expenditures?|paid|payments|proceeds|purchases|repurchases|additions|dividends|granted|vested|"
    r"forfeited|exercised|activities|increases?|decreases?|changes?|impairments?|contributions|ebitda|ebit|eps|turnover)\b"
)
_BALANCE = re.compile(
    r"\b(?:assets?|liabilit(?:y|ies)|equity|payables?|receivables?|accrued|accumulated|deferred|prepaid|inventor(?:y|ies)|debt"
    r"|borrowings|notes|goodwill|cash and|equivalents|securities|investments|obligations?|balances?|outstanding|retained|"
    r"carrying|fair value|allowance|backlog|property|land|buildings|equipment|deposits|loans|unrealized|notional|unearned)\b"
)


@lru_cache(maxsize=8192)
def flow_lean(text: str) -> float:
    """Above zero for a flow, below it for a balance."""
    text = text.lower()
    return max(-1.0, min(1.0, len(_FLOW.findall(text)) - 1.2 * len(_BALANCE.findall(text))))
