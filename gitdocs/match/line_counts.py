"""How often each line occurs in two texts, without a table of all their lines in memory."""

from collections import Counter
from collections.abc import Iterator
from zlib import crc32

from gitdocs.model import pieces

Counts = Counter[bytes]


def line_counts(old: bytes, new: bytes) -> Iterator[tuple[Counts, Counts]]:
    """Yield the counts of both texts' non-empty lines, one group at a time.

    Equal lines are always in the same group.
    """
    groups = max(len(old), len(new)) // pieces.PIECE_SIZE + 1
    sides = ([old], [new]) if groups == 1 else (_grouped(old, groups), _grouped(new, groups))
    for before, after in zip(*sides, strict=True):
        yield _counts(bytes(before)), _counts(bytes(after))


def _counts(text: bytes) -> Counts:
    counts = Counter(pieces.each_line(text))
    del counts[b""]
    return counts


def _grouped(text: bytes, count: int) -> list[bytearray]:
    groups = [bytearray() for _ in range(count)]
    for batch in pieces.line_batches(text):
        for line, times in Counter(batch).items():
            groups[crc32(line) % count] += (line + b"\n") * times
    return groups
