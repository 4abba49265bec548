"""The period of each number in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from tieout.core.ledger import Profile
from tieout.core.period import Period, Span
from tieout.ledger.periods import Mention
from tieout.ledger.prose.series import HEDGE, Series
from tieout.ledger.wordlists import any_of

_AGAINST = r"(?:compared (?:to|with)|comparison (?:to|with)|versus|vs\.?|against|from|than|over|relative to|since)"
_BASELINE = re.compile(
    rf"\b{_AGAINST} (?:(?:the|that|those|in|of|at|as|for|same|comparable|corresponding|period|end|prior|year|levels?) )*$",
    re.I,
)
_COMPARATIVE = re.compile(
    rf"\b(?:compared (?:to|with)|versus|vs\.?|against)\b[^,;]{{0,50}}$|\bfrom (?:{HEDGE} )?$", re.I
)
_DUE = re.compile(r"\b(?:due|matur\w+|expir\w+|through|until|by|payable) (?:(?:in|on|between|the|end|of) )*$", re.I)
_CLOSING = re.compile(r"\b(?:as of|as at|at|end of|year[- ]end) (?:the )?$", re.IGNORECASE)
_YEAR_AGO = re.compile(
    r"\b(?:(?:prior|previous|last|preceding)[- ](?:fiscal )?year|year[- ](?:ago|earlier|before))", re.IGNORECASE
)
_NEW_CLAUSE = re.compile(r";|, (?:and|but|while)\b|\(")
_BETWEEN_DATES = re.compile(r"(?:[ ,]|\b(?:and|the|in|for|at|as|of|during)\b)*+", re.IGNORECASE)
_PRESENT = re.compile(r"\b(?:have|has|is|are|employs?|operates?|owns?|maintains?|holds?)\b(?! (?:been|\w+ed)\b)")
_THIS_YEAR = re.compile(rf"\b(?:(?:the|this|current) (?:financial |fiscal )?year|{any_of('rises', 'falls')})\b", re.I)
_FUTURE_DAYS = 180


@dataclass(frozen=True, slots=True)
class When:
    period: Period | None
    column: str = ""  # the words for a future period, whose amount is a balance at the report's date


class Dater:
    """Dates the numbers of one sentence. `context` is the periods that the text before it was about."""

    def __init__(self, text: str, mentions: Sequence[Mention], profile: Profile, context: Sequence[Period]) -> None:
        self._text, self._profile, self._context = text, profile, context
        self._future = [mention for mention in mentions if self._is_future(mention)]
        self._runs = self._runs_of([self._as_meant(mention) for mention in mentions if mention not in self._future])
        self.subject = next((_periods(run) for run in self._runs if not self._is_baseline(run)), [])

    def dates(self, sentence: Sequence[Series]) -> Iterator[list[When]]:
        """For each series, the period of each of its amounts."""
        own = [self._own_run(series) for series in sentence]
        for index in range(1, len(own)):
            if own[index] is own[index - 1]:
                own[index] = None
        for index, series in enumerate(sentence):
            count = len(series.amounts)
            periods = _periods(own[index] or []) or self._borrowed(sentence, own, index)
            if count > 1 and len(periods) != count:
                periods = self._listed(series) or periods
            if len(periods) != count:
                periods = periods[:1] * count
            due = self._due_words(series)
            if due and not own[index]:
                yield [When(self._report_date(), due[min(n, len(due) - 1)]) for n in range(count)]
            else:
                yield [When(period) for period in periods] or [When(None)] * count

    def _is_future(self, mention: Mention) -> bool:
        end = self._profile.period_end
        later = end is not None and (mention.period.start or mention.period.end - timedelta(_FUTURE_DAYS)) > end
        past = end is not None and mention.period.end <= end
        return later or (not past and bool(_DUE.search(self._text, max(0, mention.start - 30), mention.start)))

    def _as_meant(self, mention: Mention) -> Mention:
        """In "at the end of 2024" the year stands for its last day."""
        if _CLOSING.search(self._text, max(0, mention.start - 16), mention.start):
            return replace(mention, period=Period(None, mention.period.end))
        return mention

    def _runs_of(self, mentions: Sequence[Mention]) -> list[list[Mention]]:
        """Periods that are listed together."""
        runs: list[list[Mention]] = []
        for mention in mentions:
            last = runs[-1][-1] if runs else None
            if last and _BETWEEN_DATES.fullmatch(self._text, last.end, max(last.end, mention.start)):
                if last.kind == mention.kind == "year" and last.period.start is None:
                    mention = replace(mention, period=Period(None, mention.period.end))
                runs[-1].append(mention)
            else:
                runs.append([mention])
        return runs

    def _is_baseline(self, run: Sequence[Mention]) -> bool:
        """The period that a change is measured from, or that labels a comparative in brackets."""
        labels = self._text.startswith(":", run[-1].end) and self._text.endswith("(", 0, run[0].start)
        return labels or bool(_BASELINE.search(self._text, max(0, run[0].start - 60), run[0].start))

    def _own_run(self, series: Series) -> list[Mention] | None:
        """The periods that stand hard before the series, as in "(2023: £5m)", or else after it in its clause."""
        for run in self._runs:
            if 0 <= series.start - run[-1].end <= 3 and self._text[run[-1].end : series.start].strip() in (
                ":",
                "-",
                "–",
            ):
                return run
        for run in self._runs:
            if series.end <= run[0].start < series.end + len(series.after):
                between = self._text[series.end : run[0].start]
                return None if self._is_baseline(run) or _NEW_CLAUSE.search(between) else run
        return None

    def _borrowed(self, sentence: Sequence[Series], own: Sequence[list[Mention] | None], index: int) -> list[Period]:
        """For a series with no period after it: that of its clause, its sentence, its paragraph or the report."""
        series = sentence[index]
        free = [run for run in self._runs if run not in own and not self._is_baseline(run)]
        opening = [run for run in free if run[0].start < series.start]
        if opening and opening[-1][0].start >= series.start - len(series.before):
            return _periods(opening[-1])
        following = [n for n in range(index + 1, len(own)) if own[n]]
        if self._is_comparative(sentence, index):
            joined = following and all(
                len(sentence[n].before) < 9 and "to" not in sentence[n].before
                for n in range(index + 1, following[0] + 1)
            )
            if joined:
                return _periods(own[following[0]] or [])
            return [self._year_before(period) for period in self._main(sentence, own)]
        if opening:
            return _periods(opening[-1])
        for later in following:
            if not self._is_comparative(sentence, later) and not self._is_baseline(own[later] or []):
                return _periods(own[later] or [])
        return self._main(sentence, own)

    def _is_comparative(self, sentence: Sequence[Series], index: int) -> bool:
        series = sentence[index]
        if index and re.fullmatch(r",? ?\(?(?:or )?", series.before):
            return self._is_comparative(sentence, index - 1)
        year_ago = _YEAR_AGO.search(series.after[:50])
        if year_ago and not re.search(rf"(?i)\b{_AGAINST}\b", series.after[: year_ago.start()]):
            return True
        return bool(_COMPARATIVE.search(series.before[-80:])) and "rang" not in series.before[-16:]

    def _main(self, sentence: Sequence[Series], own: Sequence[list[Mention] | None]) -> list[Period]:
        compared = [own[n] for n in range(len(own)) if own[n] and self._is_comparative(sentence, n)]
        runs = [run for run in self._runs if run not in compared and not self._is_baseline(run)]
        if runs:
            return _periods(runs[0])
        if self._runs:
            # Only the period compared with is named, so this one is a year on.
            return [self._shift(self._runs[0][0].period, 1)]
        return list(self._context) or self._by_tense()

    def _by_tense(self) -> list[Period]:
        end, calendar = self._profile.period_end, self._profile.calendar
        if end is None or self._profile.form is None:
            return []
        if _THIS_YEAR.search(self._text) or _YEAR_AGO.search(self._text):
            return [Period.of_months(12, end)] if calendar.nearest_quarter_end(end).quarter == 4 else []
        return [Period(None, end)] if _PRESENT.search(self._text) else []

    def _listed(self, series: Series) -> list[Period]:
        """The periods that pair off with the amounts, from the nearest list of the right length."""
        count = len(series.amounts)
        fitting = [run for run in self._runs if len(run) == count]
        if fitting:
            return _periods(min(fitting, key=lambda run: abs(run[0].start - series.start)))
        every = [mention.period for run in self._runs for mention in run] or list(self._context)
        return every if len(every) == count else []

    def _due_words(self, series: Series) -> list[str]:
        reach = series.end + len(_NEW_CLAUSE.split(series.after, 1)[0])
        near = [m for m in self._future if series.end <= m.start < reach or (not self._runs and m.start < series.start)]
        return [self._text[mention.start : mention.end] for mention in near]

    def _report_date(self) -> Period | None:
        end = self.subject[0].end if self.subject else self._profile.period_end
        return Period(None, end) if end else None

    def _year_before(self, period: Period) -> Period:
        return self._shift(period, -1)

    def _shift(self, period: Period, years: int) -> Period:
        calendar = self._profile.calendar
        if span := calendar.span(period):
            return calendar.period(Span(span.last + 4 * years, span.quarters))
        step = timedelta(365 * years)
        return Period(period.start + step if period.start else None, period.end + step)


def _periods(run: Sequence[Mention]) -> list[Period]:
    return [mention.period for mention in run]
