"""Anchors for what is written now, and moving those on uncommitted text to the commit that has their target."""

from functools import lru_cache

from msgspec.structs import replace

from gitdocs.follow import anchors
from gitdocs.follow.values import Placement
from gitdocs.git import commits
from gitdocs.git.repo import Repo
from gitdocs.history.files import uncommitted_step
from gitdocs.history.log import describe_spot
from gitdocs.index.index import Index
from gitdocs.match import thresholds
from gitdocs.match.tally import tally
from gitdocs.model.anchor import ANCESTOR_DIGITS, Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot

_SAMPLED = (1, 2, 3, 4, 5, 6, 8, 12, 20, 40)
"""How far back the ancestors lie that an anchor names."""


def anchor_for(index: Index, spot: Spot, snapshot: Snapshot) -> Anchor:
    """The anchor for a note that is written now. A target that is unchanged since the commit is anchored there."""
    committed = _unchanged_in_commit(index, spot, snapshot) if spot.path in snapshot.overlay else None
    return _stored(index, committed, _commit_of(snapshot)) if committed else _stored(index, spot, snapshot)


def _stored(index: Index, spot: Spot, snapshot: Snapshot) -> Anchor:
    """Make an anchor with all that other clones need to rank it."""
    anchor = replace(anchors.make(index, spot, snapshot), tally=tally(index.outlines.version_of(spot), spot))
    return _at_commit(index, anchor, snapshot.commit) if snapshot.commit else anchor


def _at_commit(index: Index, anchor: Anchor, commit: str) -> Anchor:
    time, ancestors = _ancestry(index.repo, commit)
    return replace(anchor, commit=commit, commit_time=time, ancestors=ancestors)


@lru_cache(maxsize=4)
def _ancestry(repo: Repo, commit: str) -> tuple[int, str]:
    found = commits.recent(repo, commit, _SAMPLED[-1] + 1)
    return found[0][1], "".join(found[at][0][:ANCESTOR_DIGITS] for at in _SAMPLED if at < len(found))


def _commit_of(snapshot: Snapshot) -> Snapshot:
    return Snapshot(snapshot.commit, branch=snapshot.branch)


def _unchanged_in_commit(index: Index, spot: Spot, snapshot: Snapshot) -> Spot | None:
    """Where the snapshot's commit has this very target, which the uncommitted work has at most shifted."""
    if spot.kind == "file" or not index.repo.blob(_commit_of(snapshot), spot.path):
        return None
    step = uncommitted_step(index, snapshot)
    before = step.backward(spot).spots
    if len(before) != 1 or describe_spot(index, before[0], spot) or step.forward(before[0]).spots != (spot,):
        return None
    return before[0]


def as_committed(index: Index, written: Anchor) -> Anchor | None:
    """The anchor itself, moved to the first commit on any branch that has its very blob at its path."""
    repo = index.repo
    base = written.commit if written.commit and repo.objects.has("commit", written.commit) else None
    found = commits.first_with_blob(repo, written.path, written.blob, base)
    return _at_commit(index, replace(written, uncommitted=False), found) if found else None


def committed_anchor(
    index: Index, written: Anchor, live: Snapshot, now: Placement, at_commit: Placement
) -> Anchor | None:
    """The anchor that replaces an uncommitted one, or None while its target is not committed.

    `now` is the anchor's placement in the working tree, and `at_commit` that in the commit that is checked out.
    """
    if written.commit == live.commit:
        same = anchor_for(index, now.spot, live) if now.spot and now.state == "fresh" else None
        is_same = same and not same.uncommitted and same.fingerprint == written.fingerprint
        return same if is_same else None
    placement = at_commit if now.spot and now.spot.path in live.overlay else now
    spot, head = placement.spot, _commit_of(live)
    if spot is None:
        return None
    if spot.blob == written.blob or (placement.state == "fresh" and spot.kind != "file"):
        return _stored(index, spot, head)
    if spot.path in live.overlay or not _has_the_work(index, written, spot, live):
        return None
    anchor = _stored(index, spot, head)
    return anchor if anchors.is_fresh(index, written, spot) else replace(anchor, basis=written.basis or written.bare())


def _has_the_work(index: Index, written: Anchor, spot: Spot, live: Snapshot) -> bool:
    """Whether the commit has a later form of the uncommitted work, rather than the old text or another change."""
    repo, base = index.repo, written.commit
    if not (base and repo.objects.has("commit", base)):
        return written.branch == live.branch
    if repo.objects.blob_at(base, written.path) == spot.blob or _is_stashed(repo, written):
        return False
    # The work was taken to a new branch before it was committed, or else put aside for another branch.
    is_own_branch = written.branch == live.branch
    if not is_own_branch and not (live.commit and commits.is_ancestor(repo, base, live.commit)):
        return False
    before = before_the_work(index, written)
    if before is None:
        return True
    share = anchors.work_done(index, written, before, spot)
    if is_own_branch and not (written.descent and written.descent.discarded):
        return anchors.differ(index, before, spot)
    return (share or 0) > thresholds.WORK_ARRIVED


def before_the_work(index: Index, written: Anchor) -> Spot | None:
    """Return the target of an uncommitted anchor as its commit has it. None means that the work added it."""
    original = anchors.spot_of(index, written)
    if original is None or not (written.commit and index.repo.objects.has("commit", written.commit)):
        return None
    work = uncommitted_step(index, Snapshot(written.commit, {written.path: written.blob}))
    return next(iter(work.backward(original).spots), None)


def is_discarded(index: Index, written: Anchor, now: Placement) -> bool:
    """Whether the working tree is without the work. Once it has been, only the work itself counts as its return."""
    before = before_the_work(index, written)
    if now.spot is None or before is None:
        return now.spot is None
    if written.descent and written.descent.discarded and not anchors.is_same_content(index, written, now.spot):
        return (anchors.work_done(index, written, before, now.spot) or 0) <= thresholds.WORK_ARRIVED
    return not anchors.differ(index, before, now.spot)


def _is_stashed(repo: Repo, written: Anchor) -> bool:
    stash = repo.shared.id_of("refs/stash")
    return bool(stash) and repo.objects.blob_at(stash or "", written.path) == written.blob
