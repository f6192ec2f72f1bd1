"""Bringing everything up to date with the working tree. Reads do not depend on it; it makes them fast."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from zlib import crc32

from msgspec import Struct

from gitdocs.api.healing import healing, rebuild
from gitdocs.api.settling import settle
from gitdocs.api.workspace import Workspace
from gitdocs.disk import exclusively
from gitdocs.git import drafts
from gitdocs.graph import update as graph
from gitdocs.index import inventory, live
from gitdocs.model.snapshot import FileChange, Snapshot
from gitdocs.model.text import encode
from gitdocs.notes.catalog import UNCOMMITTED
from gitdocs.notes.draft import keep_annotated


class Scanned(Struct, frozen=True):
    status: Literal["new", "moved", "changed", "deleted"]
    before: str | None
    after: str | None


class Scan(Struct, frozen=True):
    files: list[Scanned]
    parsed: int
    duplicates: list[list[str]]


@healing
def scan(ws: Workspace) -> Scan:
    """Reports what changed since the last scan or hook."""
    parsed = ws.index.parsed
    with indexing(ws):
        reindex(ws)
        changes = _observe(ws)
        if ws.repo.is_writable and not ws.repo.bare:
            live.publish(ws.index, ws.live)
            live.drop_departed(ws.index)
            graph.drop_departed(ws.index)
        duplicates = inventory.duplicates(ws.index)
    annotated: set[str] = set()
    if ws.catalog.refresh():
        settle(ws)
        annotated = {placement.path for placement in ws.placements.in_files(ws.live, ws.live.overlay).values()}
    keep_drafts(ws, [blob for path in annotated if (blob := ws.live.overlay[path])])
    if ws.repo.is_writable and os.path.isdir(ws.repo.on_disk(".ctx/contexts")):
        from gitdocs.api.contexts import list_contexts

        list_contexts(ws)  # This copies the user's edits of private contexts to where `git clean` cannot reach.
    in_scope = set(ws.index.in_scope(path for change in changes for path in (change.old_path, change.new_path)))
    files = [_scanned(change) for change in changes if change.old_path in in_scope or change.new_path in in_scope]
    return Scan(files, ws.index.parsed - parsed, duplicates)


@contextmanager
def indexing(ws: Workspace) -> Iterator[None]:
    """One process indexes a worktree at a time."""
    with exclusively(ws.repo.home, f"index-{crc32(encode(ws.repo.worktree)):08x}"):
        yield


def reindex(ws: Workspace) -> None:
    """The caller is `indexing`."""
    if ws.index.mishaps_have_passed():
        rebuild(ws)  # Edges and placements were worked out without that file.
    graph.update(ws.index, ws.live)  # first, as parsing for references gives the outlines too
    inventory.update(ws.index, ws.live)


def _observe(ws: Workspace) -> list[FileChange]:
    state, name, now = ws.index.state, f"scanned {ws.repo.worktree}", ws.live
    previous = state.get(name, Snapshot)
    if previous == now:
        return []
    from gitdocs.history import journal
    from gitdocs.history.files import files_since_scan, uncommitted_step

    known = previous is not None and ws.index.is_intact(previous)
    changes = files_since_scan(ws.index, previous if previous and known else Snapshot(None), now)
    # The journal tells what happened on top of one commit.
    uncommitted = changes if previous and previous.commit == now.commit else uncommitted_step(ws.index, now).files
    if state.get("keyed", Snapshot):
        ws.keys.catch_up()  # Handing keys on scan by scan is surer than in one leap later.
    with state.transaction():
        journal.record(ws.index, now, uncommitted)
        state.set(name, now)
    return changes


def keep_drafts(ws: Workspace, blobs: list[str]) -> None:
    """Keep a copy of these uncommitted files until this worktree's next scan, and of no others.

    They are the files with notes. If one is moved and edited before its commit, the next scan can still recognise it.
    """
    repo, state = ws.repo, ws.index.state
    known = state.get(f"drafts {repo.worktree}", set[str])
    if not repo.is_writable or known == set(blobs):
        return
    with exclusively(repo.home, "drafts"):
        others = (state.get(f"drafts {name}", set[str]) or () for name in repo.worktrees() if name != repo.worktree)
        # Version 0.1.0 kept the uncommitted text of some notes only as a draft.
        entries = ws.catalog.entries(ws.catalog.flagged(UNCOMMITTED)).values() if known is None else ()
        keep_annotated(repo, [anchor for entry in entries for anchor in entry.all_anchors if anchor.uncommitted])
        drafts.set_drafts(repo, set(blobs).union(*others))
        state.set(f"drafts {repo.worktree}", set(blobs))


def _scanned(change: FileChange) -> Scanned:
    if not change.old_blob:
        return Scanned("new", None, change.new_path)
    if not change.new_blob:
        return Scanned("deleted", change.old_path, None)
    return Scanned("changed" if change.old_path == change.new_path else "moved", change.old_path, change.new_path)
