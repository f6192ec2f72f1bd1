"""The text of `inbox forget`."""

from collections.abc import Iterable

from gitdocs.features.capture.commands.inbox_forget import Forgotten, InboxForgetCommand
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Forgotten, command: InboxForgetCommand, ws: Workspace) -> Iterable[Line]:
    return ([f"Forgot {path}"] for path in answer.forgotten)
