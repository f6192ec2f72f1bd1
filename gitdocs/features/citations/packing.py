"""Fitting passages of text into a budget of tokens."""

import re
from collections.abc import Callable, Sequence

from gitdocs.model.text import CONTROL

_TOKEN = re.compile(rb"[A-Z]?[a-z]{1,4}| {2,4}| (?=\d)|[^ ]")
_CONTROL = re.compile(CONTROL)
_SPELT_OUT = 6
"""A control character is printed as an escape, which takes up to this many tokens."""
_BYTES_A_TOKEN = 4


def tokens(text: str) -> int:
    """Estimate the tokens of a text, erring high because every model counts differently.

    A text never counts more than the sum of its lines.
    """
    data = text.encode()
    return max(len(_TOKEN.findall(data)), -(-len(data) // _BYTES_A_TOKEN)) + _SPELT_OUT * len(_CONTROL.findall(text))


class Passage:
    """Lines under a heading, of which the first few are shown. The heading says how many those are."""

    def __init__(self, heading: Callable[[int], str], lines: Sequence[str], fence: str = "") -> None:
        self.heading = heading
        self.lines = lines
        self.fence = fence
        self.shown = 0
        self.cost = 0
        """The tokens spent on the passage so far. It is 0 until the passage is included."""

    def text(self) -> str:
        return self._frame(self.shown, "".join(line + "\n" for line in self.lines[: self.shown]))

    def _frame(self, shown: int, body: str) -> str:
        fence = self.fence + "\n" if self.fence and shown else ""
        return f"{self.heading(shown)}\n{fence}{body}{fence}\n"

    def grow(self, allowance: int, most: int | None = None, least: int = 1) -> int:
        """Show as many lines, from `least` to `most`, as `allowance` more tokens pay for. Return what that cost."""
        limit, sums = self.cost + allowance, [0]
        for line in self.lines[:most]:
            if len(line) > limit * _BYTES_A_TOKEN or (total := sums[-1] + tokens(line + "\n")) > limit:
                break
            sums.append(total)
        least = min(least, len(self.lines))
        for shown in range(len(sums) - 1, max(least, self.shown + bool(self.cost)) - 1, -1):
            if (cost := sums[shown] + tokens(self._frame(shown, ""))) <= limit:
                spent, self.shown, self.cost = cost - self.cost, shown, cost
                return spent
        return 0
