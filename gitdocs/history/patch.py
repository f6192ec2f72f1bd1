"""Line changes as unified hunks, for an entity's own lines or any other selection."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitdocs.git.lines import Hunk, text_hunks
from gitdocs.history.diff import Side, lines_outside_children
from gitdocs.index.index import Index
from gitdocs.match.hashes import BOM
from gitdocs.model.pieces import LineReader
from gitdocs.model.text import is_binary
from gitdocs.model.version import Spot

_CONTEXT = 3


class Numbered(NamedTuple):
    """Some lines of a file, each with a line end, and the number that each has in the file."""

    text: bytes
    numbers: Sequence[int]


def own_patch(before: Side | None, after: Side | None) -> str:
    """Return the patch of an entity's own lines, without those of its children."""
    sides = [side for side in (before, after) if side]
    if any(is_binary(side.version.source) for side in sides):
        return ""
    return unified(_own_lines(before), _own_lines(after))


def spot_patch(index: Index, before: Spot | None, after: Spot | None) -> str:
    """Return the patch of all the lines of a spot, including those of its children."""
    texts = [index.blobs.read(spot.blob) if spot else b"" for spot in (before, after)]
    if any(map(is_binary, texts)):
        return ""
    old, new = (_lines(text, spot.span if spot else None) for spot, text in zip((before, after), texts, strict=True))
    return unified(old, new)


def _plain(source: bytes) -> bytes:
    """Return the text without a byte order mark, and with a Unix line end after every line."""
    text = source.removeprefix(BOM).replace(b"\r\n", b"\n")
    return text if text[-1:] in (b"", b"\n") else text + b"\n"


def _lines(source: bytes, span: tuple[int, int] | None) -> Numbered:
    text, first = _plain(source), span[0] if span else 1
    text = LineReader(text).read(first - 1, span[1]) if span else text
    return Numbered(text, range(first, first + text.count(b"\n")))


def _own_lines(side: Side | None) -> Numbered:
    if side is None or side.kind == "file":
        return _lines(side.version.source if side else b"", None)
    reader, kept, numbers = LineReader(_plain(side.version.source)), [], array("I")
    for run in lines_outside_children(side.version, side.entity):
        text = reader.read(run.start - 1, run.stop - 1)
        # Blank lines that only part one child from the next belong to neither.
        if filled := len(text.rstrip()):
            start, end = text.rfind(b"\n", 0, len(text) - len(text.lstrip())) + 1, text.index(b"\n", filled) + 1
            kept.append(text[start:end])
            numbers.extend(run[text.count(b"\n", 0, start) : text.count(b"\n", 0, end)])
    return Numbered(b"".join(kept), numbers)


def unified(old: Numbered, new: Numbered) -> str:
    old_lines, new_lines = LineReader(old.text), LineReader(new.text)
    out, body = bytearray(), bytearray()
    old_start = new_start = position = 0
    for hunk, is_last in _grouped(_hunks(old, new)):
        if not body:
            lead = min(_CONTEXT, hunk.old_start)
            old_start, new_start, position = hunk.old_start - lead, hunk.new_start - lead, hunk.old_start - lead
        body += _marked(b" ", old_lines.read(position, hunk.old_start))
        body += _marked(b"-", old_lines.read(hunk.old_start, hunk.old_end))
        body += _marked(b"+", new_lines.read(hunk.new_start, hunk.new_end))
        position = hunk.old_end
        if is_last:
            trail = min(_CONTEXT, len(old.numbers) - position)
            body += _marked(b" ", old_lines.read(position, position + trail))
            spans = _span(old, old_start, position + trail), _span(new, new_start, hunk.new_end + trail)
            out += b"@@ -%s +%s @@\n" % spans
            out += body
            body.clear()
    return out.decode("utf-8", "replace")


def _hunks(old: Numbered, new: Numbered) -> Iterator[Hunk]:
    if old.text and new.text:
        yield from text_hunks(old.text[:-1], new.text[:-1])
    elif old.text or new.text:
        yield Hunk(0, len(old.numbers), 0, len(new.numbers))


def _grouped(found: Iterator[Hunk]) -> Iterator[tuple[Hunk, bool]]:
    """Yield each hunk, and whether it is the last under its heading. Hunks whose context lines meet share a heading."""
    hunk = next(found, None)
    while hunk:
        following = next(found, None)
        yield hunk, following is None or following.old_start - hunk.old_end > 2 * _CONTEXT
        hunk = following


def _marked(mark: bytes, lines: bytes) -> bytes:
    return (mark + lines).replace(b"\n", b"\n" + mark, lines.count(b"\n") - 1) if lines else b""


def _span(lines: Numbered, start: int, end: int) -> bytes:
    return b"%d,%d" % (lines.numbers[start] if start < end else 0, end - start)
