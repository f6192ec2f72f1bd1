"""A second copy of the shared records that were written here and not pushed yet.

Until a push, the notes ref would be their only home, and plain git can empty it: `git notes prune` or `remove`, or
a forced fetch. Every sync puts them back from here.
"""

from collections.abc import Collection

from gitdocs.cache.database import Database
from gitdocs.notes.records import Keyed


def replace(state: Database, leaving: Collection[Keyed], entering: Collection[Keyed]) -> None:
    if leaving or entering:
        with state.transaction():
            state.executemany(
                "DELETE FROM outbox WHERE id = ? AND blob = ?", [(it.record.id, it.key) for it in leaving]
            )
            rows = [(record.id, record.note, key, record.line) for key, record in entering]
            state.executemany("INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?)", rows)


def bodies(state: Database) -> dict[str, set[bytes]]:
    found: dict[str, set[bytes]] = {}
    for key, line in state.execute("SELECT blob, line FROM outbox"):
        found.setdefault(key, set()).add(line)
    return found


def notes(state: Database) -> set[str]:
    return {note for (note,) in state.execute("SELECT note FROM outbox")}


def among(state: Database, records: Collection[str]) -> set[str]:
    """Return those of the record ids that are in the outbox."""
    return {record for (record,) in state.among("SELECT id FROM outbox WHERE id IN ?*", list(records))}


def count(state: Database) -> int:
    return int(state.execute("SELECT count(*) FROM outbox").fetchone()[0])


def discard(state: Database, records: Collection[str]) -> None:
    if records:
        state.among("DELETE FROM outbox WHERE id IN ?*", list(records))
