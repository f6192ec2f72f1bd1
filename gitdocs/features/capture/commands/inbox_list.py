"""Listing the inbox."""

from msgspec.structs import asdict

from gitdocs.features.capture.runs import Runs, list_runs
from gitdocs.features.capture.saved_contexts import SavedContext, list_contexts
from gitdocs.features.command import Command, Group
from gitdocs.workspace.workspace import Workspace


class Inbox(Runs, frozen=True, kw_only=True):
    contexts: list[SavedContext]
    """The contexts that were saved privately."""


class InboxListCommand(Command, frozen=True):
    """List the runs, newest first, and the contexts that were saved privately.

    \b
    Example:
      git tdocs inbox list
    """

    group = Group.CAPTURE
    over_http = False

    def run(self, ws: Workspace) -> Inbox:
        return Inbox(**asdict(list_runs(ws)), contexts=list_contexts(ws))
