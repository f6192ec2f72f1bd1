"""Turning headings into sections, for the readers of Markdown and reStructuredText."""

import re

from msgspec import Struct

from gitdocs.syntax.raw_outline import BOM, Candidate


class Heading(Struct, frozen=True):
    """One heading. Its positions are byte offsets, and its span includes any underline or overline."""

    level: int
    title: str
    start: int
    title_at: int
    end: int


def line_starts(source: bytes) -> list[int]:
    """Return the offset of each line, followed by the length of the text."""
    first = len(source) - len(source.removeprefix(BOM))
    return [first, *(newline.end() for newline in re.finditer(rb"\n", source)), len(source)]


def sections(headings: list[Heading], source: bytes) -> list[Candidate]:
    """Return a section for each heading, which runs to the next heading of the same level or a higher one."""
    candidates = []
    unfinished: list[tuple[int, Candidate]] = []
    for heading in headings:
        while unfinished and unfinished[-1][0] >= heading.level:
            unfinished.pop()[1].end = heading.start
        cut = heading.start, heading.start + len(source[heading.start : heading.end].rstrip())
        title = " ".join(heading.title.split())
        section = Candidate("section", title, heading.start, len(source), heading.title_at, [cut], body=cut[1])
        unfinished.append((heading.level, section))
        candidates.append(section)
    return candidates
