"""Which worktree a document is in. It is found from the file, so any mix of workspace folders and worktrees works."""

import asyncio
import os
from collections.abc import Callable
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar
from urllib.parse import unquote_to_bytes, urlsplit

from gitdocs.features.notes import buffers
from gitdocs.features.notes.buffers import Buffer
from gitdocs.model.text import from_os
from gitdocs.watch.shared_workspace import SharedWorkspace
from gitdocs.workspace.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")


class File(NamedTuple):
    root: str
    path: str


def file_of(uri: str) -> File | None:
    """Return the worktree and path of a URI, or None if it is no file, is outside every worktree, or is in `.git`."""
    parts = urlsplit(uri, allow_fragments=False)
    name = os.fsdecode(unquote_to_bytes(parts.path))
    if parts.scheme != "file" or parts.netloc not in ("", "localhost") or "\0" in name:
        return None
    root = name = os.path.realpath(name)
    while root != (root := os.path.dirname(root)):
        if os.path.lexists(os.path.join(root, ".git")):
            path = os.path.relpath(name, root)
            return None if path.split("/")[0] == ".git" or _is_only_dotfiles(root) else File(root, from_os(path))
    return None


def _is_only_dotfiles(root: str) -> bool:
    """Return whether the worktree is the user's home folder and has no notes.

    Opening some file there must not set off reading all the files that the user has.
    """
    return root == os.path.realpath(os.path.expanduser("~")) and not os.path.isdir(os.path.join(root, ".git", "tdocs"))


class Worktree:
    """A worktree and its open documents. The work is done off the event loop, which keeps reading the editor."""

    def __init__(self, shared: SharedWorkspace) -> None:
        self.shared = shared
        self.buffers: dict[str, Buffer] = {}
        """The open documents, by URI."""
        self.unsaved: set[str] = set()

    async def call(self, function: Callable[Concatenate[Workspace, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(self.shared.call, function, *args, **kwargs)

    async def in_buffer(
        self, uri: str, function: Callable[Concatenate[Workspace, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function as `call` does, on the files as the editor has them.

        A document that is not open is read as it was saved.
        """
        viewed = self.buffers.get(uri)
        if viewed is None:
            return await self.call(function, *args, **kwargs)
        others = [self.buffers[other] for other in self.unsaved - {uri}]

        def run(ws: Workspace) -> T:
            with buffers.editing(ws, viewed, others):
                return function(ws, *args, **kwargs)

        return await self.call(run)
