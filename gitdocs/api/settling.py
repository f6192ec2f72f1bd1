"""Anchoring the notes on uncommitted text to the commit that now has their targets."""

from msgspec.structs import replace

from gitdocs.api.workspace import Workspace
from gitdocs.disk import exclusively
from gitdocs.locate.view import related_subject, subjects_of
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.notes import withholding
from gitdocs.notes.catalog import UNCOMMITTED, WAITING
from gitdocs.notes.fold import Entry
from gitdocs.notes.records import ANCHOR


def settle(ws: Workspace) -> None:
    """Only the clone where the text was written does this, so that teammates do not each add the same anchor."""
    withholding.review(ws.catalog, ws.index.state)
    if not ws.repo.is_writable or not ws.catalog.flagged(UNCOMMITTED):
        return
    with exclusively(ws.repo.home, "settle"):
        ws.catalog.refresh()
        waiting = set(ws.catalog.flagged(WAITING))
        entries = [
            entry
            for entry in ws.catalog.entries(ws.catalog.flagged(UNCOMMITTED)).values()
            if entry.id in waiting or any(it.uncommitted and ws.repo.private.id_of(it.blob) for it in entry.all_anchors)
        ]
        committed = _committed_anchors(ws, entries) if entries else {}
        if not committed:
            return
        draft = ws.draft(identified=False)
        for entry in entries:
            if entry.id in committed:
                draft.restate(entry, ANCHOR, committed[entry.id])
            links = tuple(
                replace(link, target=anchor.target, anchor=replace(anchor, basis=None)) if anchor else link
                for number, link in enumerate(entry.related)
                for anchor in [committed.get(related_subject(entry.id, number))]
            )
            if links != entry.related:
                draft.restate(entry, "related", links)
        draft.write("Anchor notes to their commit")
        ws.catalog.refresh()


def _committed_anchors(ws: Workspace, entries: list[Entry]) -> dict[str, Anchor]:
    """By subject, the new anchor of each target and related target that has been committed."""
    from gitdocs.locate.settle import as_committed, committed_anchor

    live = ws.live
    written = {key: own[0] for entry in entries for key, own in subjects_of(entry).items() if own[0].uncommitted}
    found = {subject: as_committed(ws.index, anchor) for subject, anchor in written.items()}
    rest = [entry for entry in entries if any(not found.get(subject, True) for subject in subjects_of(entry))]
    now = ws.placements.of(live, rest)
    at_commit = ws.placements.of(Snapshot(live.commit, branch=live.branch), rest)
    for subject, anchor in written.items():
        found[subject] = found[subject] or committed_anchor(ws.index, anchor, live, now[subject], at_commit[subject])
        # The work may have been committed on its branch before the user switched to this one.
        tip = anchor.branch != live.branch and anchor.branch and ws.repo.shared.id_of(f"refs/heads/{anchor.branch}")
        if not found[subject] and tip and tip != anchor.commit:
            there = Snapshot(tip, branch=anchor.branch)
            placement = ws.placements.of_anchor(there, anchor)
            found[subject] = committed_anchor(ws.index, anchor, there, placement, placement)
    return {subject: anchor for subject, anchor in found.items() if anchor}
