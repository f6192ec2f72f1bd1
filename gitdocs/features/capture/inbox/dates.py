"""The times in transcripts and runs, and the days that users ask for."""

from datetime import date, datetime, time, timedelta

from gitdocs.model.days import moment


def seconds(text: str | None) -> float | None:
    """Since the epoch; None for what is no date."""
    try:
        return moment(text).timestamp() if text else None
    except ValueError:
        return None


def period(since: date, until: date) -> tuple[float, float]:
    """From the first second of one local day to the first second after another."""
    return datetime.combine(since, time()).timestamp(), datetime.combine(until + timedelta(1), time()).timestamp()
