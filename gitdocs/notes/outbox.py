"""A second copy of the shared records that were written here and not pushed yet.

Until a push, the notes ref would be their only home, and plain git can empty it: `git notes prune` or `remove`, or
a forced fetch. Every sync puts them back from here.
"""

from collections.abc import Collection

from gitdocs.notes.records import Keyed
from gitdocs.sql import Database

_SCHEMA = "CREATE TABLE IF NOT EXISTS outbox (id TEXT, note TEXT, blob TEXT, line BLOB, PRIMARY KEY (id, blob))"


def replace(state: Database, leaving: Collection[Keyed], entering: Collection[Keyed]) -> None:
    if leaving or entering:
        with state.tables(_SCHEMA).transaction():
            state.executemany(
                "DELETE FROM outbox WHERE id = ? AND blob = ?", [(it.record.id, it.key) for it in leaving]
            )
            rows = [(record.id, record.note, key, record.line) for key, record in entering]
            state.executemany("INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?)", rows)


def bodies(state: Database) -> dict[str, set[bytes]]:
    found: dict[str, set[bytes]] = {}
    for key, line in state.tables(_SCHEMA).execute("SELECT blob, line FROM outbox"):
        found.setdefault(key, set()).add(line)
    return found


def notes(state: Database) -> set[str]:
    return {note for (note,) in state.tables(_SCHEMA).execute("SELECT note FROM outbox")}


def among(state: Database, records: Collection[str]) -> set[str]:
    """Those of the record ids that are in the outbox."""
    return {record for (record,) in state.tables(_SCHEMA).among("SELECT id FROM outbox WHERE id IN ?*", list(records))}


def count(state: Database) -> int:
    return int(state.tables(_SCHEMA).execute("SELECT count(*) FROM outbox").fetchone()[0])


def discard(state: Database, records: Collection[str]) -> None:
    if records:
        state.tables(_SCHEMA).among("DELETE FROM outbox WHERE id IN ?*", list(records))
