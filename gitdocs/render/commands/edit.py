"""The text of `edit`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.edit import EditCommand
from gitdocs.features.notes.presenting import Notes
from gitdocs.render.notes import brief
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Notes, command: EditCommand, ws: Workspace) -> Iterable[Line]:
    return brief(answer.notes, "Saved")
