"""Bringing the index up to date with the working tree. Reads do not depend on a scan, but it makes them fast."""

import os
from typing import Literal

from msgspec import Struct

from gitdocs.disk import exclusively
from gitdocs.features.command import Command, Group
from gitdocs.git import drafts
from gitdocs.graph import update as graph
from gitdocs.index import inventory, live_ref
from gitdocs.model.snapshot import FileChange, Snapshot
from gitdocs.notes.catalog import UNCOMMITTED
from gitdocs.workspace.indexing import indexing, reindex
from gitdocs.workspace.workspace import Workspace


class Scanned(Struct, frozen=True):
    status: Literal["new", "moved", "changed", "deleted"]
    before: str | None
    after: str | None


class Scan(Struct, frozen=True):
    files: list[Scanned]
    parsed: int
    duplicates: list[list[str]]


class ScanCommand(Command, frozen=True):
    """Update the index, and report new, moved, changed and deleted files since the last scan or hook.

    Every command is current without it. It makes them fast, and remembers moves that no commit has recorded yet.

    \b
    Example:
      git tdocs scan
    """

    group = Group.SETUP
    writes = True
    over_http = False

    def run(self, ws: Workspace) -> Scan:
        parsed = ws.index.outlines.parsed
        with indexing(ws):
            reindex(ws)
            changes = _observe(ws)
            if ws.repo.is_writable and not ws.repo.bare:
                live_ref.publish(ws.index, ws.snapshot())
                live_ref.drop_departed(ws.index)
                graph.drop_departed(ws.index)
            duplicates = inventory.duplicates(ws.index)
        annotated: set[str] = set()
        if ws.catalog().refresh():
            ws.settler().prepare_to_send()
            annotated = {
                placement.path for placement in ws.placements().in_files(ws.snapshot(), ws.snapshot().overlay).values()
            }
        keep_drafts(ws, [blob for path in annotated if (blob := ws.snapshot().overlay[path])])
        if ws.repo.is_writable and os.path.isdir(ws.repo.on_disk(".ctx/contexts")):
            from gitdocs.features.capture.saved_contexts import list_contexts

            list_contexts(ws)  # This copies the user's edits of private contexts to where `git clean` cannot reach.
        in_scope = set(
            ws.index.scope.included(path for change in changes for path in (change.old_path, change.new_path))
        )
        files = [_scanned(change) for change in changes if change.old_path in in_scope or change.new_path in in_scope]
        return Scan(files, ws.index.outlines.parsed - parsed, duplicates)


def _observe(ws: Workspace) -> list[FileChange]:
    """Return the changes to files since the last scan, and record the uncommitted ones in the journal."""
    state, name, now = ws.index.state, f"scanned {ws.repo.worktree}", ws.snapshot()
    previous = state.get(name, Snapshot)
    if previous == now:
        return []
    from gitdocs.history import journal
    from gitdocs.history.files import files_since_scan, uncommitted_step

    known = previous is not None and ws.repo.has_commit_of(previous)
    changes = files_since_scan(ws.index, previous if previous and known else Snapshot(None), now)
    # The journal tells what happened on top of one commit.
    uncommitted = changes if previous and previous.commit == now.commit else uncommitted_step(ws.index, now).files
    if state.get("keyed", Snapshot):
        ws.keys().catch_up()  # Keys follow their entities more surely scan by scan than in one large step later.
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
        entries = ws.catalog().notes(ws.catalog().flagged(UNCOMMITTED)).values() if known is None else ()
        from gitdocs.notes.transaction import keep_annotated

        keep_annotated(repo, [anchor for entry in entries for anchor in entry.all_anchors if anchor.uncommitted])
        drafts.set_drafts(repo, set(blobs).union(*others))
        state.set(f"drafts {repo.worktree}", set(blobs))


def _scanned(change: FileChange) -> Scanned:
    if not change.old_blob:
        return Scanned("new", None, change.new_path)
    if not change.new_blob:
        return Scanned("deleted", change.old_path, None)
    return Scanned("changed" if change.old_path == change.new_path else "moved", change.old_path, change.new_path)
