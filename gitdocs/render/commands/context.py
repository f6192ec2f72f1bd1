"""The text of `context`."""

from collections.abc import Iterable

from gitdocs.features.citations.commands.context import Context, ContextCommand
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Context, command: ContextCommand, ws: Workspace) -> Iterable[Line]:
    return ([line] for line in answer.text.split("\n")[:-1])
