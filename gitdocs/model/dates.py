"""Reading dates in the many forms in which people and their tools write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|(\d{12,13})(?:\.0)?", re.ASCII)
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.")
LONGEST = 80


def readings(said: str) -> list[datetime]:
    """Return the moments that a text can mean.

    There are none if it is no date, and two if either the day or the month could come first. A time without a zone is
    taken as UTC.
    """
    try:
        return sorted({each.replace(tzinfo=each.tzinfo or UTC) for each in _parsed(said)}, key=_in_utc)
    except (ValueError, ArithmeticError):
        return []


def _in_utc(moment: datetime) -> datetime:
    """Convert a moment to UTC. This raises OverflowError at either end of the calendar."""
    return moment.astimezone(UTC)


def _parsed(said: str) -> list[datetime]:
    if not said:
        return []
    if epoch := _EPOCH.fullmatch(said):
        return [datetime.fromtimestamp(float(said) / (1000 if epoch[1] else 1), UTC)]
    with suppress(ValueError):
        return [datetime.fromisoformat(said)]
    from dateutil.parser import parse

    # Two defaults show whether the text gives the year, the month and the day itself.
    defaults = (datetime(2000, 1, 1), datetime(2004, 3, 2))
    found = []
    for day_first in [False] if _YEAR_FIRST.match(said) else [True] if _DOTTED.match(said) else [False, True]:
        one, other = (parse(said[: LONGEST + 1], default=d, dayfirst=day_first, tzinfos=_zone) for d in defaults)
        if one != other or len(said) > LONGEST:
            raise ValueError(said)
        found.append(one)
    return found


def _zone(name: str | None, offset: int | None) -> int | None:
    """Return a time zone's offset. A name alone is refused, as CST and IST mean different zones in different places."""
    if name and offset is None:
        raise ValueError(name)
    return offset
