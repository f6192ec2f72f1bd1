from datetime import date, timedelta

import pytest

from gitdocs.features.capture.inbox import dates
from gitdocs.model import days
from gitdocs.model.errors import TdocsError


@pytest.mark.parametrize(
    "text",
    [
        *("2026-01-23", "2026/1/23", "2026.01.23", "20260123", "23.01.2026", "1/23/2026", "23/01/2026"),
        *("23 Jan 2026", "January 23rd, 2026", " 2026-01-23 ", "2026-01-23T23:30:00-05:00"),
    ],
)
def test_spellings_of_a_day(text):
    assert days.day(text) == date(2026, 1, 23)


@pytest.mark.parametrize(("text", "ago"), [("Today", 0), ("yesterday", 1), ("3d", 3), ("2 weeks ago", 14)])
def test_days_counted_back(text, ago):
    assert days.day(text) == date.today() - timedelta(ago)


@pytest.mark.parametrize("text", ["01/02/2026", "2026-02-30", "soon", "", "0001-01-01", "9999-12-31", "March"])
def test_what_is_no_day_or_could_be_two(text):
    with pytest.raises(TdocsError, match=f"'{text}'"):
        days.day(text)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-01-03T10:00:00Z", "2026-01-03 10:00", "2026-01-03t19:00:00+09:00", "Sat, 03 Jan 2026 10:00:00 GMT"),
        *("Jan 3, 2026 10:00 AM", "1767434400", "1767434400000"),
    ],
)
def test_spellings_of_a_time(text):
    assert dates.seconds(text) == 1767434400
