"""Every version of every file, by blob id, SHA-256 and path. Git has no such index, so the cache keeps one."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from gitdocs.cache.answers import Answers
from gitdocs.git import blobs, commits
from gitdocs.index.index import Index
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot

_ROWS_A_WRITE = 2000


class Content(NamedTuple):
    """A version of a file, and where to find it."""

    spot: Spot
    snapshot: Snapshot
    """A snapshot that has this version."""


class _Arrival(NamedTuple):
    """A commit that put a blob at a path."""

    blob: str
    path: str
    commit: str


class Versions:
    """Finds versions of files, as seen from one snapshot.

    History is read when it is first needed, and from then on only what is new in it.
    """

    def __init__(self, index: Index, snapshot: Snapshot) -> None:
        self._index = index
        self._repo = index.repo
        self._db = index.cache
        self.snapshot = snapshot
        self._has_read_history = False
        self._has_hashed_files = False
        self._to_hash: Sequence[str] | None = None
        self._hashed = 0

    @cached_property
    def files(self) -> dict[str, str]:
        return self._repo.files(self.snapshot)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, blob in sorted(self.files.items()):
            found.setdefault(blob, []).append(path)
        return found

    def current(self, blob: str) -> list[Content]:
        return [Content(Spot(path, blob), self.snapshot) for path in self._paths.get(blob, ())]

    def current_ids(self, prefix: str) -> set[str]:
        return {blob for blob in self._paths if blob.startswith(prefix)}

    def current_digests(self, prefix: str) -> set[str]:
        """Return the blobs of the snapshot's files whose SHA-256 starts with `prefix`."""
        if not self._has_hashed_files:
            self.digests(self._paths)
            self._has_hashed_files = True
        return {blob for blob in self._with_digest(prefix) if blob in self._paths}

    def past_ids(self, prefix: str) -> set[str]:
        self._read_history()
        rows = self._db.execute("SELECT blob FROM versions WHERE blob >= ? AND blob < ?", (prefix, prefix + "g"))
        return {blob for (blob,) in rows}

    def past_digests(self, prefix: str, thoroughly: bool) -> set[str]:
        """Return the blobs in history whose SHA-256 starts with `prefix`.

        Old versions are hashed newest first: all of them if `thoroughly`, and otherwise until one fits.
        """
        if not thoroughly and (found := self._with_digest(prefix)):
            return found
        if self._to_hash is None:
            self._to_hash = self._unhashed()
        while self._hashed < len(self._to_hash) and (thoroughly or not self._with_digest(prefix)):
            batch = self._to_hash[self._hashed : self._hashed + _ROWS_A_WRITE]
            self._hash(batch)
            self._hashed += len(batch)
            self._index.progress.report("Searching history", self._hashed, len(self._to_hash))
        return self._with_digest(prefix)

    def digests(self, wanted: Collection[str]) -> dict[str, str]:
        query = "SELECT blob, sha256 FROM digests WHERE blob IN ?*"
        known = dict(self._db.among(query, list(wanted)))
        return known | self._hash(blobs.available_locally(self._repo, [blob for blob in wanted if blob not in known]))

    def committed(self, blob: str) -> list[Content]:
        """Return each path that has had the blob, with the latest commit that put it there."""
        return self._arrivals("blob", blob)

    def last_at(self, path: str) -> Content | None:
        return next(iter(self._arrivals("path", path)), None)

    def _arrivals(self, column: str, value: str) -> list[Content]:
        """Return the versions with this blob or path, newest first and one for each path.

        They come from the snapshot's own history or, if that has none, from other branches.
        """
        self._read_history()
        query = f"SELECT blob, path, made FROM versions WHERE {column} = ?"
        rows = [_Arrival(*row) for row in self._db.execute(query, (value,))]
        own = sorted((row for row in rows if row.commit in self._ages), key=lambda row: (self._ages[row.commit], row))
        found: dict[str, Content] = {}
        for blob, path, commit in own or sorted(row for row in rows if self._repo.shared.id_of(row.commit)):
            found.setdefault(path, Content(Spot(path, blob), Snapshot(commit)))
        return list(found.values())

    @cached_property
    def _ages(self) -> dict[str, int]:
        line = commits.graph(self._repo, self.snapshot.commit, None) if self.snapshot.commit else {}
        return {commit: age for age, commit in enumerate(line)}

    def _read_history(self) -> None:
        if self._has_read_history:
            return
        tips = blobs.tips(self._repo) | set(filter(None, [self.snapshot.commit]))
        read = Answers(self._db, "tips read", self._index.cache_key(), set[str])
        known = read.get() or set()
        if not tips <= known:
            rows: list[tuple[str, str, str]] = []
            for row in blobs.versions(self._repo, tips - known, known):
                rows.append(row)
                if len(rows) == _ROWS_A_WRITE:
                    self._insert("versions VALUES (?, ?, ?)", rows)
                    rows.clear()
            self._insert("versions VALUES (?, ?, ?)", rows)
            read.put(tips)
        self._has_read_history = True

    def _unhashed(self) -> Sequence[str]:
        """Return the blobs of the history whose SHA-256 is not known yet, newest first."""
        self._read_history()
        query = "SELECT blob FROM versions WHERE blob NOT IN (SELECT blob FROM digests) ORDER BY rowid"
        return blobs.available_locally(self._repo, list(dict.fromkeys(blob for (blob,) in self._db.execute(query))))

    def _hash(self, wanted: Sequence[str]) -> dict[str, str]:
        found = dict(blobs.digests(self._repo, wanted)) if wanted else {}
        self._insert("digests VALUES (?, ?)", found.items())
        return found

    def _insert(self, into: str, rows: Iterable[tuple[str, ...]]) -> None:
        if rows := list(rows):
            with self._db.transaction():
                self._db.executemany(f"INSERT OR IGNORE INTO {into}", rows)

    def _with_digest(self, prefix: str) -> set[str]:
        rows = self._db.execute("SELECT blob FROM digests WHERE sha256 >= ? AND sha256 < ?", (prefix, prefix + "g"))
        return {blob for (blob,) in rows}
