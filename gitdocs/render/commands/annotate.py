"""The text of `annotate`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.annotate import AnnotateCommand
from gitdocs.features.notes.presenting import Notes
from gitdocs.render.notes import brief
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Notes, command: AnnotateCommand, ws: Workspace) -> Iterable[Line]:
    return brief(answer.notes, "Saved", command.private) if answer.notes else [["Nothing to save."]]
