import pytest

from tieout.core.period import Calendar, Span
from tieout.language.periods import complete, find_whens

LATEST = Span.of(2025, 3, 0)  # June 2025, for a year that ends in September


def first_readings(text):
    whens = complete([when for _, _, when in find_whens(text)])
    return [str(when.spans(Calendar(9), LATEST)[0]) for when in whens if when.is_anchored or when.clue.has_length]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FY24", ["fiscal 2024"]),
        ("in '23", ["fiscal 2023"]),
        ("at YE24", ["fiscal 2024"]),
        ("2Q25", ["Q2 fiscal 2025"]),
        ("fiscal Q3 of 2024", ["Q3 fiscal 2024"]),
        ("the quarter ended December 28, 2024", ["Q1 fiscal 2025"]),
        ("the March quarter", ["Q2 fiscal 2025"]),
        ("1H25", ["the first half of fiscal 2025"]),
        ("the back half of FY24", ["the second half of fiscal 2024"]),
        ("9M24", ["the first nine months of fiscal 2024"]),
        ("year to date", ["the first nine months of fiscal 2025"]),
        ("LTM sales through March 2025", ["the 12 months to the end of Q2 fiscal 2025"] * 2),
        ("the latest quarter", ["Q3 fiscal 2025"]),
        ("last year", ["fiscal 2024"]),
        ("Q1 and Q2 2024", ["Q1 fiscal 2024", "Q2 fiscal 2024"]),
        ("over 2021-24", ["fiscal 2021", "fiscal 2024"]),
        ("Q2 2025, not year to date", ["Q2 fiscal 2025"]),
    ],
)
def test_periods_follow_the_companys_calendar(text, expected):
    assert first_readings(text) == expected
