"""The last step of a placement, from the commit that is checked out to the files as they are."""

from functools import cache, cached_property

from msgspec.structs import replace

from gitdocs.follow import anchors
from gitdocs.follow.follower import Follower
from gitdocs.follow.values import Anchors, FollowState, Lineage, Placement
from gitdocs.git import commits
from gitdocs.history import journal
from gitdocs.history.step import Step
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot


class UncommittedStep:
    def __init__(self, follower: Follower, snapshot: Snapshot) -> None:
        self._follower = follower
        self._index = follower.index
        self._has = cache(self._index.repo.objects.has)
        self.snapshot = snapshot

    @cached_property
    def _step(self) -> Step:
        return self._from(self._follower.snapshot)

    def _from(self, old: Snapshot) -> Step:
        return Step(self._index, old, self.snapshot, seen=lambda: journal.moves(self._index, old.commit))

    def place(self, written: Anchors, state: FollowState, placement: Placement) -> Placement:
        """From the placement at the commit."""
        placement = self._carry(written, state, placement)
        newest = written[0]
        if not self.snapshot.live or (
            state.anchor == 0 and not state.provisional and (state.entered or state.lineages)
        ):
            return placement
        if newest.uncommitted and self._is_work_here(newest):
            direct = self._from_draft(written)
            if direct and direct.spot and direct.spot == placement.spot:
                return placement if placement.state == "fresh" else direct
            committed_since = placement.spot and placement.anchor == 0 and newest.commit != self.snapshot.commit
            if direct and not committed_since and (direct.state != "orphaned" or placement.state == "elsewhere"):
                return direct
        if not state.lineages and placement.state == "elsewhere" and self._was_rewritten_away(newest):
            return replace(
                placement, state="orphaned", evidence=(*placement.evidence, "that commit was rewritten without it")
            )
        return placement

    def is_local(self, state: FollowState, carried: Placement) -> bool:
        """Whether only its own file decided a placement, which then holds for as long as that file is the same."""
        spots = state.living
        if state.anchor or state.provisional or len(state.lineages) != 1 or not (spots and carried.spot):
            return False
        spot = spots[0]
        # A file that was rewritten may turn up intact under another name, and lines go with the entity around them.
        if spot.path != carried.path or (spot.kind == "file" and carried.state != "fresh"):
            return False
        if spot.lines:
            version = self._index.outlines.version_of(spot)
            spots.append(version.spot(version.around(*spot.lines)))
        return all(self._step.forward(each).sure for each in spots)

    def _carry(self, written: Anchors, state: FollowState, placement: Placement) -> Placement:
        overlay = self.snapshot.overlay
        if not overlay:
            return placement
        spots = state.living or (
            [placement.spot] if placement.spot else placement.candidates if placement.state == "ambiguous" else []
        )
        if not spots:
            return self._follower.conclude(written, state, self.snapshot, placement, overlay)
        if not any(spot.path in overlay for spot in spots):
            return placement
        lineages: list[Lineage] = []
        for lineage in (Lineage(spot, placement.evidence) for spot in spots):
            lineages += self._follower.walker.cross(self._step, lineage) if lineage.spot.path in overlay else [lineage]
        ended = replace(
            state, lineages=tuple(lineages), entered=state.entered or self._written_at(written[state.anchor])
        )
        return self._follower.conclude(written, ended, self.snapshot)

    def _written_at(self, anchor: Anchor) -> str | None:
        return anchor.commit if anchor.commit and self._has("commit", anchor.commit) else self.snapshot.commit

    def _is_work_here(self, anchor: Anchor) -> bool:
        """Whether uncommitted content was written in this clone, on what is checked out now."""
        here = anchor.branch == self.snapshot.branch or anchor.path in self.snapshot.overlay
        repo = self._index.repo
        return (here or repo.blob(self.snapshot, anchor.path) is not None) and repo.objects.has("blob", anchor.blob)

    def _from_draft(self, written: Anchors) -> Placement | None:
        anchor = written[0]
        spot = anchors.spot_of(self._index, anchor)
        if spot is None:
            return None
        base = self._written_at(anchor) if anchor.commit else None
        lineage = Lineage(spot, (f"written on {anchor.target} before it was committed",))
        lineages = self._follower.walker.cross(self._from(Snapshot(base, {anchor.path: anchor.blob})), lineage)
        placement = self._follower.conclude(written, FollowState(0, tuple(lineages), base), self.snapshot)
        gone_with_its_branch = placement.state == "orphaned" and anchor.branch != self.snapshot.branch
        return None if gone_with_its_branch else placement

    def _was_rewritten_away(self, anchor: Anchor) -> bool:
        repo, commit = self._index.repo, anchor.commit
        if not commit or anchor.uncommitted or not anchor.branch or anchor.branch != self.snapshot.branch:
            return False
        return repo.objects.has("commit", commit) and not commits.is_on_a_branch(repo, commit)
