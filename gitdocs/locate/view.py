"""Every note's placement at one commit, kept in the cache and moved along with HEAD at the cost of what changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec

from gitdocs.disk import exclusively
from gitdocs.index.store import Index
from gitdocs.locate.values import Anchors, Placement, Trail
from gitdocs.model.anchor import Anchor
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.text import encode
from gitdocs.notes.catalog import Catalog
from gitdocs.notes.fold import Entry

if TYPE_CHECKING:
    from gitdocs.locate.follow import Follower
    from gitdocs.locate.uncommitted import Uncommitted

_SCHEMA = """
CREATE TABLE IF NOT EXISTS placed (
    view TEXT, subject TEXT, path TEXT, home TEXT, since TEXT, state TEXT, unsettled INTEGER,
    placement BLOB, trail BLOB, UNIQUE (view, subject));
CREATE INDEX IF NOT EXISTS placed_by_path ON placed (view, path);
CREATE INDEX IF NOT EXISTS placed_by_home ON placed (view, home) WHERE home IS NOT NULL;
CREATE INDEX IF NOT EXISTS placed_by_since ON placed (view, since) WHERE since IS NOT NULL;
CREATE INDEX IF NOT EXISTS placed_unsettled ON placed (view) WHERE unsettled
"""
OTHER_COMMITS = ""
"""The view for commits that no worktree has checked out."""

_decode_placement = msgspec.msgpack.Decoder(Placement).decode
_decode_trail = msgspec.msgpack.Decoder(Trail).decode
_encode = msgspec.msgpack.Encoder().encode


def subjects_of(entry: Entry) -> dict[str, Anchors]:
    """What is followed for a note: its target, and each related one."""
    related = {related_subject(entry.id, n): (link.anchor,) for n, link in enumerate(entry.related) if link.anchor}
    return {entry.id: entry.anchors} | related


def related_subject(note: str, number: int) -> str:
    return f"{note}>{number}"


def note_of(subject: str) -> str:
    return subject.partition(">")[0]


def is_note(subject: str) -> bool:
    return note_of(subject) == subject


class Placements:
    """Answers where notes are, in any snapshot."""

    def __init__(self, index: Index, catalog: Catalog) -> None:
        self._index = index
        self._catalog = Catalog(index.repo, index.db)
        """The cache holds the placements of all notes, even where the caller's catalog hides the private ones."""
        self._callers_catalog = catalog
        self._db = index.db.tables(_SCHEMA)
        self._follower: Follower | None = None
        self._last_step: Uncommitted | None = None
        self._carried: dict[str, Placement] = {}
        self._local: set[str] = set()
        """Those carried that no other file bears on."""
        self._turn = 0

    def of(self, snapshot: Snapshot, entries: Collection[Entry]) -> dict[str, Placement]:
        """The placements of a few notes and their related targets, without bringing every other up to date."""
        subjects = {key: own for entry in entries for key, own in subjects_of(entry).items()}
        view = self._view_for(snapshot)
        position = self._db.get(f"view {view}", Position)
        if subjects and position and position.commit == snapshot.commit:
            with self._current(snapshot):
                return self._select(snapshot, "subject IN ?*", list(subjects))
        return self._directly(snapshot, subjects) if subjects else {}

    def of_anchor(self, snapshot: Snapshot, anchor: Anchor) -> Placement:
        return self._directly(snapshot, {"": (anchor,)})[""]

    def _directly(self, snapshot: Snapshot, subjects: dict[str, Anchors]) -> dict[str, Placement]:
        placed = self._follow(snapshot.commit).place(subjects)
        last_step = self._uncommitted(snapshot)
        return self._as_seen(snapshot, {key: last_step.place(subjects[key], *found) for key, found in placed.items()})

    def _as_seen(self, snapshot: Snapshot, found: dict[str, Placement]) -> dict[str, Placement]:
        """A working tree does not show what its sparse checkout leaves out."""
        repo = self._index.repo
        for key, it in found.items() if snapshot.live and found and repo.hidden else ():
            if it.spot and repo.is_hidden(it.path):
                evidence = (*it.evidence, f"{it.path} is outside the sparse checkout")
                found[key] = Placement("elsewhere", it.path, it.anchor, None, (), evidence)
        return found

    def in_files(self, snapshot: Snapshot, paths: Collection[str]) -> dict[str, Placement]:
        """The notes that are in these files, or were last."""
        with self._current(snapshot) as any_notes:
            if not any_notes:
                return {}
            # Only an uncommitted file can have taken a note from another.
            sources = {*paths, *snapshot.overlay} if any(path in snapshot.overlay for path in paths) else paths
            found = self._select(snapshot, "path IN ?*", list(sources))
            if snapshot.live or snapshot.overlay:
                found |= self._select(snapshot, "unsettled AND path NOT IN ?*", list(sources), only_moving=True)
        return {key: placement for key, placement in found.items() if placement.path in paths and is_note(key)}

    def all(self, snapshot: Snapshot, but_fresh: bool = False) -> dict[str, Placement]:
        """With related targets. `but_fresh` leaves out most of those that are fresh, which is quicker."""
        with self._current(snapshot):
            condition = f"(state != 'fresh' OR unsettled OR {not but_fresh} OR path IN ?*)"
            return self._select(snapshot, condition, list(snapshot.overlay))

    def lost(self, snapshot: Snapshot) -> dict[str, Placement]:
        """The ambiguous and orphaned notes, found without reading the others."""
        with self._current(snapshot):
            found = self._select(snapshot, "path IN ?*", list(snapshot.overlay))
            found |= self._select(snapshot, "unsettled AND path NOT IN ?*", list(snapshot.overlay))
        return {key: it for key, it in found.items() if it.state in ("ambiguous", "orphaned") and is_note(key)}

    def _view_for(self, snapshot: Snapshot) -> str:
        own = self._index.repo.worktree
        return own if snapshot.live or snapshot.commit == self._index.repo.head() else OTHER_COMMITS

    def _follow(self, commit: str | None) -> "Follower":
        from gitdocs.locate.follow import Follower

        if self._follower is None or self._follower.snapshot.commit != commit:
            self._follower = Follower(self._index, commit)
        return self._follower

    def _uncommitted(self, snapshot: Snapshot) -> "Uncommitted":
        from gitdocs.locate.uncommitted import Uncommitted

        if self._last_step is None or self._last_step.snapshot != snapshot:
            last = self._last_step.snapshot if self._last_step else None
            self._last_step = Uncommitted(self._follow(snapshot.commit), snapshot)
            # A server sees one file change at a time, and need not match the other uncommitted ones again.
            local = self._local if last and (last.commit, last.live) == (snapshot.commit, snapshot.live) else ()
            self._carried = {
                key: it
                for key, it in self._carried.items()
                if key in local and it.spot and it.spot.blob == snapshot.overlay.get(it.path)
            }
            self._local = set(self._carried)
        return self._last_step

    def _select(
        self, snapshot: Snapshot, condition: str, values: list[str], only_moving: bool = False
    ) -> dict[str, Placement]:
        query = f"SELECT subject, path, unsettled, placement, trail FROM placed WHERE view = ? AND {condition}"
        found, moving = {}, {}
        for key, path, unsettled, placement, trail in self._db.among(query, values, self._view_for(snapshot)):
            if path in snapshot.overlay or (unsettled and (snapshot.overlay or (snapshot.live and unsettled > 1))):
                moving[key] = (path, trail, placement)
            elif not only_moving:
                found[key] = _decode_placement(placement)
        if moving:
            last_step = self._uncommitted(snapshot)
            subjects = self._subjects(moving.keys() - self._carried.keys())
            # Notes on one file are taken together, while its matching is in memory.
            for key in sorted(subjects, key=lambda key: moving[key][0]):
                trail = _decode_trail(moving[key][1])
                self._carried[key] = last_step.place(subjects[key], trail, _decode_placement(moving[key][2]))
                (self._local.add if last_step.is_local(trail, self._carried[key]) else self._local.discard)(key)
        found |= {key: self._carried[key] for key in moving if key in self._carried}
        hidden = self._callers_catalog.hidden()
        return self._as_seen(
            snapshot, {key: found[key] for key in found if note_of(key) not in hidden} if hidden else found
        )

    def _subjects(self, keys: Collection[str]) -> dict[str, Anchors]:
        entries = self._catalog.entries({note_of(key) for key in keys})
        return {key: own for entry in entries.values() for key, own in subjects_of(entry).items() if key in keys}

    @contextmanager
    def _current(self, snapshot: Snapshot) -> Iterator[bool]:
        """Holds the view at the snapshot's commit. Gives whether there have ever been notes."""
        view, turn = self._view_for(snapshot), self._catalog.refresh()
        if turn != self._turn:
            self._turn, self._carried = turn, {}
        if not turn:
            yield False
            return
        with exclusively(self._index.repo.home, f"view-{crc32(encode(view)):08x}"):
            wanted = Position(snapshot.commit, turn, self._index.setup())
            position = self._db.get(f"view {view}", Position) or self._borrow(view)
            if position != wanted:
                self._move(view, position if position and position.setup == wanted.setup else None, wanted)
            yield True

    def _borrow(self, view: str) -> "Position | None":
        """A new view starts as a copy of another, which is usually a few commits away."""
        with self._db.transaction():
            for (other,) in self._db.execute("SELECT view FROM placed LIMIT 1").fetchall():
                columns = "subject, path, home, since, state, unsettled, placement, trail"
                self._db.execute(
                    f"INSERT OR REPLACE INTO placed SELECT ?, {columns} FROM placed WHERE view = ?", (view, other)
                )
                self._db.set(f"view {view}", position := self._db.get(f"view {other}", Position))
                return position
        return None

    def _move(self, view: str, position: "Position | None", wanted: "Position") -> None:
        from gitdocs.locate.advance import Row, advance, is_unsettled

        repo = self._index.repo
        if (
            position
            and position.commit != wanted.commit
            and not (position.commit and wanted.commit and repo.objects.id_of(position.commit))
        ):
            position = None
        follower = self._follow(wanted.commit)
        changed = self._catalog.changed_since(position.turn if position else 0)

        def rows(condition: str, values: Collection[str]) -> dict[str, Row]:
            query = f"SELECT subject, placement, trail FROM placed WHERE view = ? AND {condition}"
            found = {
                key: rest for key, *rest in self._db.among(query, list(values), view) if note_of(key) not in changed
            }
            return {
                key: Row(own, _decode_trail(found[key][1]), _decode_placement(found[key][0]))
                for key, own in self._subjects(found).items()
            }

        subjects = {key: own for entry in changed.values() if entry for key, own in subjects_of(entry).items()}
        moved: dict[str, Row] = {}
        if position and position.commit and position.commit != wanted.commit:
            moved, again = advance(follower, position.commit, rows)
            subjects |= again
        moved |= {key: Row(subjects[key], *found) for key, found in follower.place(subjects).items()}

        def columns(key: str, row: Row) -> tuple[object, ...]:
            path, home = row.placement.path, row.anchors[row.trail.anchor].path
            about = (path, home if home != path else None, row.trail.since, row.placement.state, is_unsettled(row))
            return view, key, *about, _encode(row.placement), _encode(row.trail)

        with self._db.transaction():
            if position is None:
                self._db.execute("DELETE FROM placed WHERE view = ?", (view,))
            else:
                spans = [(view, note, note + "?") for note in changed]
                self._db.executemany("DELETE FROM placed WHERE view = ? AND subject >= ? AND subject < ?", spans)
            self._db.executemany(
                "INSERT OR REPLACE INTO placed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", map(columns, moved, moved.values())
            )
            self._db.set(f"view {view}", wanted)


class Position(msgspec.Struct, frozen=True):
    """What a view is current for."""

    commit: str | None
    turn: int
    setup: str
