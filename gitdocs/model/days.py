"""The days and times that users type."""

import re
from datetime import date, datetime, timedelta

from gitdocs.model.dates import LONGEST, readings
from gitdocs.model.errors import TdocsError

_AGO = re.compile(r"(\d{1,4})[ .]?(d|days?|w|weeks?)(?:[ .]ago)?")
FIRST_DAY = date(1970, 1, 1)


def moment(text: str) -> datetime:
    """Parse a date or time, as UTC if it gives no zone. Raises ValueError if the text is no date or could be two."""
    found = readings(text.strip())
    if len(found) > 1:
        raise ValueError(f"'{text}' could be {found[0].date()} or {found[1].date()}")
    if not found or not FIRST_DAY.year <= found[0].year < 9000:
        raise ValueError(f"'{text[:LONGEST]}' is not a date from 1970 on")
    return found[0]


def day(text: str) -> date:
    """Parse a day that the user typed: a date, `today`, `yesterday`, `3d` or `2 weeks ago`."""
    plain = text.strip().lower()
    if plain in ("today", "yesterday"):
        return date.today() - timedelta(plain == "yesterday")
    if ago := _AGO.fullmatch(plain):
        return max(FIRST_DAY, date.today() - timedelta(int(ago[1]) * (7 if ago[2][0] == "w" else 1)))
    try:
        return moment(text).date()
    except ValueError as error:
        raise TdocsError(str(error), "write it as 2026-01-31, today, yesterday or 7d") from None
