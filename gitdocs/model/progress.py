"""Reporting the progress of slow work."""

from collections.abc import Callable

ProgressListener = Callable[[str, int, int], None]
"""A function that is told what is being done, how much of it is done, and how much there is."""


class Progress:
    def __init__(self, listener: ProgressListener | None = None) -> None:
        self.listener = listener

    def report(self, doing: str, done: int, total: int) -> None:
        if self.listener:
            self.listener(doing, done, total)
