"""The times in transcripts and runs."""

from datetime import date, datetime, time, timedelta

from gitdocs.model.days import moment


def seconds(text: str | None) -> float | None:
    """Return a time as seconds since the epoch, or None if the text is no date."""
    try:
        return moment(text).timestamp() if text else None
    except ValueError:
        return None


def period(since: date, until: date) -> tuple[float, float]:
    """Return the first second of the local day `since`, and the first second after the day `until`."""
    return datetime.combine(since, time()).timestamp(), datetime.combine(until + timedelta(1), time()).timestamp()
