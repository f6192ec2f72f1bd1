"""Working out the blob ids of uncommitted files. A file is hashed once for each time that it is saved."""

import hashlib
import os
import stat
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from gitdocs.git.attributes import values_of
from gitdocs.git.process import GitError
from gitdocs.git.repo import Repo
from gitdocs.git.uncommitted import READ_LIMIT, DiskFile, convert, read_file

Stamp = tuple[int, int, int, int]
"""A file's size, modification time, change time and inode."""
Hashed = dict[str, tuple[Stamp, str]]
"""For each path, the stamp that the file had when it was hashed, and its blob."""

_FILTERS = ("filter", "ident", "working-tree-encoding")
_LINE_ENDINGS = ("text", "eol", "crlf")
_SETTLED_NS = 20_000_000
"""A file saved again within one tick of the file system's clock keeps its stamp, so newer stamps are not trusted."""
_CHUNK = 1 << 20


def stamp_of(about: os.stat_result) -> Stamp:
    return about.st_size, about.st_mtime_ns, about.st_ctime_ns, about.st_ino


def hash_files(repo: Repo, entries: Mapping[str, str | None], hashed: Hashed) -> dict[str, str | None]:
    """Return the blob of each file, or None where it is missing, and update `hashed`.

    `entries` has the files' entries in git's index.
    """
    now = time.time_ns()
    stats = {path: about for path in entries if (about := _stat_of_file(repo.on_disk(path)))}
    blobs = {path: hashed[path][1] for path in stats if path in hashed and hashed[path][0] == stamp_of(stats[path])}
    changed = {path: about for path, about in stats.items() if path not in blobs}
    for path, blob in _hash(repo, changed, entries).items() if changed else ():
        blobs[path] = blob
        if now - stats[path].st_ctime_ns > _SETTLED_NS:
            hashed[path] = (stamp_of(stats[path]), blob)
    for path, blob in blobs.items():
        repo.objects.on_disk[blob] = DiskFile(path, stats[path].st_size, entries[path])
        if stat.S_ISLNK(stats[path].st_mode):
            repo.objects.links.add(blob)
    repo.objects.never_fetch(blobs.values())
    # A tracked file that we may not open counts as it is in the index.
    unreadable = {path: entry.split()[1] for path in stats if path not in blobs and (entry := entries[path])}
    return dict.fromkeys(entries) | blobs | unreadable


def _stat_of_file(path: str) -> os.stat_result | None:
    try:
        about = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return about if stat.S_ISREG(about.st_mode) or stat.S_ISLNK(about.st_mode) else None


def _hash(repo: Repo, stats: Mapping[str, os.stat_result], entries: Mapping[str, str | None]) -> dict[str, str]:
    """Hash each file as it is on disk, and then let git do those that it would convert."""
    attributes = values_of(repo, stats, (*_FILTERS, *_LINE_ENDINGS))
    converts_all = repo.setting("core.autocrlf", "false").lower() not in ("false", "no", "off", "0")
    blobs, converted = {}, []
    # The files saved last are read last, so they are the ones still in memory if they are saved again.
    for path in sorted(stats, key=lambda path: stats[path].st_ctime_ns):
        size, named = stats[path].st_size, attributes[path].keys()
        with suppress(OSError):
            if size > READ_LIMIT:
                blobs[path], has_crlf = _hash_large_file(repo, path, size)
            else:
                data = read_file(repo.on_disk(path), size)
                blobs[path], has_crlf = repo.objects.remember(data), b"\r\n" in data
            if not named.isdisjoint(_FILTERS) or (has_crlf and (converts_all or named)):
                converted.append(path)
    return blobs | _converted(repo, converted, entries)


def _hash_large_file(repo: Repo, path: str, size: int) -> tuple[str, bool]:
    """Return a file's blob, and whether it has carriage returns."""
    digest, has_return = hashlib.new(repo.objects.algorithm, b"blob %d\0" % size), False
    with open(repo.on_disk(path), "rb") as file:
        while chunk := file.read(min(_CHUNK, size - file.tell())):
            digest.update(chunk)
            has_return = has_return or b"\r" in chunk
    return digest.hexdigest(), has_return


def _converted(repo: Repo, paths: Collection[str], entries: Mapping[str, str | None]) -> dict[str, str]:
    """Return the blobs of files after git's filters. A file that git refuses is left out, and stops no other."""
    if not paths:
        return {}
    with suppress(GitError), repo.objects.scratch() as scratch:
        return convert(scratch, {path: entries[path] for path in paths}, store=False)
    if len(paths) == 1:
        return {}
    ordered, half = sorted(paths), len(paths) // 2
    return _converted(repo, ordered[:half], entries) | _converted(repo, ordered[half:], entries)
