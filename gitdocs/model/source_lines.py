"""A file's lines for display, each decoded only when it is read."""

from array import array
from codecs import BOM_UTF8
from collections.abc import Sequence
from copy import copy
from itertools import accumulate
from typing import overload

from gitdocs.model.pieces import each_line
from gitdocs.model.text import count_lines


class SourceLines(Sequence[str]):
    """The lines that `source_lines` gives, at a cost of four bytes of memory for each. A slice copies no text."""

    def __init__(self, source: bytes) -> None:
        self._text = source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        self._sizes_before = array("I", accumulate(map(len, each_line(self._text)), initial=0))
        self._numbers = range(count_lines(self._text))

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> "SourceLines": ...

    def __getitem__(self, index: int | slice) -> "str | SourceLines":
        if isinstance(index, slice):
            part = copy(self)
            part._numbers = self._numbers[index]
            return part
        return self._between(self._numbers[index], self._numbers[index])

    def joined(self) -> str:
        """Return the text from the first line to the last."""
        return self._between(self._numbers[0], self._numbers[-1]) if self._numbers else ""

    def _between(self, first: int, last: int) -> str:
        start, end = self._sizes_before[first] + first, self._sizes_before[last + 1] + last
        return self._text[start:end].decode("utf-8", "replace")
