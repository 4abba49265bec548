"""Whose company facts they are."""

import re
from dataclasses import replace

from tieout.core.correction import Correction
from tieout.core.errors import InputError
from tieout.core.ledger import Ledger
from tieout.ledger.profile import renamed

_CIK = re.compile(rb'"cik"\s*:\s*"?(\d{1,10})\b')


def identified(feed: Ledger, content: bytes, said: Correction) -> Ledger:
    """With the CIK that the reply opens with, and with what was set."""
    if said.form or said.period_end:
        raise InputError(f"{feed.name} holds the figures of many filings: set only its company, ticker or aliases.")
    declared = _CIK.search(content, 0, 1000)
    profile = renamed(replace(feed.profile, cik=int(declared[1]) if declared else None), said)
    facts = tuple(replace(fact, company=said.company) for fact in feed.facts) if said.company else feed.facts
    return replace(feed, profile=profile, facts=facts)
