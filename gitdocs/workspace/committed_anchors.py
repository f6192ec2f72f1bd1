"""Anchoring the notes on uncommitted text to the commit that now has their targets."""

from msgspec.structs import replace

from gitdocs.disk import exclusively
from gitdocs.follow.values import Subject, subjects_of
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.notes import withholding
from gitdocs.notes.catalog import UNCOMMITTED, WAITING
from gitdocs.notes.fold import StoredNote
from gitdocs.notes.records import ANCHOR
from gitdocs.workspace.workspace import Workspace


def anchor_committed(ws: Workspace) -> None:
    """Only the clone where the text was written does this, so that teammates do not each add the same anchor."""
    withholding.review(ws.catalog(), ws.index.state)
    if not ws.repo.is_writable or not ws.catalog().flagged(UNCOMMITTED):
        return
    with exclusively(ws.repo.home, "settle"):
        ws.catalog().refresh()
        waiting = set(ws.catalog().flagged(WAITING))
        entries = [
            entry
            for entry in ws.catalog().notes(ws.catalog().flagged(UNCOMMITTED)).values()
            if entry.id in waiting or any(it.uncommitted and ws.repo.private.id_of(it.blob) for it in entry.all_anchors)
        ]
        committed = _committed_anchors(ws, entries) if entries else {}
        if not committed:
            return
        transaction = ws.begin(identified=False)
        for entry in entries:
            if Subject(entry.id) in committed:
                transaction.restate(entry, ANCHOR, committed[Subject(entry.id)])
            links = tuple(
                replace(link, target=anchor.target, anchor=replace(anchor, basis=None)) if anchor else link
                for number, link in enumerate(entry.related)
                for anchor in [committed.get(Subject(entry.id, number))]
            )
            if links != entry.related:
                transaction.restate(entry, "related", links)
        transaction.commit("Anchor notes to their commit")
        ws.catalog().refresh()


def _committed_anchors(ws: Workspace, entries: list[StoredNote]) -> dict[Subject, Anchor]:
    """By subject, the new anchor of each target and related target that has been committed."""
    from gitdocs.follow.committing import as_committed, committed_anchor

    live = ws.snapshot()
    written = {key: own[0] for entry in entries for key, own in subjects_of(entry).items() if own[0].uncommitted}
    found = {subject: as_committed(ws.index, anchor) for subject, anchor in written.items()}
    rest = [entry for entry in entries if any(not found.get(subject, True) for subject in subjects_of(entry))]
    now = ws.placements().with_related(live, rest)
    at_commit = ws.placements().with_related(Snapshot(live.commit, branch=live.branch), rest)
    for subject, anchor in written.items():
        found[subject] = found[subject] or committed_anchor(ws.index, anchor, live, now[subject], at_commit[subject])
        # The work may have been committed on its branch before the user switched to this one.
        tip = anchor.branch != live.branch and anchor.branch and ws.repo.shared.id_of(f"refs/heads/{anchor.branch}")
        if not found[subject] and tip and tip != anchor.commit:
            there = Snapshot(tip, branch=anchor.branch)
            placement = ws.placements().of_anchor(there, anchor)
            found[subject] = committed_anchor(ws.index, anchor, there, placement, placement)
    return {subject: anchor for subject, anchor in found.items() if anchor}
