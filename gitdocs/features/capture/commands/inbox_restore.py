"""Bringing back the files of saved contexts. No file is replaced."""

import os
from typing import Annotated

from msgspec import Struct

from gitdocs.features.capture.inbox import contexts, folder
from gitdocs.features.capture.saved_contexts import contexts_named, contexts_now, newest_copies, updated
from gitdocs.features.command import Command, Group, Words, argument
from gitdocs.model.errors import TdocsError
from gitdocs.workspace.workspace import Workspace


class Restored(Struct, frozen=True):
    restored: list[str]


class InboxRestoreCommand(Command, frozen=True):
    """Bring back privately saved contexts whose files were deleted, as by git clean -x.

    Without a name, all that are missing from this worktree come back. A name may also be that of a context which was
    saved in another worktree.

    \b
    Example:
      git tdocs inbox restore
    """

    group = Group.CAPTURE
    writes = True
    over_http = False

    names: Annotated[Words, argument("[NAME]...")] = ()

    def run(self, ws: Workspace) -> Restored:
        ws.repo.require_writable()
        with updated(ws):
            wanted = (
                contexts_named(ws, self.names)
                if self.names
                else [it for it in contexts_now(ws) if it.state == "missing"]
            )
            wanted = [it for it in wanted if it.state != "present"]
            hint = "read or copy the saved text at {}"
            for context in wanted:
                if os.path.lexists(folder.on_disk(ws.repo, context.path)):
                    raise TdocsError(f"another file is now at {context.path}", hint.format(context.copy))
            for context in wanted:
                folder.set_excluded(ws.repo, context.path, True)
                folder.require_ignored(ws.repo, context.path, hint.format(context.copy))
                with folder.replacing(ws.repo, context.path) as file:
                    file.write(newest_copies(ws)[context.name].file.read_bytes())
            contexts.update_copies(ws.repo)
        return Restored([context.path for context in wanted])
