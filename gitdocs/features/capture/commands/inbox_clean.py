"""Removing expired runs."""

import time
from typing import Annotated

from msgspec.structs import replace

from gitdocs.features.capture.inbox import folder
from gitdocs.features.capture.runs import DAY, RemovedRuns, list_runs, remove_runs
from gitdocs.features.command import Command, Group, option
from gitdocs.workspace.workspace import Workspace


class InboxCleanCommand(Command, frozen=True):
    """Remove the runs that were captured more than 7 days ago.

    \b
    Example:
      git tdocs inbox clean
    """

    group = Group.CAPTURE
    writes = True
    over_http = False

    everything: Annotated[bool, option("--all", "Remove every run, however new.")] = False

    def run(self, ws: Workspace) -> RemovedRuns:
        """Remove the expired runs. The age of a run that cannot be read is not known, so it stays."""
        found = list_runs(ws)
        folder.remove_leftovers(ws.repo, time.time() - DAY)
        if self.everything:
            return remove_runs(ws, folder.run_files(ws.repo))
        return replace(remove_runs(ws, [run.path for run in found.runs if run.expired]), unreadable=found.unreadable)
