"""The text of `log`."""

from collections.abc import Iterable

from gitdocs.features.changes.commands.log import Log, LogCommand
from gitdocs.render.changes import DiffRow, marker, wording
from gitdocs.render.places import author_name
from gitdocs.render.styled import Line, patch_lines
from gitdocs.workspace.workspace import Workspace


def text(answer: Log, command: LogCommand, ws: Workspace) -> Iterable[Line]:
    one_target = command.target is not None
    if not answer.history:
        yield ["No history." if one_target else "No files are annotated yet."]
    # A note is shown once, under the oldest change that it goes with.
    oldest = {note: number for number, entry in enumerate(answer.history) for note in entry.notes}
    previous = None
    for number, entry in enumerate(answer.history):
        if (entry.commit, entry.date) != previous:
            commit = ((entry.commit or "-" * 8)[:8], "yellow")
            yield [commit, (f" {entry.date[:10]} ", "dim"), entry.subject, (f"  {author_name(entry.author)}", "dim")]
        previous = (entry.commit, entry.date)
        mark, style = marker(entry)
        name = "" if one_target and entry.what in (("modified",), ("cosmetic",)) else f"{entry.place.target}  "
        yield ["         ", (f"{mark} ", style), name, (wording(DiffRow(entry, [])), style)]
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
