"""Line differences by git's own algorithm, without starting a process."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gitdocs.model.pieces import common_end, common_start, each_line, line_batches, skip_lines

MOST_LINES = 100_000
"""Git's algorithm takes some hundred bytes for each line, so longer texts are given to it in parts."""
WINDOW_LINES = 4096
_LANDMARK_PLACES = 1024
_LINES_A_PLACE = 8


class Hunk(NamedTuple):
    """Old lines `[old_start:old_end]` became new lines `[new_start:new_end]`, counted from 0."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Return the stretches in which two sequences of lines differ."""
    if old == new:
        return []
    import pygit2

    numbers: dict[Hashable, bytes] = {}
    texts = [b"".join(numbers.setdefault(line, b"%d\n" % len(numbers)) for line in side) for side in (old, new)]
    patch = pygit2.Patch.create_from(texts[0], texts[1], flag=pygit2.enums.DiffOption.PATIENCE, context_lines=0)
    found = []
    for hunk in patch.hunks:
        # An empty side names the line before it, where a filled one names its first.
        old_start, new_start = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        found.append(Hunk(old_start, old_start + hunk.old_lines, new_start, new_start + hunk.new_lines))
    return found


def text_hunks(old: bytes, new: bytes) -> Iterator[Hunk]:
    """Yield the hunks between the lines of `old.split(b"\\n")` and those of `new`, for texts of any size.

    Very long texts are cut at lines that both have exactly once, and the parts are compared one by one.
    """
    if old == new:
        return iter(())
    if max(old.count(b"\n"), new.count(b"\n")) < MOST_LINES:
        return iter(hunks(old.split(b"\n"), new.split(b"\n")))
    return _merged(_by_parts(old + b"\n", new + b"\n"))


def _by_parts(old: bytes, new: bytes) -> Iterator[Hunk]:
    old_line = new_line = 0
    for (old_at, new_at), (old_end, new_end) in pairwise([(0, 0), *_landmarks(old, new), (len(old), len(new))]):
        before, after = old[old_at:old_end], new[new_at:new_end]
        if before != after:
            start = common_start(before, after)
            end = common_end(before[start:], after[start:])
            yield from _by_windows(before[: len(before) - end], after[: len(after) - end], old_line, new_line)
        old_line, new_line = old_line + before.count(b"\n"), new_line + after.count(b"\n")


def _landmarks(old: bytes, new: bytes) -> list[tuple[int, int]]:
    """Return the offsets in both texts of some evenly spread lines that each has exactly once, in the same order."""
    sample: set[bytes] = set()
    start = 0
    while start < len(old):
        # Neighbouring lines are taken together, so that records of a fixed size do not always give the same line.
        end = skip_lines(old, _LINES_A_PLACE, start)
        sample.update(old[start:end].split(b"\n"))
        start = skip_lines(old, 1, max(end - 1, start + len(old) // _LANDMARK_PLACES))
    for text in (old, new):
        counts = Counter(filter(sample.__contains__, each_line(text)))
        sample = {line for line, count in counts.items() if count == 1 and line}
    before, after = _offsets(old, sample), _offsets(new, sample)
    order = list(before)
    moved = {line for hunk in hunks(order, list(after)) for line in order[hunk.old_start : hunk.old_end]}
    return [(before[line], after[line]) for line in order if line not in moved]


def _offsets(text: bytes, wanted: set[bytes]) -> dict[bytes, int]:
    """Return the offset at which each of the wanted lines starts, in the order of the text."""
    found, start = {}, 0
    for batch in line_batches(text) if wanted else ():
        block = b"\n".join([b"", *batch, b""])
        for line in filter(wanted.__contains__, batch):
            found[line] = start + block.index(b"\n" + line + b"\n")
        start += len(block) - 1
    return found


def _by_windows(old: bytes, new: bytes, old_line: int, new_line: int) -> Iterator[Hunk]:
    """Compare two texts `WINDOW_LINES` lines at a time. `old_line` and `new_line` number their first lines."""
    old_at = new_at = 0
    while old_at < len(old) or new_at < len(new):
        same = common_start(old, new, old_at, new_at)
        skipped = old.count(b"\n", old_at, old_at + same)
        old_at, new_at, old_line, new_line = old_at + same, new_at + same, old_line + skipped, new_line + skipped
        old_end, new_end = skip_lines(old, WINDOW_LINES, old_at), skip_lines(new, WINDOW_LINES, new_at)
        before, after = old[old_at:old_end].split(b"\n")[:-1], new[new_at:new_end].split(b"\n")[:-1]
        old_done, new_done = len(before), len(after)
        is_last = (old_end, new_end) == (len(old), len(new))
        is_rewritten = (before or after) and set(before).isdisjoint(after)
        for hunk in [Hunk(0, old_done, 0, new_done)] if is_rewritten else hunks(before, after):
            # A hunk late in the window may be due to the window's edge, so the next window starts with it.
            if not is_last and 2 * max(hunk.old_start, hunk.new_start) >= WINDOW_LINES:
                old_done, new_done = hunk.old_start, hunk.new_start
                break
            yield Hunk(
                old_line + hunk.old_start, old_line + hunk.old_end, new_line + hunk.new_start, new_line + hunk.new_end
            )
        old_at, new_at = skip_lines(old, old_done, old_at), skip_lines(new, new_done, new_at)
        old_line, new_line = old_line + old_done, new_line + new_done


def _merged(found: Iterable[Hunk]) -> Iterator[Hunk]:
    """Yield the hunks, joining those that touch each other."""
    held = None
    for hunk in found:
        if held and held.old_end == hunk.old_start:
            held = held._replace(old_end=hunk.old_end, new_end=hunk.new_end)
            continue
        if held:
            yield held
        held = hunk
    if held:
        yield held
