"""The text of `inbox drop`."""

from collections.abc import Iterable

from gitdocs.features.capture.commands.inbox_drop import InboxDropCommand
from gitdocs.features.capture.runs import RemovedRuns
from gitdocs.render.inbox import removed
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: RemovedRuns, command: InboxDropCommand, ws: Workspace) -> Iterable[Line]:
    return removed(answer)
