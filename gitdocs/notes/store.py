"""The refs that hold records: real git notes, keyed by the annotated blob. Any layout is read, and 2/38 is written."""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple

from gitdocs.git.changes import tree_changes
from gitdocs.git.objects import TREE_MODE, Batch, Objects
from gitdocs.git.repo import Repo
from gitdocs.git.transport import NOTES_REF
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os
from gitdocs.notes import records

Bodies = dict[str, set[bytes]]
"""Annotated blob to the lines of its note."""

WITHHELD_REF = "refs/notes/withheld"

MAX_BODY_BYTES = 64 << 20
"""A larger blob in the notes tree is left where it is, unread. We write more lines than this as several blobs."""
OWN_SUBJECT = "tdocs: "
"""Begins the message of our commits, which tells them from those of plain git."""

_PATIENCE_SECONDS = 120


class Visibility(IntEnum):
    """Which of the three refs a record is in."""

    SHARED = 0
    """The repository's notes ref, which travels."""
    PRIVATE = 1
    """The private store's notes ref."""
    WITHHELD = 2
    """A second ref of the private store, for the records of shared notes that must not travel, or not yet."""


class NotesRef(NamedTuple):
    objects: Objects
    git_dir: str
    name: str

    def tip(self) -> str | None:
        exists = os.path.isfile(os.path.join(self.git_dir, self.name))
        tip = self.objects.id_of(self.name)
        if exists and tip is None:  # As a power cut can leave it. To say that there are no notes would be wrong.
            raise TdocsError(f"{self.name} is broken in {from_os(self.git_dir)}", "run 'git tdocs doctor --fix'")
        return tip

    def update(self, make: Callable[[str | None], str | None]) -> None:
        """Move the ref to the commit that `make` builds for its current tip, again if another writer came first."""
        for _ in attempts("writing"):
            with self.objects.protecting():
                tip = self.objects.id_of(self.name)
                new = make(tip)
                if new is None or new == tip or self.objects.swap(self.name, tip, new):
                    return

    def change(self, added: Bodies, removed: Bodies, identity: str, message: str) -> None:
        """Add and remove lines in one commit, so all or nothing."""
        self.update(lambda tip: self._commit(tip, added, removed, tip, identity, message))

    def rewrite(self, added: Bodies, removed: Bodies, parent: str | None, identity: str, message: str) -> None:
        """Do as `change` does, but replace the ref's history since `parent`, so that it shows no removed line."""
        self.update(lambda tip: self._commit(tip, added, removed, parent, identity, message))

    def _commit(
        self, tip: str | None, added: Bodies, removed: Bodies, parent: str | None, identity: str, message: str
    ) -> str:
        bodies = {
            key: records.without_purged(
                lines_at(self.objects, tip, key) - removed.get(key, set()) | added.get(key, set())
            )
            for key in added.keys() | removed.keys()
        }
        return commit(self.objects, tip, bodies, [parent], identity, OWN_SUBJECT + message)


def ref_of(repo: Repo, visibility: Visibility) -> NotesRef:
    if visibility == Visibility.SHARED:
        return NotesRef(repo.shared, repo.common_dir, NOTES_REF)
    return NotesRef(repo.private, repo.local_dir, NOTES_REF if visibility == Visibility.PRIVATE else WITHHELD_REF)


@contextmanager
def writing(repo: Repo) -> Iterator[None]:
    """Wait for our other writers, since a record can move between refs. Plain git is met by compare-and-swap."""
    with open(os.path.join(repo.home, "notes.flock"), "w") as lock:
        for _ in attempts("writing"):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                continue
        yield


def attempts(what: str) -> Iterator[int]:
    """Yield turns for a compare-and-swap, with growing random pauses between them. Raise in the end."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    attempt = 0
    yield attempt
    from random import uniform

    while time.monotonic() < deadline:
        attempt += 1
        time.sleep(uniform(0, min(0.5, 0.01 * 2 ** min(attempt, 8))))
        yield attempt
    raise TdocsError(f"gave up {what}: others kept changing the notes", "nothing was lost; try again")


def bodies_of(stored: Iterable[records.Keyed]) -> Bodies:
    bodies = Bodies()
    for key, record in stored:
        bodies.setdefault(key, set()).add(record.line)
    return bodies


def key_of(objects: Objects, path: str) -> str | None:
    """Return the blob that an entry of the notes tree annotates, if it is a note."""
    key = path.replace("/", "")
    return key if len(key) == len(objects.null) and not key.strip("0123456789abcdef") else None


def differing(objects: Objects, one: str | None, other: str | None) -> set[str]:
    return {key for change in tree_changes(objects, one, other) if (key := key_of(objects, change.new_path))}


def _entries(objects: Objects, tip: str | None, key: str) -> Iterator[tuple[str, str]]:
    """Return the path and blob of each entry for `key`. Git fans out as the tree grows, and merges can mix depths."""
    folder, tree = "", tip
    while tree:
        entries = objects.tree(tree)
        if (entry := entries.get(key.encode())) and entry[0] != TREE_MODE:
            yield folder + key, entry[1].hex()
        entry = entries.get(key[:2].encode())
        folder, key, tree = f"{folder}{key[:2]}/", key[2:], entry[1].hex() if entry and entry[0] == TREE_MODE else None


def is_oversized(objects: Objects, blob: str) -> bool:
    return (objects.size(blob) or 0) > MAX_BODY_BYTES


def lines_of(objects: Objects, blob: str) -> set[bytes]:
    return set() if is_oversized(objects, blob) else records.split(objects.read(blob))


def lines_at(objects: Objects, tip: str | None, key: str) -> set[bytes]:
    return {line for _, blob in _entries(objects, tip, key) for line in lines_of(objects, blob)}


def commit(
    objects: Objects, base: str | None, bodies: Bodies, parents: Iterable[str | None], identity: str, message: str
) -> str:
    """Write a commit with the notes of `base`, those of `bodies` replaced. No ref moves."""
    batch = Batch(objects)
    edits: dict[str, str | None] = {}
    for key, lines in bodies.items():
        taken = {path: is_oversized(objects, blob) for path, blob in _entries(objects, base, key)}
        edits |= {path: None for path, oversized in taken.items() if not oversized}
        free = (path for path in _paths(key) if not taken.get(path))
        for part in _parts(lines):
            if (path := next(free, None)) is None:
                raise TdocsError(f"there is no room for more notes on blob {key}", "change the file, and annotate that")
            edits[path] = batch.add("blob", records.join(part))
    made = batch.commit(batch.tree(base, edits), list(filter(None, parents)), identity, message)
    batch.write()
    return made


def _paths(key: str) -> Iterator[str]:
    """Return where git looks for a note: `ab/cd…`, then `ab/cd/ef…` and so on. It joins all that it finds."""
    folder = ""
    while len(key) > 2:
        folder, key = f"{folder}{key[:2]}/", key[2:]
        yield folder + key


def _parts(lines: set[bytes]) -> list[list[bytes]]:
    parts: list[list[bytes]] = []
    room = 0
    for line in sorted(lines):
        if len(line) >= room:
            parts.append([])
            room = MAX_BODY_BYTES
        parts[-1].append(line)
        room -= len(line) + 1
    return parts
