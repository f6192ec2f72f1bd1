"""What several commands of the inbox print."""

from collections.abc import Iterator

from gitdocs.features.capture.inbox import dates
from gitdocs.features.capture.runs import RemovedRuns, Unreadable
from gitdocs.model import days
from gitdocs.render.styled import Line


def removed(answer: RemovedRuns) -> Iterator[Line]:
    yield from ([f"Removed {path}"] for path in answer.removed)
    yield from unreadable_files(answer.unreadable)
    if not answer.removed:
        yield ["Nothing to remove."]


def unreadable_files(files: list[Unreadable]) -> Iterator[Line]:
    return ([("unreadable", "red"), f"  {file.reason}"] for file in files)


def local_time(time: str | None) -> str:
    return time or "" if dates.seconds(time) is None else f"{days.moment(time or '').astimezone():%Y-%m-%d %H:%M}"
