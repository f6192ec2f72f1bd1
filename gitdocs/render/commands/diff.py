"""The text of `diff`."""

from collections.abc import Iterable

from gitdocs.features.changes.commands.diff import DiffCommand
from gitdocs.features.changes.comparing import Diff
from gitdocs.render import changes
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Diff, command: DiffCommand, ws: Workspace) -> Iterable[Line]:
    if command.format == "markdown":
        from gitdocs.render.markdown import markdown

        return markdown(answer)
    return changes.text(answer)
