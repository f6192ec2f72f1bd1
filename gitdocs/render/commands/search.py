"""The text of `search`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.search import SearchCommand
from gitdocs.features.notes.presenting import Listing
from gitdocs.render.notes import listing
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Listing, command: SearchCommand, ws: Workspace) -> Iterable[Line]:
    return listing(answer, "No notes match.")
