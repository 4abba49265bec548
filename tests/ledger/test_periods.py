from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.core.period import Calendar, Period
from tieout.ledger.periods import find_periods

seeded = settings(derandomize=True, deadline=None, database=None)
days = st.dates(date(1990, 1, 1), date(2060, 12, 31))
Q2, H1, YEAR = "2031-04-01..2031-06-30", "2031-01-01..2031-06-30", "2031-01-01..2031-12-31"


def periods(text, calendar=None, report_end=None):
    found = (mention.period for mention in find_periods(text, calendar or Calendar(), report_end))
    return [f"{period.start}..{period.end}" if period.start else str(period.end) for period in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("three and six months ended June 30, 2031", [Q2, H1]),
        ("three months ended June 30, 2031 and 2030", [Q2, "2030-04-01..2030-06-30"]),
        ("as of june 30 and march 31 , 2031", ["2031-06-30", "2031-03-31"]),
        ("december 312031", ["2031-12-31"]),
        ("year to 31 March 2031", ["2030-04-01..2031-03-31"]),
        ("thirty-nine weeks ended Nov. 1, 2031", ["2031-02-02..2031-11-01"]),
        ("Q2 2031, 2Q31, Q2'31, FY31 Q2, the second quarter of 2031", [Q2] * 5),
        ("H1 2031; the fiscal six months of 2031; Q2 YTD 2031; six months Q2 2031", [H1] * 4),
        ("fiscal 2031, FY31 or 2030/31", [YEAR] * 3),
        ("2031-06-30, 6/30/31, 30.06.2031, 30-Jun-31", ["2031-06-30"] * 4),
        ("the period from April 1, 2031 to June 30, 2031", [Q2]),
        ("from December 31, 2030 to June 30, 2031", ["2030-12-31", "2031-06-30"]),
        ("$2031, 2,031, 2031 million, 2031%, 20.31 or 2031-13-45", []),
    ],
)
def test_phrases(text, expected):
    assert periods(text) == expected


def test_fiscal_names_follow_the_calendar():
    retailer = Calendar(last_month=1, name_offset=-1)
    assert periods("fiscal 2030", retailer) == ["2030-02-01..2031-01-31"]
    assert periods("Q1 2031", retailer) == ["2031-02-01..2031-04-30"]


def test_a_phrase_with_no_year_needs_the_report_date():
    assert periods("in the fourth quarter") == []
    assert periods("in the fourth quarter", report_end=date(2031, 6, 30)) == ["2030-10-01..2030-12-31"]


@seeded
@given(days, st.sampled_from(["%B %d, %Y", "%d %B %Y", "%b. %d %Y", "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y"]), st.booleans())
def test_any_date_is_found_where_it_is_printed(day, form, lower):
    printed = day.strftime(form).lower() if lower else day.strftime(form)
    text = f"İt stood at $1,250 on {printed}, down 4%."
    [mention] = find_periods(text, Calendar())
    assert (mention.period, text[mention.start : mention.end]) == (Period(None, day), printed)


@seeded
@given(days, st.sampled_from([12, 13, 16, 26, 39, 52, 53]))
def test_weeks_are_counted_exactly(day, weeks):
    [mention] = find_periods(f"{weeks} weeks ended {day:%B %d, %Y}", Calendar())
    assert (mention.period.end, mention.period.days) == (day, 7 * weeks)


WORDS = ("June", "Feb", "30", "31,", "00", "2031", "1999", "Q4", "H2", "fiscal", "six", "months", "ended", "and", "YTD")


@seeded
@given(st.lists(st.sampled_from(WORDS), max_size=9), st.sampled_from(" -/"), st.integers(1, 12))
def test_any_jumble_gives_only_sound_periods(words, separator, last_month):
    text = separator.join(words)
    for mention in find_periods(text, Calendar(last_month), date(2031, 6, 30)):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.period.start is None or mention.period.start <= mention.period.end
