"""Logs and blame as text."""

from collections.abc import Iterator

from gitdocs.api.log import Blame, Blamed, Log
from gitdocs.render.changes import Row, marker, wording
from gitdocs.render.places import outline
from gitdocs.render.styled import Line, patch_lines


def _name(author: str | None) -> str:
    return (author or "").partition(" <")[0]


def log(answer: Log, one_target: bool) -> Iterator[Line]:
    if not answer.history:
        yield ["No history." if one_target else "No files are annotated yet."]
    # A note is shown once, under the oldest change that it goes with.
    oldest = {note: number for number, entry in enumerate(answer.history) for note in entry.notes}
    previous = None
    for number, entry in enumerate(answer.history):
        if (entry.commit, entry.date) != previous:
            commit = ((entry.commit or "-" * 8)[:8], "yellow")
            yield [commit, (f" {entry.date[:10]} ", "dim"), entry.subject, (f"  {_name(entry.author)}", "dim")]
        previous = (entry.commit, entry.date)
        mark, style = marker(entry)
        name = "" if one_target and entry.what in (("modified",), ("cosmetic",)) else f"{entry.place.target}  "
        yield ["         ", (f"{mark} ", style), name, (wording(Row(entry, [])), style)]
        for note in entry.notes if one_target else ():
            if oldest[note] == number:
                yield [
                    "           ",
                    ("note ", "dim"),
                    (note[:8], "yellow"),
                    "  ",
                    answer.texts[note].split("\n")[0][:100],
                ]
        if entry.patch:
            yield from patch_lines(entry.patch, ["         "])
            yield []


def blame(answer: Blame) -> Iterator[Line]:
    width = min(20, max((len(_name(entity.author)) for entity in answer.entities), default=0))

    def lead(entity: Blamed) -> Line:
        return [
            ((entity.commit or "-" * 8)[:8], "yellow"),
            f" {entity.date[:10]} {_name(entity.author)[:width]:<{width}}  ",
        ]

    return outline(answer.entities, lead)
