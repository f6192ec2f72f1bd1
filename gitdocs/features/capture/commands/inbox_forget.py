"""Deleting saved contexts and their copies. A file that git tracks stays."""

import os
from typing import Annotated

from msgspec import Struct

from gitdocs.features.capture.inbox import contexts, folder
from gitdocs.features.capture.saved_contexts import contexts_named, newest_copies, updated
from gitdocs.features.command import Command, Group, Words, argument
from gitdocs.model.errors import TdocsError
from gitdocs.workspace.workspace import Workspace


class Forgotten(Struct, frozen=True):
    forgotten: list[str]


class InboxForgetCommand(Command, frozen=True):
    """Delete privately saved contexts for good. Notes that were attached with them stay.

    \b
    Example:
      git tdocs inbox forget cookie-expiry
    """

    group = Group.CAPTURE
    writes = True
    over_http = False

    names: Annotated[Words, argument("NAME...")]

    def run(self, ws: Workspace) -> Forgotten:
        repo = ws.repo
        repo.require_writable()
        with updated(ws):
            wanted = contexts_named(ws, self.names)
            for context in wanted:
                if context.state == "elsewhere" and context.worktree in repo.worktrees():
                    raise TdocsError(
                        f"'{context.name}' belongs to the worktree '{context.worktree}'", "forget it there"
                    )
            for context in wanted:
                if context.state == "present":
                    os.unlink(folder.on_disk(repo, context.path))
                contexts.release(repo, context.name, newest_copies(ws)[context.name].file.read_bytes())
                # All worktrees share the ignore rule, and another one may have a private file of this name.
                if len(repo.worktrees()) == 1:
                    folder.set_excluded(repo, context.path, False)
        return Forgotten([context.path for context in wanted])
