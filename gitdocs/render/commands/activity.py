"""The text of `activity`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.activity import Activity, ActivityCommand
from gitdocs.render import events
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Activity, command: ActivityCommand, ws: Workspace) -> Iterable[Line]:
    return events.listed(answer.events) if answer.events else [["No note has changed in that time."]]
