"""Moving anchors from uncommitted text to the commit that has their target, after which their notes can be shared."""

from msgspec.structs import replace

from gitdocs.follow import anchors
from gitdocs.follow.values import Placement
from gitdocs.git import commits
from gitdocs.history.files import uncommitted_step
from gitdocs.history.log import words
from gitdocs.index.index import Index
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot


def anchor_for(index: Index, spot: Spot, snapshot: Snapshot) -> Anchor:
    """The anchor for a note that is written now. A target that is unchanged since the commit is anchored there."""
    committed = _unchanged_in_commit(index, spot, snapshot) if spot.path in snapshot.overlay else None
    return anchors.make(index, committed, _commit_of(snapshot)) if committed else anchors.make(index, spot, snapshot)


def _commit_of(snapshot: Snapshot) -> Snapshot:
    return Snapshot(snapshot.commit, branch=snapshot.branch)


def _unchanged_in_commit(index: Index, spot: Spot, snapshot: Snapshot) -> Spot | None:
    """Where the snapshot's commit has this very target, which the uncommitted work has at most shifted."""
    if spot.kind == "file" or not index.repo.blob(_commit_of(snapshot), spot.path):
        return None
    step = uncommitted_step(index, snapshot)
    before = step.backward(spot).spots
    if len(before) != 1 or words(index, before[0], spot) or step.forward(before[0]).spots != (spot,):
        return None
    return before[0]


def as_committed(index: Index, written: Anchor) -> Anchor | None:
    """The anchor itself, moved to the first commit on any branch that has its very blob at its path."""
    repo = index.repo
    base = written.commit if written.commit and repo.objects.has("commit", written.commit) else None
    found = commits.first_with_blob(repo, written.path, written.blob, base)
    return replace(written, commit=found, uncommitted=False) if found else None


def committed_anchor(
    index: Index, written: Anchor, live: Snapshot, now: Placement, at_commit: Placement
) -> Anchor | None:
    """The anchor that replaces an uncommitted one, or None while its target is not committed.

    `now` is the anchor's placement in the working tree, and `at_commit` that in the commit that is checked out.
    """
    if written.commit == live.commit:
        same = anchor_for(index, now.spot, live) if now.spot and now.state == "fresh" and now.anchor == 0 else None
        is_same = same and not same.uncommitted and same.fingerprint == written.fingerprint
        return same if is_same else None
    placement = at_commit if now.spot and now.spot.path in live.overlay else now
    spot, head = placement.spot, _commit_of(live)
    if spot is None or placement.anchor != 0:
        return None
    if spot.blob == written.blob or (placement.state == "fresh" and spot.kind != "file"):
        return anchors.make(index, spot, head)
    if spot.path in live.overlay or not _has_the_work(index, written, spot, live):
        return None
    anchor = anchors.make(index, spot, head)
    return anchor if placement.state == "fresh" else replace(anchor, basis=written.basis or written)


def _has_the_work(index: Index, written: Anchor, spot: Spot, live: Snapshot) -> bool:
    """Whether the commit has a later form of the uncommitted work, rather than the old text or another branch's."""
    repo, base = index.repo, written.commit
    if not (base and repo.objects.has("commit", base)):
        return written.branch == live.branch
    before = repo.objects.blob_at(base, written.path)
    if before == spot.blob:
        return False
    if written.branch == live.branch:
        return True
    # The work was taken to a new branch before it was committed, or else put aside for another branch.
    if not live.commit or commits.merge_base(repo, base, live.commit) != base:
        return False
    original = anchors.spot_of(index, written)
    if before is None or original is None:
        return before is None
    work = uncommitted_step(index, Snapshot(base, {written.path: written.blob}))
    return not work.backward(original).spots or anchors.is_fresh(index, written, spot)
