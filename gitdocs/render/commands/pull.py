"""The text of `pull`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.pull import PullCommand
from gitdocs.features.notes.sharing import Shared
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Shared, command: PullCommand, ws: Workspace) -> Iterable[Line]:
    said = f"Received {counted(answer.received, 'note')}" if answer.received else "No new notes"
    yield [f"{said} from {answer.remote}."]
