"""Taking notes from a remote."""

from typing import Annotated

from gitdocs.features.command import Command, Group, argument
from gitdocs.features.notes.sharing import Shared
from gitdocs.git.transport import choose_remote
from gitdocs.notes import sync
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace


class PullCommand(Command, frozen=True):
    """Fetch a remote's notes and merge them with yours. Nothing is lost on either side.

    After 'git tdocs init', a plain 'git pull' or 'git fetch' does this too.

    \b
    Example:
      git tdocs pull upstream
    """

    group = Group.SHARING
    writes = True
    over_http = False

    remote: Annotated[str | None, argument("[REMOTE]")] = None

    def run(self, ws: Workspace) -> Shared:
        chosen = choose_remote(ws.repo, self.remote)
        received = sync.pull(ws.catalog(merge_fetched=False), ws.index.state, chosen)
        with_recovery(ws, lambda: ws.catalog().refresh())
        return Shared(chosen, 0, len(received))
