"""The text of `inbox restore`."""

from collections.abc import Iterable

from gitdocs.features.capture.commands.inbox_restore import InboxRestoreCommand, Restored
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Restored, command: InboxRestoreCommand, ws: Workspace) -> Iterable[Line]:
    yield from ([f"Restored {path}"] for path in answer.restored)
    if not answer.restored:
        yield ["Nothing to restore."]
