"""Sending notes to a remote."""

from typing import Annotated

from gitdocs.features.command import Command, Group, argument
from gitdocs.features.notes.sharing import Shared, Waiting
from gitdocs.git.transport import choose_remote
from gitdocs.notes import sync
from gitdocs.notes.catalog import WAITING
from gitdocs.workspace.committed_anchors import anchor_committed
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace


class PushCommand(Command, frozen=True):
    """Send your notes to a remote, after taking in what is there.

    The remote is tdocs.remote or else origin. Private notes never go, nor does text that you edited away or removed
    before it was first pushed. A note on uncommitted text waits until that text is committed.

    \b
    Example:
      git tdocs push
    """

    group = Group.SHARING
    writes = True
    over_http = False

    remote: Annotated[str | None, argument("[REMOTE]")] = None

    def run(self, ws: Workspace) -> Shared:
        chosen = choose_remote(ws.repo, self.remote)
        anchor_committed(ws)
        sent, received = sync.push(ws.catalog(), ws.index.state, chosen, was_named=self.remote is not None)
        with_recovery(ws, lambda: ws.catalog().refresh())
        waiting = [
            Waiting(entry.id, next(anchor.target for anchor in entry.all_anchors if anchor.uncommitted))
            for entry in ws.catalog().notes(ws.catalog().flagged(WAITING)).values()
        ]
        return Shared(chosen, len(sent), len(received), sorted(waiting, key=lambda each: (each.target, each.note)))
