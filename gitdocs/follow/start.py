"""Which of a note's anchors a history reaches, and where. After a rewrite, that is where its content came in."""

from collections.abc import Iterable
from typing import NamedTuple

from gitdocs.follow import anchors
from gitdocs.follow.search import arrivals
from gitdocs.follow.values import Anchors, FollowState, Lineage
from gitdocs.git import commits
from gitdocs.history.step import Step, Steps
from gitdocs.history.timeline import Timeline
from gitdocs.index.index import Index
from gitdocs.match.anchors import AnchorMatch, best, match_anchor, renamed
from gitdocs.model.anchor import Anchor
from gitdocs.model.recent import Recent
from gitdocs.model.version import Spot

_VERSIONS_SEARCHED = 30
_COMMITS_SEARCHED = 40
"""How many versions of its file, and how many commits, are searched for an anchor: those nearest to it in time."""
_FORKS_COMPARED = 50


class Start(NamedTuple):
    commit: str
    spots: list[Spot]
    how: str


def timeline_for(index: Index, tip: str, subjects: Iterable[Anchors]) -> Timeline:
    """As much of the history as these anchors can need."""
    named = {anchor.commit for written in subjects for anchor in written}
    known = [commit for commit in named if commit and index.repo.objects.has("commit", commit)]
    bounded = len(known) == len(named) <= _FORKS_COMPARED
    return Timeline(index, tip, commits.merge_base(index.repo, tip, *sorted(known)) if bounded else None)


class StartFinder:
    def __init__(self, timeline: Timeline, subjects: Iterable[Anchors]) -> None:
        self._timeline = timeline
        self._index = timeline.index
        self._forks: dict[str | None, str | None] = {None: None}
        self._before: Recent[str, set[str]] = Recent(500_000, len)
        self._later: Recent[str | None, list[str]] = Recent(500_000, lambda later: len(later) + 1)
        self._steps = Steps(self._index, 128)
        timeline.load_versions(
            {anchor.path for written in subjects for anchor in written if not self._is_reached(anchor)}
        )

    def find(self, written: Anchors) -> FollowState:
        """The newest anchor that this history reaches; failing all, the newest with a likeness in it."""
        for number, anchor in enumerate(written):
            if start := self._exactly(anchor, has_older=number + 1 < len(written)):
                return _state_at(number, start, provisional=number > 0)
        for number, anchor in enumerate(written):
            if start := self._roughly(anchor):
                return _state_at(number, start, provisional=True)
        return FollowState(0, provisional=True)

    def _is_reached(self, anchor: Anchor) -> bool:
        return not anchor.uncommitted and anchor.commit in self._timeline

    def _exactly(self, anchor: Anchor, has_older: bool) -> Start | None:
        index, repo = self._index, self._index.repo
        if (
            anchor.commit
            and self._is_reached(anchor)
            and repo.objects.blob_at(anchor.commit, anchor.path) == anchor.blob
        ):
            # Without a grammar the entity cannot be seen, but its file can still be followed.
            spot = anchors.spot_of(index, anchor) or Spot(anchor.path, anchor.blob)
            return Start(anchor.commit, [spot], f"written on {anchor.target} at {anchor.commit[:8]}")
        fork = self._fork(anchor)
        # An anchor on work that is still apart replaces an older one only when that work comes in.
        apart = has_older and fork and (anchor.uncommitted or commits.is_on_a_branch(repo, anchor.commit or ""))
        versions = self._versions(anchor, with_fork=not apart)
        how = f"written on {anchor.target}, whose content enters this history at"
        repo.objects.need(blob for _, blob in versions if blob == anchor.blob)
        for commit, blob in versions:
            if blob == anchor.blob and (same := anchors.spot_of(index, anchor)):
                return Start(commit, [same], f"{how} {commit[:8]}")
        for commit, found in self._matches(anchor, versions, any_name=False):
            if exact := best([candidate for candidate in found if candidate.exact and candidate.at_home]):
                return Start(commit, [candidate.spot for candidate in exact], f"{how} {commit[:8]}")
        return None

    def _roughly(self, anchor: Anchor) -> Start | None:
        how = f"written on {anchor.target}, which this history lacks; recognised by its sketch at"
        versions = self._versions(anchor, with_fork=True)
        fork = self._fork(anchor)
        for commit, found in self._matches(anchor, versions, any_name=True):
            if anchor.kind != "range" and (named := [candidate.spot for candidate in found if candidate.at_home]):
                return Start(commit, named[:1], f"{how} {commit[:8]}")
            likely = best(found) or renamed(anchor, found)
            if spots := [s.spot for s in likely if s.at_home or (commit != fork and self._is_added(commit, s.spot))]:
                return Start(commit, spots, f"{how} {commit[:8]}")
        later = self._after(fork)
        last = anchors.spot_of(self._index, anchor) if later else None
        for commit in self._nearest(anchor, later)[:_COMMITS_SEARCHED]:
            if arrived := arrivals(self._step(commit), anchor, last):
                return Start(commit, [candidate.spot for candidate in arrived], f"{how} {commit[:8]}")
        return None

    def _matches(
        self, anchor: Anchor, versions: list[tuple[str, str]], any_name: bool
    ) -> Iterable[tuple[str, list[AnchorMatch]]]:
        self._index.repo.objects.need(blob for _, blob in versions[:_VERSIONS_SEARCHED])
        for commit, blob in versions[:_VERSIONS_SEARCHED]:
            version = self._index.outlines.version(anchor.path, blob)
            # Other names matter only where the anchor's own is missing, and the version is newer than the anchor's.
            widely = any_name and anchor.name not in version.namesakes and commit != self._fork(anchor)
            yield commit, match_anchor(anchor, version, any_name=widely or anchor.kind == "range")

    def _is_added(self, commit: str, spot: Spot) -> bool:
        return not self._step(commit).backward(spot).spots

    def _step(self, commit: str) -> Step:
        return self._steps.between(next(iter(self._timeline.parents(commit)), None), commit)

    def _fork(self, anchor: Anchor) -> str | None:
        """The last commit that this history shares with the anchor's, if this clone has that."""
        commit, repo = anchor.commit, self._index.repo
        if commit and commit not in self._forks:
            if commit in self._timeline:
                self._forks[commit] = commit
            else:
                known = repo.objects.has("commit", commit)
                fork = commits.merge_base(repo, self._timeline.tip, commit) if known else None
                self._forks[commit] = fork if fork in self._timeline else None
        return self._forks[commit]

    def _shared(self, fork: str | None) -> set[str]:
        if fork is None:
            return set()
        return self._before.get(fork) or self._before.put(fork, self._timeline.ancestors(fork))

    def _after(self, fork: str | None) -> list[str]:
        """The commits since the fork, without merges."""
        if (later := self._later.get(fork)) is None:
            shared, timeline = self._shared(fork), self._timeline
            later = [it for it in timeline.oldest_first() if it not in shared and len(timeline.parents(it)) < 2]
        return self._later.put(fork, later)

    def _versions(self, anchor: Anchor, with_fork: bool) -> list[tuple[str, str]]:
        fork = self._fork(anchor)
        shared = self._shared(fork)
        made = {commit: blob for commit, blob in self._timeline.versions(anchor.path) if commit not in shared}
        versions = [(commit, made[commit]) for commit in self._nearest(anchor, list(made))]
        if with_fork and fork and (blob := self._index.repo.objects.blob_at(fork, anchor.path)):
            versions.insert(min(len(versions), _VERSIONS_SEARCHED - 1), (fork, blob))
        return versions

    def _nearest(self, anchor: Anchor, candidates: list[str]) -> list[str]:
        """Those made since the anchor in order, then the earlier ones backwards; but never all of one kind first."""
        nodes = self._timeline.nodes
        later = [commit for commit in candidates if nodes[commit].time >= anchor.time]
        earlier = [commit for commit in reversed(candidates) if nodes[commit].time < anchor.time]
        return later[:20] + earlier[:10] + later[20:] + earlier[10:]


def _state_at(number: int, start: Start, provisional: bool) -> FollowState:
    lineages = tuple(Lineage(spot, (start.how,)) for spot in start.spots)
    return FollowState(number, lineages, start.commit, provisional=provisional)
