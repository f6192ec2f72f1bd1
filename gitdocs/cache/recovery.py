"""Finding out that a database is damaged, and starting it afresh with whatever can be saved."""

import os
import sqlite3
from contextlib import closing, suppress

from gitdocs.cache.database import WAIT_SECONDS, cache_folder, state_path
from gitdocs.disk import exclusively

DAMAGED_STATE = "damaged-state-"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def discard_cache(home: str) -> None:
    """In one step, so that no process can pair the old journal with a new database."""
    import shutil

    discarded = f"{cache_folder(home)}-{os.urandom(4).hex()}"
    with suppress(FileNotFoundError):
        os.rename(cache_folder(home), discarded)
    shutil.rmtree(discarded, ignore_errors=True)


def is_sound(path: str) -> bool:
    """False only for a database that SQLite itself finds damaged."""
    if not os.path.exists(path):
        return True
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
    except UnicodeDecodeError:
        return False
    except sqlite3.DatabaseError as error:
        return not getattr(error, "sqlite_errorname", "SQLITE_ERROR").startswith(_DAMAGED)


def salvage_state(local_dir: str) -> None:
    """Replace a damaged state with the rows that can still be read. The damaged file is kept beside it."""
    path = state_path(local_dir)
    with exclusively(local_dir, "salvage"):
        if is_sound(path):
            return
        damaged, fresh = os.path.join(local_dir, DAMAGED_STATE + os.urandom(4).hex()), f"{path}.{os.getpid()}"
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(fresh)) as new:
            _copy_readable(old, new)
            new.commit()
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                os.replace(path + ending, damaged + ending)
        os.replace(fresh, path)


def _copy_readable(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    tables = []
    with suppress(sqlite3.Error, UnicodeDecodeError):
        tables = old.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
    for name, definition in tables:
        with suppress(sqlite3.Error, UnicodeDecodeError):
            new.execute(definition)
            for row in old.execute(f'SELECT * FROM "{name}" NOT INDEXED'):
                new.execute(f'INSERT OR IGNORE INTO "{name}" VALUES ({", ".join("?" * len(row))})', row)
