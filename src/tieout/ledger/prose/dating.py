"""The period of each number in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from tieout.core.ledger import Profile
from tieout.core.period import Period, Span
from tieout.ledger.periods import Mention
from tieout.ledger.prose.comparing import AGAINST, ANY_AGAINST, YEAR_AGO, comparatives, quarters_back
from tieout.ledger.prose.series import Series
from tieout.ledger.wordlists import any_of, has_any

_BASELINE = re.compile(
    rf"\b{AGAINST} "
    r"(?:(?:the|that|those|in|of|at|as|for|same|comparable|corresponding|period|end"
    r"|prior|last|year|year['’]s|levels?) )*$"
    r"|\b(?:compared (?:to|with)|versus|than) (?:[a-z-]++ ){1,8}$|\bprior[- ]year $",
    re.I,
)
_DUE = re.compile(r"\b(?:due|matur\w+|expir\w+|through|until|by|payable) (?:(?:in|on|between|the|end|of) )*$", re.I)
_CLOSING = re.compile(r"\b(?:as of|as at|at|end of|year[- ]end) (?:the )?$", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r";|, (?:and|but|while)\b|\(")
_BETWEEN_DATES = re.compile(r"(?:[ ,]|\b(?:and|the|in|for|at|as|of|during)\b)*+", re.IGNORECASE)
_PRESENT = re.compile(
    r"\b(?:have|has|is|are|employs?|operates?|owns?|maintains?|holds?)\b(?! (?:been|\w+ed)\b)|\b[Ee]ach of our\b"
)
_PAST = re.compile(r"\b(?:was|were|had)\b")
_THIS_YEAR = re.compile(
    rf"\b(?:(?:the|this|current) (?:financial |fiscal )?year|{any_of('rises', 'falls')})\b|{YEAR_AGO}", re.IGNORECASE
)
# A length with no date is that of the report's own period.
_OWN_LENGTH = re.compile(
    r"\b(?:(?:in|for|during) the|this|current) (?:current |full[- ])?(?:fiscal |financial )?"
    r"(?:(quarter|year)|(three|six|nine|twelve)[- ]months?)\b"
    r"(?![- ](?:end|ago|earlier|before|to.date|of|in which)|['’]s end)",
    re.IGNORECASE,
)
_MONTHS = {"quarter": 3, "three": 3, "six": 6, "nine": 9, "twelve": 12, "year": 12}
_OF_LAST_YEAR = re.compile(rf"{YEAR_AGO}(?:['’]s)? $", re.IGNORECASE)
_LAST_YEAR_AFTER = re.compile(rf" (?:of |in )?(?:the |a )?{YEAR_AGO}", re.IGNORECASE)
_SAME_PART = re.compile(r"\b(?:same|comparable|corresponding) (?:[\w-]+ ){1,3}(?:in|of) $", re.IGNORECASE)
_IN_BRACKET = re.compile(r":[^();:]*+|[,–-]? ?| [–-] ")
_YEAR_NAMES = re.compile(
    r" (?:[A-Z][\w-]++ ){0,4}(?:Plan|Program|Notes?|Act|Agreement|Facility|Loan)\b|(?:[-–]| through )\d{4}"
)
_NAMES_YEAR = re.compile(r"(?:\d{4}(?:[-–]| through )|\b[Aa]ct of )$")
_FORECAST = re.compile(r"\b(?:expects?|expected to|anticipates?|forecasts?|guidance|plans? to|intends? to)\b", re.I)
_OPENS_NEXT = re.compile(r"\band (?:an? |the |in |for |at |as of |during )*$")
_LOWER_CASE_NAME = re.compile(r" (?:(?!and|to|in|of|for|the|was|under|from)[a-z-]++ ){0,4}(?:plan|program|notes|act)\b")
_A_NOUN = re.compile(r"\bthe \x00++(?: [a-z-]++){1,4} of $")  # as in "up from the June 30 balance of $5"
_SEQUENTIAL = re.compile(r"\bsequential|\blinked[- ]quarter|quarter[- ]over[- ]quarter", re.IGNORECASE)
_FAR = 70  # characters; a period this far after a number is likely to date something else
_FUTURE_DAYS = 180


Run = list[Mention]  # periods that are listed together


@dataclass(frozen=True, slots=True)
class When:
    period: Period | None
    column: str = ""  # the words for a future period, whose amount is a balance at the report's date


class Dater:
    """Dates the numbers of one sentence. `context` is the periods that the text before it was about."""

    def __init__(
        self,
        text: str,
        mentions: Sequence[Mention],
        sentence: Sequence[Series],
        profile: Profile,
        context: Sequence[Period],
    ) -> None:
        self._text, self._sentence, self._profile, self._context = text, sentence, profile, context
        # The latest date on a lone page is no bound on what it reports.
        self._report_end = profile.period_end if profile.form else None
        self.looks_ahead = bool(_FORECAST.search(text))
        mentions = [mention for mention in mentions if not is_a_name(text, mention)]
        self._future = [mention for mention in mentions if self._is_future(mention)]
        self._runs = self._runs_of([self._as_meant(mention) for mention in mentions if mention not in self._future])
        self._comparative = comparatives(sentence)
        self._back = list(map(quarters_back, sentence, self._comparative))
        self._own = [self._own_run(series) for series in sentence]
        for index in range(1, len(sentence)):
            if self._own[index] is self._own[index - 1] and not self._bracket_run(sentence[index - 1]):
                self._own[index - 1] = None
        for index in reversed(range(1, len(sentence))):
            if sentence[index].goes_with_last and not (self._own[index - 1] or self._back[index - 1]):
                self._own[index - 1], self._back[index - 1] = self._own[index], self._back[index]
        self._comparative = [is_so or bool(back) for is_so, back in zip(self._comparative, self._back, strict=True)]
        compared = [run for run, is_so in zip(self._own, self._comparative, strict=True) if is_so]
        self._main_runs = [run for run in self._runs if run not in compared and not self._is_baseline(run)]
        self.subject = _periods(self._main_runs[0]) if self._main_runs else []
        self.subject = self.subject or list(filter(None, [self._of_own_length()]))

    def dates(self) -> Iterator[list[When]]:
        """For each series, the period of each of its amounts."""
        for index, (series, own) in enumerate(zip(self._sentence, self._own, strict=True)):
            count = len(series.amounts)
            if not own and (due := self._due_words(series)):
                yield [When(self._report_date(), due[min(n, len(due) - 1)]) for n in range(count)]
                continue
            periods = _periods(own) if own else self._borrowed(index)
            if own and len(own) == 1 and own[0].kind == "year" and (self._comparative[index] or self._is_same(own)):
                periods = self._like_main(periods[0], count)
            if count > 1 and len(periods) != count:
                periods = self._listed(series, own) or periods
            if len(periods) != count:
                periods = periods[:1] * count
            yield [When(self._so_far(period)) for period in periods] or [When(None)] * count

    def _is_future(self, mention: Mention) -> bool:
        end = self._report_end
        later = end is not None and (mention.period.start or mention.period.end - timedelta(_FUTURE_DAYS)) > end
        past = end is not None and mention.period.end <= end
        return later or (not past and bool(_DUE.search(self._text, max(0, mention.start - 30), mention.start)))

    def _as_meant(self, mention: Mention) -> Mention:
        """In "at the end of 2024" the year stands for its last day, and "last year's first quarter" is a year back."""
        if not self._text[mention.end - 1].isdigit() and (
            _OF_LAST_YEAR.search(self._text, max(0, mention.start - 32), mention.start)
            or _LAST_YEAR_AFTER.match(self._text, mention.end)
        ):
            mention = replace(mention, period=self._shift(mention.period, -4))
        if _CLOSING.search(self._text, max(0, mention.start - 16), mention.start):
            return replace(mention, period=Period(None, mention.period.end))
        return mention

    def _runs_of(self, mentions: Sequence[Mention]) -> list[Run]:
        runs: list[Run] = []
        for mention in mentions:
            last = runs[-1][-1] if runs else None
            if last and _BETWEEN_DATES.fullmatch(self._text, last.end, max(last.end, mention.start)):
                if last.kind == mention.kind == "year" and last.period.start is None:
                    mention = replace(mention, period=Period(None, mention.period.end))
                runs[-1].append(mention)
            else:
                runs.append([mention])
        return runs

    def _is_baseline(self, run: Run) -> bool:
        """The period that a change is measured from, or that labels a comparative in brackets."""
        labels = self._text.startswith((":", ",", " -", " –"), run[-1].end) and self._text.endswith(
            "(", 0, run[0].start
        )
        return (
            labels or self._is_same(run) or bool(_BASELINE.search(self._text, max(0, run[0].start - 90), run[0].start))
        )

    def _is_same(self, run: Run) -> bool:
        """As in "the same quarter of 2023"."""
        return run[0].kind == "year" and bool(_SAME_PART.search(self._text, max(0, run[0].start - 50), run[0].start))

    def _bracket_run(self, series: Series) -> Run | None:
        """The periods that open the brackets that it stands in, as in "(2023: a loss of £5m)"."""
        opening = (
            run for run in self._runs if run[-1].end <= series.start and self._text.endswith("(", 0, run[0].start)
        )
        return next((run for run in opening if _IN_BRACKET.fullmatch(self._text, run[-1].end, series.start)), None)

    def _own_run(self, series: Series) -> Run | None:
        """The periods that stand hard before the series, as in "(2023: £5m)", or else after it in its clause."""
        for run in self._runs:
            if 0 <= series.start - run[-1].end <= 3 and self._text[run[-1].end : series.start].strip() == ":":
                return run
        if bracketed := self._bracket_run(series):
            return bracketed
        for run in self._runs:
            if series.end <= run[0].start < series.end + len(series.after):
                between = self._text[series.end : run[0].start]
                outranked = len(between) > _FAR and self._runs[0][0].start < series.start
                compared = self._is_baseline(run) and ANY_AGAINST.search(between)
                opens_next = series is not self._sentence[-1] and _OPENS_NEXT.search(between)
                return None if outranked or compared or opens_next or _NEW_CLAUSE.search(between) else run
        return None

    def _borrowed(self, index: int) -> list[Period]:
        """For a series with no period after it: that of its clause, its sentence, its paragraph or the report."""
        series = self._sentence[index]
        if back := self._back[index]:
            return [self._shift(period, -back) for period in self._main() if back == 4 or period.days < 100]
        opening = [run for run in self._main_runs if run not in self._own and run[0].start < series.start]
        if opening and opening[-1][0].start >= series.start - len(series.before):
            return _periods(opening[-1])
        later = next((n for n in range(index + 1, len(self._own)) if self._own[n]), None)
        if self._comparative[index]:
            if later and all(self._comparative[index : later + 1]):
                return _periods(self._own[later] or [])
            return self._named_baseline(series) or [self._shift(period, -self._usual_step()) for period in self._main()]
        if series.before.endswith(" of ") and (named := self._named_baseline(series)) and _A_NOUN.search(series.before):
            return named
        if opening:
            return _periods(opening[-1])
        for run, other in zip(self._own[index + 1 :], self._sentence[index + 1 :], strict=True):
            if run in self._main_runs and not (self._context and other.start - series.end > _FAR):
                return _periods(run or [])
        return self._main()

    def _like_main(self, year: Period, count: int) -> list[Period]:
        """A comparative with a bare year, as in "(2023: £4m)", is for the same part of that year as the main figure."""
        calendar = self._profile.calendar
        wanted = calendar.nearest_quarter_end(year.end).year
        main = (self.subject or list(self._context)) if year.start else []
        years = [calendar.nearest_quarter_end(period.end).year for period in main]
        if wanted in years[1:]:
            return [main[years.index(wanted)]]
        if not (main and years[0] - wanted in (1, 2) and calendar.span(main[0])):
            return [year]
        alike = main if len(main) == count and len(set(years)) == 1 else main[:1]
        return [self._shift(period, 4 * (wanted - years[0])) for period in alike]

    def _named_baseline(self, series: Series) -> list[Period]:
        """In "compared with 2023, when it was $5" the comparative's period comes first."""
        near = (run for run in self._runs if series.start - len(series.before) <= run[0].start < series.start)
        return next((_periods(run) for run in near if self._is_baseline(run)), [])

    def _main(self) -> list[Period]:
        if self._main_runs:
            is_remote = self._main_runs[0][0].start > self._sentence[0].end + 2 * _FAR
            return list(self._context) if is_remote and self._context else self.subject
        if self.subject:
            return self.subject
        if self._runs:
            # Only the period compared with is named, so this one is a year on, or else the next quarter.
            return [self._after(self._runs[0][0].period)]
        # "The plan covers 900 people" is about now, whatever event the sentence before it dated.
        after_event = _PRESENT.search(self._text) and not _PAST.search(self._text)
        return (self._by_tense() if after_event else []) or list(self._context) or self._by_tense()

    def _usual_step(self) -> int:
        """How many quarters back a comparative is, where nothing dates it."""
        is_sequential = _SEQUENTIAL.search(self._text) and not any(self._back) and "year" not in self._text
        return 1 if is_sequential else 4

    def _after(self, baseline: Period) -> Period:
        later, end = self._shift(baseline, 4), self._report_end
        is_too_late = end and baseline.days < 100 and (later.end - end).days > _FUTURE_DAYS // 4
        is_last_quarter = end and 80 < (end - baseline.end).days < 100
        return self._shift(baseline, 1) if is_too_late and is_last_quarter else later

    def _of_own_length(self) -> Period | None:
        """In "sales for the quarter" it is the quarter that the text is about, or else the report's last."""
        end = self._report_end
        if end is None or self.looks_ahead or not has_any(self._text, ("quarter", "year", "month")):
            return None
        if not (named := _OWN_LENGTH.search(self._text)):
            return None
        months, calendar = _MONTHS[(named[1] or named[2]).lower()], self._profile.calendar
        if months == 12 and self._runs:
            return None  # the year that it is compared with tells more
        if known := next((period for period in self._context if round(period.days / 30.4) == months), None):
            return known
        is_reported = months == 3 * calendar.nearest_quarter_end(end).quarter
        return (
            Period.of_months(months, end) if is_reported or (months == 3 and not self._profile.closes_a_year) else None
        )

    def _by_tense(self) -> list[Period]:
        end, calendar = self._report_end, self._profile.calendar
        if end is None:
            return []
        if _THIS_YEAR.search(self._text):
            return [Period.of_months(12, end)] if calendar.nearest_quarter_end(end).quarter == 4 else []
        return [Period(None, end)] if _PRESENT.search(self._text) else []

    def _so_far(self, period: Period) -> Period:
        """A figure for a year that is still running is for the part of it that has passed, unless it is a forecast."""
        end = self._report_end
        if end is None or self.looks_ahead or (period.end - end).days <= _FUTURE_DAYS // 2:
            return period
        return Period(period.start if period.start and period.start < end else None, end)

    def _listed(self, series: Series, own: Run | None) -> list[Period]:
        """The periods that pair off with the amounts, from the nearest list of the right length."""
        count = len(series.amounts)
        fitting = [run for run in self._runs if len(run) == count]
        if fitting:
            return _periods(min(fitting, key=lambda run: abs(run[0].start - series.start)))
        if own and any(self._comparative) and sum(map(bool, self._own)) > 1:
            return []  # each side of the comparison lists several things for one period
        every = [mention.period for run in self._runs for mention in run] or list(self._context)
        return every if len(every) == count else []

    def _due_words(self, series: Series) -> list[str]:
        reach = series.end + len(_NEW_CLAUSE.split(series.after, 1)[0])
        after = [mention for mention in self._future if series.end <= mention.start < reach]
        before = [mention for mention in self._future if mention.start < series.start]
        near = after or (before[-1:] if self.looks_ahead or not self._runs else [])
        return [self._text[mention.start : mention.end] for mention in near]

    def _report_date(self) -> Period | None:
        end = self.subject[0].end if self.subject else self._profile.period_end
        return Period(None, end) if end else None

    def _shift(self, period: Period, quarters: int) -> Period:
        calendar = self._profile.calendar
        if span := calendar.span(period):
            return calendar.period(Span(span.last + quarters, span.quarters))
        step = timedelta(365 * quarters // 4)
        return Period(period.start + step if period.start else None, period.end + step)


def is_a_name(text: str, mention: Mention) -> bool:
    """The year of "the 2019 Notes", or an end of "2016 through 2019", is no figure's period."""
    if mention.kind != "year":
        return mention.kind == "month" and bool(_LOWER_CASE_NAME.match(text, mention.end))
    if text.islower() and _LOWER_CASE_NAME.match(text, mention.end):
        return True
    return bool(
        _YEAR_NAMES.match(text, mention.end) or _NAMES_YEAR.search(text, max(0, mention.start - 14), mention.start)
    )


def _periods(run: Sequence[Mention]) -> list[Period]:
    return [mention.period for mention in run]
