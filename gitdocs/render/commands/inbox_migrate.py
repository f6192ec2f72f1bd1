"""The text of `inbox migrate`."""

from collections.abc import Iterable

from gitdocs.features.capture.commands.inbox_migrate import InboxMigrateCommand
from gitdocs.features.capture.runs import Runs
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Runs, command: InboxMigrateCommand, ws: Workspace) -> Iterable[Line]:
    yield from ([f"Migrated {run.path} to {run.schema_version}"] for run in answer.runs)
    if not answer.runs:
        yield ["No run has that version."]
