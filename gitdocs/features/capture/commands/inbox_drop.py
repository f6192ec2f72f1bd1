"""Removing runs by name, even those that cannot be read."""

from typing import Annotated

from gitdocs.features.capture.runs import RemovedRuns, find_run, remove_runs
from gitdocs.features.command import Command, Group, Words, argument
from gitdocs.workspace.workspace import Workspace


class InboxDropCommand(Command, frozen=True):
    """Remove runs. What was saved from them stays.

    \b
    Example:
      git tdocs inbox drop 772a0622
    """

    group = Group.CAPTURE
    writes = True
    over_http = False

    runs: Annotated[Words, argument("RUN...")]

    def run(self, ws: Workspace) -> RemovedRuns:
        return remove_runs(ws, list(dict.fromkeys(find_run(ws, run) for run in self.runs)))
