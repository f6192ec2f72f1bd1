"""The contexts that were saved privately, and whether their files are still there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from gitdocs.disk import exclusively
from gitdocs.features.capture.inbox import contexts
from gitdocs.features.capture.inbox.contexts import Copy
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os
from gitdocs.workspace.workspace import Workspace


class SavedContext(Struct, frozen=True):
    name: str
    path: str
    state: Literal["present", "missing", "replaced", "elsewhere"]
    """`replaced` means that another file has its path, and `elsewhere` that it was saved in another worktree."""
    worktree: str
    copy: str
    """The full path of the context's copy in the private store."""


@contextmanager
def updated(ws: Workspace) -> Iterator[None]:
    """Bring the copies up to date with the user's edits, and lock the contexts against other commands meanwhile."""
    ws.require_worktree("the inbox")
    with exclusively(ws.repo.home, "inbox-save"):
        contexts.update_copies(ws.repo)
        yield


def list_contexts(ws: Workspace) -> list[SavedContext]:
    with updated(ws):
        return contexts_now(ws)


def newest_copies(ws: Workspace) -> dict[str, Copy]:
    """Return one copy for each name: this worktree's, or else the newest."""
    return {copy.name: copy for copy in reversed(contexts.copies(ws.repo))}


def contexts_now(ws: Workspace) -> list[SavedContext]:
    present, found = contexts.private_files(ws.repo), []
    for name, copy in sorted(newest_copies(ws).items()):
        path = contexts.path_of(name)
        state: Literal["present", "missing", "replaced", "elsewhere"]
        if copy.worktree != ws.repo.worktree:
            state = "elsewhere"
        else:
            state = (
                "present" if name in present else "replaced" if os.path.lexists(ws.repo.on_disk(path)) else "missing"
            )
        found.append(SavedContext(name, path, state, copy.worktree, from_os(str(copy.file))))
    return found


def contexts_named(ws: Workspace, names: Sequence[str]) -> list[SavedContext]:
    """Return the contexts that the user names, each by its name or by its file's name or path."""
    known, found = {context.name: context for context in contexts_now(ws)}, {}
    for given in names:
        name = given if given in known else given.rpartition("/")[2].removesuffix(".md")
        if name not in known:
            raise TdocsError(f"no private context '{given}'", "'git tdocs inbox list' shows the saved ones")
        found[name] = known[name]
    return list(found.values())
