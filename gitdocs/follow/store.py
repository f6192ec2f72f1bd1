"""The placements in the cache. A view holds those of all subjects at one commit, and each worktree has its own."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec import Struct, msgpack

from gitdocs.cache.database import Database
from gitdocs.follow.values import Dependence, Followed, FollowState, Placement, Subject

_decode_placement = msgpack.Decoder(Placement).decode
_decode_state = msgpack.Decoder(FollowState).decode
_encode = msgpack.Encoder().encode


class Position(Struct, frozen=True):
    """What a view is current for."""

    commit: str | None
    generation: int
    cache_key: str


class StoredPlacement(NamedTuple):
    """One row. Its two large values are decoded only when they are needed."""

    path: str
    dependence: Dependence
    encoded_placement: bytes
    encoded_state: bytes

    def placement(self) -> Placement:
        return _decode_placement(self.encoded_placement)

    def state(self) -> FollowState:
        return _decode_state(self.encoded_state)


Rows = dict[Subject, StoredPlacement]


class View:
    def __init__(self, db: Database, name: str) -> None:
        self._db = db
        self.name = name

    def position(self) -> Position | None:
        return self._db.get(f"view {self.name}", Position)

    def of_notes(self, notes: Collection[str]) -> Rows:
        return self._select("note IN ?*", notes)

    def in_files(self, paths: Collection[str]) -> Rows:
        """Return the subjects that are in these files, or that were there last."""
        return self._select("path IN ?*", paths)

    def written_in(self, paths: Collection[str]) -> Rows:
        """Return the subjects that were anchored in these files, and have left them."""
        return self._select("home IN ?*", paths)

    def depending_on(self, commits: Collection[str]) -> Rows:
        return self._select("since IN ?*", commits)

    def dependent(self, outside: Collection[str] = ()) -> Rows:
        """Return the subjects that other files than their own can move, but for those in the files `outside`."""
        return self._select("dependence AND path NOT IN ?*", outside)

    def doubtful(self, paths: Collection[str]) -> Rows:
        """Return those that are in conflict or not fresh, that other files can move, or that are in these files."""
        return self._select("(state != 'fresh' OR dependence OR path IN ?*)", paths)

    def everything(self) -> Rows:
        return self._select("path NOT IN ?*", ())

    def copy_another(self) -> Position | None:
        """Begin this view as a copy of another, which is usually a few commits away. Returns its position."""
        with self._db.transaction():
            row = self._db.execute("SELECT view FROM placed LIMIT 1").fetchone()
            position = View(self._db, row[0]).position() if row else None
            if position:
                columns = "note, link, path, home, since, state, dependence, placement, progress"
                copy = f"INSERT OR REPLACE INTO placed SELECT ?, {columns} FROM placed WHERE view = ?"
                self._db.execute(copy, (self.name, row[0]))
                self._db.set(f"view {self.name}", position)
        return position

    def update(self, position: Position, followed: Mapping[Subject, Followed], dropped: Collection[str] | None) -> None:
        """Drop the rows of the notes `dropped`, or all rows if that is None, and then store `followed`."""
        with self._db.transaction():
            if dropped is None:
                self._db.execute("DELETE FROM placed WHERE view = ?", (self.name,))
            else:
                self._db.among("DELETE FROM placed WHERE view = ? AND note IN ?*", list(dropped), self.name)
            rows = ((self.name, *subject, *_columns(each)) for subject, each in followed.items())
            self._db.executemany("INSERT OR REPLACE INTO placed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            self._db.set(f"view {self.name}", position)

    def _select(self, condition: str, values: Collection[str]) -> Rows:
        query = f"SELECT note, link, path, dependence, placement, progress FROM placed WHERE view = ? AND {condition}"
        rows = self._db.among(query, list(values), self.name)
        return {Subject(note, link): StoredPlacement(*rest) for note, link, *rest in rows}


def _columns(followed: Followed) -> tuple[str, str | None, str | None, str, int, bytes, bytes]:
    anchors, state, placement = followed
    home = anchors[state.anchor].path
    shown_state = "conflicted" if placement.is_conflicted else placement.state
    about = (placement.path, home if home != placement.path else None, state.since, shown_state)
    return *about, followed.dependence, _encode(placement), _encode(state)
