"""The files of a worktree as of its last indexing, kept by their changes."""

from collections.abc import Iterable
from zlib import crc32

from gitdocs.index.store import Index
from gitdocs.model.snapshot import FileChange, Snapshot
from gitdocs.model.text import encode
from gitdocs.sql import Database

SHARDS = 64

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    worktree TEXT, path TEXT, blob TEXT, shard INTEGER, source INTEGER, PRIMARY KEY (worktree, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_blob ON files (worktree, blob);
CREATE INDEX IF NOT EXISTS files_by_shard ON files (worktree, shard)
"""


def _db(index: Index) -> Database:
    return index.db.tables(_SCHEMA)


def shard_of(path: str) -> int:
    return crc32(encode(path)) % SHARDS


def update(index: Index, live: Snapshot) -> None:
    """Parse what changed. The caller holds the worktree's indexing lock."""
    db, repo, name = _db(index), index.repo, f"indexed {index.repo.worktree}"
    setup = index.scope()
    previous, previous_setup = db.get(name, tuple[Snapshot, list[str]]) or (None, None)
    if (previous, previous_setup) == (live, setup):
        return
    changes: list[FileChange] | None = None
    if previous and previous_setup == setup and index.is_intact(previous):
        changes = index.changes(previous, live)
    if changes is None:
        files = repo.files(live)
    else:
        files = {change.new_path: change.new_blob for change in changes if change.new_blob}
    sources = set(index.indexed(files))
    index.parse_all([(path, files[path]) for path in sorted(sources)])
    with db.transaction():
        if changes is None:
            db.execute("DELETE FROM files WHERE worktree = ?", (repo.worktree,))
        gone = [(repo.worktree, change.old_path) for change in changes or () if not change.new_blob]
        db.executemany("DELETE FROM files WHERE worktree = ? AND path = ?", gone)
        rows = ((repo.worktree, path, blob, shard_of(path), path in sources) for path, blob in files.items())
        db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)
        db.set(name, (live, setup))
    index.trim(lambda: {blob for (blob,) in db.execute("SELECT blob FROM files")})


def in_shards(index: Index, shards: Iterable[int]) -> dict[int, list[tuple[str, str]]]:
    found: dict[int, list[tuple[str, str]]] = {shard: [] for shard in shards}
    query = "SELECT shard, path, blob FROM files WHERE worktree = ? AND shard IN ?* ORDER BY shard, path"
    for shard, path, blob in _db(index).among(query, list(found), index.repo.worktree):
        found[shard].append((path, blob))
    return found


def duplicates(index: Index) -> list[list[str]]:
    """Groups of files with the same content, other than none."""
    repeated = "SELECT blob FROM files WHERE worktree = ?1 AND blob != ?2 GROUP BY blob HAVING count(*) > 1"
    query = f"SELECT blob, path FROM files WHERE worktree = ?1 AND blob IN ({repeated}) ORDER BY blob, path"
    groups: dict[str, list[str]] = {}
    for blob, path in _db(index).execute(query, (index.repo.worktree, index.repo.objects.hash("blob", b""))):
        groups.setdefault(blob, []).append(path)
    return sorted(group for paths in groups.values() if len(group := index.in_scope(paths)) > 1)


def skipped(index: Index) -> dict[str, str]:
    """Path to reason, for the source files that could not be parsed."""
    query = "SELECT path, blob FROM files WHERE worktree = ? AND source AND blob IN ?*"
    files = _db(index).among(query, index.skipped_blobs(), index.repo.worktree)
    return {
        version.path: version.outline.skipped for version in index.versions(sorted(files)) if version.outline.skipped
    }


def forget(index: Index, worktree: str) -> None:
    _db(index).execute("DELETE FROM files WHERE worktree = ?", (worktree,))
    index.db.execute("DELETE FROM meta WHERE name = ?", (f"indexed {worktree}",))
