"""Carrying line numbers and byte offsets over an edit, from the old version of a text to the new one."""

from bisect import bisect_right
from itertools import accumulate

from msgspec import Struct

from gitdocs.git import lines as line_diff


class ChangedLines(Struct, frozen=True):
    """One hunk, with lines counted from 1 as an entity's are. Each `stop` is the line after the last."""

    old_first: int
    old_stop: int
    new_first: int
    new_stop: int


class Edit:
    """The hunks between two versions of a text. A change of line endings alone makes no hunk."""

    def __init__(self, old: bytes, new: bytes) -> None:
        self._new = new
        self.old_lines, self._old_starts = _lines(old)
        self.new_lines, self._new_starts = _lines(new)
        self.hunks = _hunks(self.old_lines, self.new_lines)

    def hunk_at_old(self, line: int) -> ChangedLines | None:
        """Return the hunk that removed or replaced this line of the old text, if any."""
        at = bisect_right(self.hunks, line, key=lambda hunk: hunk.old_first)
        return self.hunks[at - 1] if at and line < self.hunks[at - 1].old_stop else None

    def hunk_at_new(self, line: int) -> ChangedLines | None:
        """Return the hunk that added this line of the new text, if any."""
        at = bisect_right(self.hunks, line, key=lambda hunk: hunk.new_first)
        return self.hunks[at - 1] if at and line < self.hunks[at - 1].new_stop else None

    def new_line(self, line: int) -> int:
        """Return the new number of an old line, or of the first line that replaced it."""
        if hunk := self.hunk_at_old(line):
            return hunk.new_first
        at = bisect_right(self.hunks, line, key=lambda hunk: hunk.old_first)
        return line + self.hunks[at - 1].new_stop - self.hunks[at - 1].old_stop if at else line

    def new_start(self, offset: int) -> int:
        """Return the new offset of the start of an old span. Within a hunk, it is the start of the hunk."""
        line = bisect_right(self._old_starts, offset)
        hunk = self.hunk_at_old(line)
        return self.new_span(hunk)[0] if hunk else self._shifted(offset, line)

    def new_end(self, offset: int) -> int:
        """Return the new offset of the end of an old span. Within a hunk, it is the end of the hunk."""
        line = bisect_right(self._old_starts, offset - 1)
        hunk = self.hunk_at_old(line)
        return self.new_span(hunk)[1] if hunk else self._shifted(offset, line)

    def new_span(self, hunk: ChangedLines) -> tuple[int, int]:
        """Return the offsets of a hunk's new text, without the whitespace at either end."""
        start, end = self._new_starts[hunk.new_first - 1], self._new_starts[hunk.new_stop - 1]
        return len(self._new) - len(self._new[start:].lstrip()), len(self._new[:end].rstrip())

    def new_text(self, hunk: ChangedLines) -> bytes:
        return b"\n".join(self.new_lines[hunk.new_first - 1 : hunk.new_stop - 1])

    def line_start(self, line: int) -> int:
        return self._new_starts[line - 1]

    def line_at(self, offset: int) -> int:
        """Return the line that has this offset of the new text."""
        return bisect_right(self._new_starts, offset)

    def kept_share(self, first: int, last: int) -> float:
        """Return the fraction of the text of some old lines that the edit left unchanged."""
        sizes = {line: len(self.old_lines[line - 1].strip()) for line in range(first, last + 1)}
        return sum(size for line, size in sizes.items() if not self.hunk_at_old(line)) / max(sum(sizes.values()), 1)

    def _shifted(self, offset: int, line: int) -> int:
        return self._new_starts[self.new_line(line) - 1] + offset - self._old_starts[line - 1]


def _lines(text: bytes) -> tuple[list[bytes], list[int]]:
    """Return the lines without their endings, and the offset at which each starts."""
    lines = text.split(b"\n")
    return [line.removesuffix(b"\r") for line in lines], [0, *accumulate(len(line) + 1 for line in lines)]


def _hunks(old: list[bytes], new: list[bytes]) -> list[ChangedLines]:
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-at - 1] != new[-at - 1]), shortest - head)
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    if (removed or added) and set(removed).isdisjoint(added):
        # Typing in one place needs no diff, and loading the differ would take longer than the rest of a command.
        hunks = [line_diff.Hunk(0, len(removed), 0, len(added))]
    else:
        hunks = line_diff.hunks(removed, added)
    return [ChangedLines(*(head + 1 + line for line in hunk)) for hunk in hunks]
