"""Privately saved contexts: listing them, bringing back a deleted file, and deleting one for good."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from gitdocs.api.workspace import Workspace
from gitdocs.disk import exclusively
from gitdocs.inbox import contexts, folder
from gitdocs.inbox.contexts import Copy
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os


class Context(Struct, frozen=True):
    name: str
    path: str
    state: Literal["present", "missing", "replaced", "elsewhere"]
    """`replaced` means that another file has its path, and `elsewhere` that it was saved in another worktree."""
    worktree: str
    copy: str
    """The full path of its copy in the private store."""


class Restored(Struct, frozen=True):
    restored: list[str]


class Forgotten(Struct, frozen=True):
    forgotten: list[str]


@contextmanager
def updated(ws: Workspace) -> Iterator[None]:
    """Brings the copies up to date with the user's edits, and keeps other commands from the contexts meanwhile."""
    ws.require_worktree("the inbox")
    with exclusively(ws.repo.home, "inbox-save"):
        contexts.update_copies(ws.repo)
        yield


def list_contexts(ws: Workspace) -> list[Context]:
    with updated(ws):
        return _listed(ws)


def restore(ws: Workspace, names: Sequence[str] = ()) -> Restored:
    """Writes the files of the named contexts anew, or of all that are missing from this worktree. None is replaced."""
    ws.repo.require_writable()
    with updated(ws):
        wanted = _named(ws, names) if names else [it for it in _listed(ws) if it.state == "missing"]
        wanted = [it for it in wanted if it.state != "present"]
        hint = "read or copy the saved text at {}"
        for context in wanted:
            if os.path.lexists(folder.on_disk(ws.repo, context.path)):
                raise TdocsError(f"another file is now at {context.path}", hint.format(context.copy))
        for context in wanted:
            folder.set_excluded(ws.repo, context.path, True)
            folder.require_ignored(ws.repo, context.path, hint.format(context.copy))
            with folder.replacing(ws.repo, context.path) as file:
                file.write(_copies(ws)[context.name].file.read_bytes())
        contexts.update_copies(ws.repo)
    return Restored([context.path for context in wanted])


def forget(ws: Workspace, names: Sequence[str]) -> Forgotten:
    """Deletes private contexts and their copies. A file that git tracks, and any attached notes, stay."""
    repo = ws.repo
    repo.require_writable()
    with updated(ws):
        wanted = _named(ws, names)
        for context in wanted:
            if context.state == "elsewhere" and context.worktree in repo.worktrees():
                raise TdocsError(f"'{context.name}' belongs to the worktree '{context.worktree}'", "forget it there")
        for context in wanted:
            if context.state == "present":
                os.unlink(folder.on_disk(repo, context.path))
            contexts.release(repo, context.name, _copies(ws)[context.name].file.read_bytes())
            # All worktrees share the ignore rule, and another one may have a private file of this name.
            if len(repo.worktrees()) == 1:
                folder.set_excluded(repo, context.path, False)
    return Forgotten([context.path for context in wanted])


def _copies(ws: Workspace) -> dict[str, Copy]:
    """One copy for each name: this worktree's, or else the newest."""
    return {copy.name: copy for copy in reversed(contexts.copies(ws.repo))}


def _listed(ws: Workspace) -> list[Context]:
    present, found = contexts.private_files(ws.repo), []
    for name, copy in sorted(_copies(ws).items()):
        path = contexts.path_of(name)
        state: Literal["present", "missing", "replaced", "elsewhere"]
        if copy.worktree != ws.repo.worktree:
            state = "elsewhere"
        else:
            state = (
                "present" if name in present else "replaced" if os.path.lexists(ws.repo.on_disk(path)) else "missing"
            )
        found.append(Context(name, path, state, copy.worktree, from_os(str(copy.file))))
    return found


def _named(ws: Workspace, names: Sequence[str]) -> list[Context]:
    """A context is named by its name, or by its file's name or path."""
    known, found = {context.name: context for context in _listed(ws)}, {}
    for given in names:
        name = given if given in known else given.rpartition("/")[2].removesuffix(".md")
        if name not in known:
            raise TdocsError(f"no private context '{given}'", "'git tdocs inbox list' shows the saved ones")
        found[name] = known[name]
    return list(found.values())
