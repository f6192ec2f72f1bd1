"""The journal of what scans saw happen to uncommitted files.

Git knows nothing of this, so it is kept in the clone's state database.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gitdocs.git.changes import blobs_of
from gitdocs.index.index import Index
from gitdocs.model.snapshot import FileChange, Snapshot
from gitdocs.model.text import timestamp

_EDITS_KEPT = 50
"""How many edits of one path are remembered. Its creation and its moves always are."""


class Observation(NamedTuple):
    """One change to one file, as a scan saw it."""

    number: int
    time: str
    change: FileChange
    sha256: str | None
    base: str | None
    """The commit that was checked out at the time."""


def record(index: Index, snapshot: Snapshot, files: Iterable[FileChange]) -> None:
    state, now = index.state, timestamp()
    for change in files:
        digest = index.blobs.content_hash(change.new_blob) if change.new_blob else None
        row = (
            index.repo.worktree,
            snapshot.commit,
            now,
            change.old_path,
            change.old_blob,
            change.new_path,
            change.new_blob,
            digest,
        )
        state.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        edits = "SELECT rowid FROM journal WHERE path = ? AND old_path = path AND old_blob IS NOT NULL"
        state.execute(
            f"DELETE FROM journal WHERE rowid IN ({edits} ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (change.new_path, _EDITS_KEPT),
        )


def _select(index: Index, condition: str, *values: object) -> list[Observation]:
    columns = "rowid, time, old_path, old_blob, path, blob, sha256, base"
    rows = index.state.execute(f"SELECT {columns} FROM journal WHERE {condition} ORDER BY rowid", values)
    found = [
        Observation(number, time, FileChange(old_path, old_blob, path, blob), digest, base)
        for number, time, old_path, old_blob, path, blob, digest, base in rows
    ]
    index.repo.objects.never_fetch(blobs_of(seen.change for seen in found))
    return found


def moves(index: Index, base: str | None) -> dict[str, str]:
    """Map each path that a file has had since `base` was checked out to the path at which it was last seen."""
    found: dict[str, str] = {}
    sources: dict[str, list[str]] = {}
    for seen in _select(index, "old_path != path AND worktree = ? AND base IS ?", index.repo.worktree, base):
        earlier = [*sources.pop(seen.change.old_path, ()), seen.change.old_path]
        sources[seen.change.new_path] = earlier
        found |= dict.fromkeys(earlier, seen.change.new_path)
    return found


def past(index: Index, path: str, base: str | None) -> list[Observation]:
    """Return what happened to the file that is now at `path` since `base` was checked out, newest first."""
    found: list[Observation] = []
    while True:
        before = found[-1].number if found else 2**62
        for seen in reversed(
            _select(
                index, "path = ? AND rowid < ? AND worktree = ? AND base IS ?", path, before, index.repo.worktree, base
            )
        ):
            if seen.change.new_blob is None:
                return found
            found.append(seen)
            if seen.change.old_blob is None:
                return found
            if seen.change.old_path != path:
                path = seen.change.old_path
                break
        else:
            return found


def since(index: Index, seen: Observation) -> list[Observation]:
    """Return what scans have seen happen to a file after this observation of it, oldest first."""
    found = [seen]
    query = "old_path = ? AND old_blob IS NOT NULL AND rowid > ? AND worktree = ?"
    while found[-1].change.new_blob:
        later = _select(index, query, found[-1].change.new_path, found[-1].number, index.repo.worktree)
        if not later:
            break
        found.append(later[0])
    return found[1:]


def with_hash(index: Index, prefix: str) -> list[Observation]:
    return _select(index, "substr(sha256, 1, ?1) = ?2 OR substr(blob, 1, ?1) = ?2", len(prefix), prefix)
