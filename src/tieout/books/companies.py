"""Which company each document belongs to, and that company's fiscal calendar."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from tieout.core.ledger import FEED_FORM, Entry, Excerpt, Profile
from tieout.core.period import Calendar
from tieout.ledger.identity import identities


@dataclass(frozen=True, slots=True)
class Company:
    """A company and its documents."""

    name: str | None
    entries: tuple[Entry, ...]

    @property
    def title(self) -> str:
        """With its latest ticker, which tells namesakes apart."""
        tickers = (entry.profile.ticker for entry in sorted(self.entries, key=_newest, reverse=True))
        ticker = next(filter(None, tickers), None)
        name = self.name or f"the document {self.entries[0].name}"
        return f"{name} ({ticker})" if ticker else name


def companies_of(entries: Sequence[Entry]) -> list[Company]:
    """In order of name, each under the name of its latest document. One that names none is a company of its own."""
    groups: dict[int | None, list[Entry]] = {}
    for entry, identity in zip(entries, identities([entry.profile for entry in entries]), strict=True):
        is_loose = isinstance(entry, Excerpt) and not entry.profile.company
        groups.setdefault(None if is_loose else identity, []).append(entry)
    named = (Company(max(group, key=_newest).profile.company, tuple(group)) for group in groups.values())
    return sorted(named, key=lambda company: company.name or "")


def calendar_of(profiles: Iterable[Profile]) -> Calendar:
    """That of the latest annual or transition report, or else the one that most of the best documents show.

    A calendar that was only assumed counts where no document shows one.
    """
    latest_first = sorted(profiles, key=_dates, reverse=True)
    if reports := [profile for profile in latest_first if profile.closes_a_year]:
        return reports[0].calendar
    best = max(map(_weight, latest_first), default=None)
    shown = Counter(profile.calendar for profile in latest_first if _weight(profile) == best)
    return shown.most_common(1)[0][0] if shown else Calendar(assumed=True)


def _weight(profile: Profile) -> tuple[bool, bool, bool]:
    is_periodic = (profile.form or "").startswith(("10-Q", FEED_FORM))
    return not profile.calendar.assumed, profile.period_end is not None, is_periodic


def _dates(profile: Profile) -> tuple[date, date]:
    return profile.period_end or date.min, profile.filed or date.min


def _newest(entry: Entry) -> tuple[bool, tuple[date, date]]:
    return entry.profile.company is not None, _dates(entry.profile)
