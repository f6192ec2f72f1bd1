"""The text of `rm`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.rm import RmCommand
from gitdocs.features.notes.presenting import Notes
from gitdocs.render.notes import brief, gist
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Notes, command: RmCommand, ws: Workspace) -> Iterable[Line]:
    verb = "Purged" if command.purge else "Removed"
    # The text of a single note is said back, in case it was the wrong one.
    said = [[("  " + gist(note), "dim")] for note in answer.notes if len(answer.notes) == 1 and not command.purge]
    return [*brief(answer.notes, verb), *said] or [[f"{verb}."]]
