"""Periods that are still to come, and the one that guidance is for."""

import re
from collections.abc import Iterable
from datetime import timedelta
from functools import lru_cache

from tieout.core.ledger import Fact, Profile
from tieout.core.period import QUARTER_END_SLACK_DAYS, Period, Span
from tieout.ledger.periods import Mention, find_periods

_THE_YEAR = re.compile(r"\b(?:full|this|next|current|coming|for the)[- ](?:fiscal |financial )?year\b(?! end)", re.I)
_NEXT_QUARTER = re.compile(r"\b(?:next|coming) (?:fiscal )?quarter\b", re.IGNORECASE)
_OF_RESULTS = re.compile(r"\b(?:quarter|months|weeks) ended\b", re.IGNORECASE)  # a header that no schedule has
_YEAR_AHEAD = timedelta(365)


def is_to_come(period: Period | None, profile: Profile) -> bool:
    """Whether a period ends after the one that the document reports."""
    end = profile.period_end
    return bool(period and end and (period.end - end).days > QUARTER_END_SLACK_DAYS)


def is_blank(fact: Fact, profile: Profile) -> bool:
    """Whether a cell only keeps the place of a period that has not ended. In a schedule or a forecast, it is nil."""
    if fact.value or fact.origin != "table" or "guidance" in fact.basis:
        return False
    return bool(_OF_RESULTS.search(fact.column)) if fact.form == "due" else is_to_come(fact.period, profile)


@lru_cache(maxsize=256)
def periods_ahead(text: str, profile: Profile) -> tuple[Mention, ...]:
    """The periods that a forecast names, in order. One with no year is the next such after the report's."""
    end, calendar = profile.period_end, profile.calendar
    mentions = find_periods(text, calendar, end and end + _YEAR_AHEAD)
    if end is None:
        return tuple(mentions)
    closing = calendar.nearest_quarter_end(end)
    years = [mention for mention in mentions if mention.kind == "year" and is_to_come(mention.period, profile)]
    unnamed = [(match, Span(closing.last + 1, 1)) for match in _NEXT_QUARTER.finditer(text)]
    for match in () if years else _THE_YEAR.finditer(text):
        unnamed.append((match, Span.of(closing.year + (closing.quarter == 4 or "next" in match[0].lower()))))
    for match, span in unnamed:
        if not any(mention.start < match.end() + 5 and match.start() < mention.end for mention in mentions):
            mentions.append(Mention(calendar.period(span), *match.span(), "span"))
    return tuple(sorted(mentions, key=lambda mention: mention.start))


def period_ahead(texts: Iterable[str], profile: Profile) -> Period | None:
    """The period to come that is named by the first of the texts to name any. Two in one text are no answer."""
    for text in texts:
        named = {mention.period for mention in periods_ahead(text, profile) if is_to_come(mention.period, profile)}
        if named:
            return named.pop() if len(named) == 1 else None
    return None
