"""The text of `list`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.list import ListCommand
from gitdocs.features.notes.presenting import Listing
from gitdocs.render.notes import NO_NOTES, listing
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Listing, command: ListCommand, ws: Workspace) -> Iterable[Line]:
    return listing(answer, "No notes match." if command.paths or command.has_filters else NO_NOTES)
