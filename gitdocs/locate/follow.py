"""Placing notes at a commit. The answer depends on the history and the anchors alone, so every clone gives the same."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from gitdocs.history.timeline import Timeline
from gitdocs.index.store import Index
from gitdocs.locate import anchors
from gitdocs.locate.entry import Entrance, timeline_for
from gitdocs.locate.search import Search
from gitdocs.locate.sightings import best
from gitdocs.locate.values import Anchors, Placement, Thread, Trail
from gitdocs.locate.walk import Walker
from gitdocs.model.address import address
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot

_CANDIDATES = 5


class Follower:
    def __init__(self, index: Index, commit: str | None) -> None:
        self.index = index
        self.snapshot = Snapshot(commit)
        self.walker = Walker(index)
        self.search = Search(index, commit)

    def place(self, subjects: Mapping[str, Anchors]) -> dict[str, tuple[Trail, Placement]]:
        trails = self.trails(subjects)
        self.search.prepare(missing(subjects[key], trail) for key, trail in trails.items() if not living(trail))
        return {key: (trail, self.conclude(subjects[key], trail, self.snapshot)) for key, trail in trails.items()}

    def trails(self, subjects: Mapping[str, Anchors]) -> dict[str, Trail]:
        index, tip = self.index, self.snapshot.commit
        trails: dict[str, Trail] = {}
        # Notes on one file are taken together, while its versions are in memory.
        order = sorted(subjects, key=lambda key: subjects[key][0].path)
        self.preload(own[0] for own in subjects.values())
        for key in order:
            if all(anchor.unplaced for anchor in subjects[key]):
                trails[key] = Trail(0)
            elif len(subjects[key]) == 1 and (trail := self.intact(subjects[key], Trail(0))):
                trails[key] = trail
        rest = {key: subjects[key] for key in order if key not in trails}
        if not rest or tip is None:
            return trails | dict.fromkeys(rest, Trail(0, provisional=True))

        if index.repo.is_partial:
            wanted = (anchor for own in rest.values() for anchor in own)
            index.repo.objects.need(anchor.blob for anchor in wanted if anchors.has_blob(index, anchor))
        timeline = timeline_for(index, tip, rest.values())
        entrance = Entrance(timeline, rest.values())
        walking = {}
        for key, own in rest.items():
            trail = entrance.enter(own)
            if trail.entered:
                trail = replace(trail, since=timeline.joins[trail.entered])
            if shortcut := self.intact(own, trail):
                trails[key] = shortcut
            elif trail.entered:
                walking[key] = (trail.entered, trail)
            else:
                trails[key] = trail
        return trails | self.carry_on(timeline, walking)

    def preload(self, wanted: Iterable[Anchor]) -> None:
        """Parse the files that these anchors name side by side, rather than each when it is needed."""
        paths = {anchor.path for anchor in wanted if anchor.kind != "file"}
        self.index.versions((path, blob) for path in paths if (blob := self.index.repo.blob(self.snapshot, path)))

    def intact(self, own: Anchors, trail: Trail) -> Trail | None:
        anchor = own[trail.anchor]
        spot = anchors.intact(self.index, anchor, self.snapshot)
        if spot is None:
            return None
        thread = Thread(spot, (f"written on {anchor.target}, which stands unchanged",))
        return Trail(trail.anchor, (thread,), None, trail.since, trail.provisional)

    def carry_on(self, timeline: Timeline, trails: Mapping[str, tuple[str, Trail]]) -> dict[str, Trail]:
        """Take trails from the commits where they stand to the tip."""
        ends = self.walker.walk(timeline, {key: (start, trail.threads) for key, (start, trail) in trails.items()})
        return {
            key: replace(trail, threads=tuple(threads), since=trail.since if last == start else timeline.joins[last])
            for key, (start, trail) in trails.items()
            for threads, last in [ends[key]]
        }

    def conclude(
        self,
        own: Anchors,
        trail: Trail,
        snapshot: Snapshot,
        earlier: Placement | None = None,
        changed: Collection[str] = (),
    ) -> Placement:
        """The placement at the end of a trail.

        A missing target is sought everywhere or, after an `earlier` search, only in the files that `changed` since.
        """
        anchor = own[trail.anchor]
        if spots := living(trail):
            evidence = next(thread.evidence for thread in trail.threads if not thread.lost)
            return self._at(anchor, trail.anchor, spots, snapshot, evidence)

        wanted = missing(own, trail)
        thread = trail.threads[0] if trail.threads else None
        evidence = (
            thread.evidence if thread else (f"written on {anchor.target}{_origin(anchor)}, which this history lacks",)
        )
        close = {wanted.path, *(thread.leads if thread else ()), *(snapshot.overlay if thread and thread.watch else ())}
        paths = self.search.among(wanted, snapshot, changed if earlier else snapshot.overlay, trail.entered)
        verdicts = dict(earlier.verdicts if earlier else ())
        if earlier is None:
            paths += self.search.everywhere(wanted, trail.entered)
        elif any(path in changed for path in (*close, *earlier.leads)) or (
            paths and self.search.look(wanted, snapshot, paths, (), trail.entered, anchor, verdicts)
        ):
            paths += earlier.leads
        else:
            return earlier
        found = self.search.look(wanted, snapshot, paths, close, trail.entered, anchor, verdicts)
        judged = tuple(verdicts.items())
        leads = tuple(sorted({sighting.spot.path for sighting in found}))
        if spots := [sighting.spot for sighting in best(found)]:
            name = address(self.index.version_of(spots[0]), spots[0].entity, spots[0].lines)
            placed = self._at(anchor, trail.anchor, spots, snapshot, (*evidence, f"recognised in {name}"))
            return replace(placed, leads=leads, verdicts=judged)
        if anchor.unplaced:
            evidence = (f"imported for {anchor.target}, which was not found",)
        elif thread is None:
            return Placement("elsewhere", anchor.path, trail.anchor, None, (), evidence, leads, judged)
        candidates = tuple(sighting.spot for sighting in found[:_CANDIDATES])
        return Placement("orphaned", wanted.path, trail.anchor, None, candidates, evidence, leads, judged)

    def _at(
        self, anchor: Anchor, number: int, spots: list[Spot], snapshot: Snapshot, evidence: tuple[str, ...]
    ) -> Placement:
        spot = spots[0]
        if len(spots) > 1:
            return Placement("ambiguous", spot.path, number, None, tuple(spots), evidence)
        blob = self.index.repo.blob(snapshot, spot.path)
        if blob != spot.blob or (spot.kind == "file") != (anchor.kind == "file"):
            skipped = self.index.version(spot.path, blob).outline.skipped if blob else ""
            reason = f"{spot.path} cannot be parsed here: {skipped or 'no grammar finds this entity in it'}"
            return Placement("elsewhere", spot.path, number, None, (), (*evidence, reason), is_unparsed=True)
        return Placement(
            "fresh" if anchors.is_fresh(self.index, anchor, spot) else "stale", spot.path, number, spot, (), evidence
        )


def living(trail: Trail) -> list[Spot]:
    spots = [thread.spot for thread in trail.threads if not thread.lost]
    return spots if len(spots) < 2 else list(dict.fromkeys(spots))


def missing(own: Anchors, trail: Trail) -> Anchor:
    """What to look for: the target as it was when it vanished, or else as it was written."""
    return next((thread.lost for thread in trail.threads if thread.lost), own[trail.anchor])


def _origin(anchor: Anchor) -> str:
    work = "uncommitted work" if anchor.uncommitted else f"commit {(anchor.commit or '')[:8]}"
    return f" in {work}" + (f" of branch {anchor.branch}" if anchor.branch else "")
