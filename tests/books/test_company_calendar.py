from datetime import date

from tieout.books.companies import calendar_of
from tieout.core.ledger import Profile
from tieout.core.period import Calendar
from tieout.ledger.profile import profile_of
from tieout.read import read


def report(form, year, month, day, last_month=None):
    return Profile("Orrel Inc.", form=form, period_end=date(year, month, day), calendar=Calendar(last_month or month))


def test_a_filing_with_no_statements_does_not_upset_the_calendar():
    releases = [report("earnings release", 2031, 4, 30, 1), report("earnings release", 2031, 7, 31, 1)]
    page = "<p>FORM 8-K</p><p>Date of Report: November 3, 2031</p><p>A director resigned as of October 9, 2031.</p>"
    event = profile_of(read(f"<html><body>{page}</body></html>".encode(), "event.html"))
    assert event.calendar.assumed
    assert calendar_of([event, event, event, *releases]) == Calendar(1)


def test_one_misread_release_is_outvoted():
    releases = [report("earnings release", 2031, month, 30, last) for month, last in ((4, 1), (7, 1), (10, 7))]
    assert calendar_of(releases) == Calendar(1)


def test_a_changed_year_end_is_the_latest_report_s():
    old, moved = report("10-K", 2030, 6, 30), report("10-KT", 2030, 12, 31)
    assert calendar_of([moved, old, report("10-Q", 2030, 9, 30, 6)]) == Calendar(12)
