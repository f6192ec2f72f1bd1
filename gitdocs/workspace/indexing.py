"""Bringing the graph and the list of files up to date with the working tree."""

from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

from gitdocs.disk import exclusively
from gitdocs.graph import update as graph
from gitdocs.index import inventory
from gitdocs.model.text import encode
from gitdocs.workspace.recovery import rebuild
from gitdocs.workspace.workspace import Workspace


@contextmanager
def indexing(ws: Workspace) -> Iterator[None]:
    """One process indexes a worktree at a time."""
    with exclusively(ws.repo.home, f"index-{crc32(encode(ws.repo.worktree)):08x}"):
        yield


def reindex(ws: Workspace) -> None:
    """Bring the index up to date with the working tree. The caller must be within `indexing`."""
    if ws.index.outlines.retry_failed_parses():
        rebuild(ws)  # Edges and placements were worked out without that file.
    graph.update(ws.index, ws.snapshot())  # first, as parsing for references gives the outlines too
    inventory.update(ws.index, ws.snapshot())
