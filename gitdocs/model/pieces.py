"""Reading a text a piece at a time.

A list of all the lines or words of a text takes up to fifty times the memory of the text. These functions make such
lists for one piece at a time. Most files are a single piece.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import AnyStr

PIECE_SIZE = 1 << 17
_STRIDE = 1 << 12
"""Lines are counted, and texts compared, in steps of this many bytes."""


def pieces(text: AnyStr, boundary: re.Pattern[AnyStr]) -> Iterator[AnyStr]:
    """Yield the text in pieces of about `PIECE_SIZE`. Each piece but the first starts with a match of `boundary`."""
    start = 0
    while found := boundary.search(text, start + PIECE_SIZE):
        yield text[start : found.start()]
        start = found.start()
    yield text[start:]


def line_batches(text: bytes) -> Iterator[list[bytes]]:
    """Yield the lines of `text.split(b"\\n")`, in one list for each piece."""
    start = 0
    while (end := text.find(b"\n", start + PIECE_SIZE)) >= 0:
        yield text[start:end].split(b"\n")
        start = end + 1
    yield text[start:].split(b"\n")


def each_line(text: bytes) -> Iterator[bytes]:
    """Yield the lines of `text.split(b"\\n")`, one at a time."""
    return chain.from_iterable(line_batches(text))


def joined(lines: Iterable[bytes]) -> bytes:
    """Return the lines as one text, with a line end after each."""
    return b"\n".join([*lines, b""])


def skip_lines(text: bytes, count: int, start: int = 0) -> int:
    """Return the offset that lies `count` line ends after `start`, or the end of the text if it has fewer."""
    while count > 0 and start < len(text):
        block = text[start : start + _STRIDE]
        found = block.count(b"\n")
        if found >= count:
            return start + len(block) - len(block.split(b"\n", count)[-1])
        count, start = count - found, start + len(block)
    return start


def common_start(one: bytes, other: bytes, one_at: int = 0, other_at: int = 0) -> int:
    """Return the size in bytes of the whole lines that two texts have in common, from an offset in each."""
    size, step = 0, _STRIDE
    while step:
        block = one[one_at + size : one_at + size + step]
        if len(block) == step and other.startswith(block, other_at + size):
            size += step
        else:
            step //= 2
    return max(0, one.rfind(b"\n", one_at, one_at + size) + 1 - one_at)


def common_end(one: bytes, other: bytes) -> int:
    """Return the size in bytes of the whole lines that both texts end with. Every line of both must have a line end."""
    backwards = (text[-2::-1] + b"\n" if text else b"" for text in (one, other))
    return common_start(next(backwards), next(backwards))


class LineReader:
    """Reads stretches of a text's lines in one pass. Lines count from 0, and each call starts at or after the last."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._line = self._offset = 0

    def read(self, start: int, end: int) -> bytes:
        """Return the lines from `start` up to `end`, with their line ends."""
        if end <= start:
            return b""
        begin = skip_lines(self._text, start - self._line, self._offset)
        self._line, self._offset = end, skip_lines(self._text, end - start, begin)
        return self._text[begin : self._offset]
