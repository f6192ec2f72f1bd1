"""The two SQLite files: the cache, which can always be rebuilt, and the clone's state, which cannot."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

import msgspec

from gitdocs import __version__
from gitdocs.disk import exclusively

T = TypeVar("T")

DAMAGED_STATE = "damaged-state-"
_CACHE_LAYOUT = 3
"""Raise this when a cache table or a cached answer changes its meaning."""
_WAIT_SECONDS = 120
_MEMORY = ":memory:"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class Database:
    def __init__(self, path: str, durable: bool) -> None:
        self.path = path
        self._connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        self.execute = self._connection.execute
        self.executemany = self._connection.executemany
        self._made: set[str] = set()
        self._inode = _inode(path)
        self._opened = time.monotonic()
        try:
            self._use_wal()
            self.execute(f"PRAGMA synchronous = {'NORMAL' if durable else 'OFF'}")
            self.execute(f"PRAGMA secure_delete = {'ON' if durable else 'FAST'}")
            self.tables("CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID")
        except sqlite3.Error:
            self.close()
            raise

    def _use_wal(self) -> None:
        # SQLite does not wait for this lock by itself, and several commands may make the file at once.
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def close(self) -> None:
        self._connection.close()

    def is_replaced(self) -> bool:
        """Whether the file was deleted since it was opened, or it is time to try the disk again in place of memory."""
        if self.path == _MEMORY:
            return time.monotonic() - self._opened > _WAIT_SECONDS
        return _inode(self.path) != self._inode

    def tables(self, schema: str) -> "Database":
        """Run `CREATE … IF NOT EXISTS` statements, once. Each module declares the tables that it owns."""
        if schema not in self._made:
            for statement in schema.split(";"):
                self.execute(statement)
            self._made.add(schema)
        return self

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing, and one view of the data throughout. A nested transaction joins the outer one."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self._connection.commit()
        except BaseException:
            self._connection.rollback()
            self._made.clear()
            raise

    def wipe_deleted(self) -> None:
        """Rewrite the file and empty its journal, in both of which deleted rows can otherwise still be read."""
        self.execute("VACUUM")
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def get(self, name: str, kind: type[T]) -> T | None:
        row = self.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=kind) if row else None

    def set(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, msgspec.msgpack.encode(value)))

    def among(self, query: str, values: object, *before: object) -> list[Any]:
        """The rows of a query whose `IN ?*` stands for any number of values, after the parameters `before`."""
        listed = msgspec.json.encode(values).decode()
        return self.execute(query.replace("?*", "(SELECT value FROM json_each(?))"), (*before, listed)).fetchall()


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def cache_folder(home: str) -> str:
    return os.path.join(home, "cache")


def cache_path(home: str) -> str:
    return os.path.join(cache_folder(home), f"index-{__version__}-{_CACHE_LAYOUT}.db")


def open_cache(home: str, in_memory: bool = False) -> Database:
    """In memory, it serves one process on a disk that is full."""
    folder, name = os.path.split(path := cache_path(home))
    if not in_memory and not os.path.exists(path):
        with suppress(OSError):  # SQLite then says that it cannot open the file.
            os.makedirs(folder, mode=0o700, exist_ok=True)
            for outdated in os.listdir(folder):
                if outdated.startswith("index-") and not outdated.startswith(name):
                    os.unlink(os.path.join(folder, outdated))
    return Database(_MEMORY if in_memory else path, durable=False)


def discard_cache(home: str) -> None:
    """In one step, so that no process can pair the old journal with a new database."""
    import shutil

    discarded = f"{cache_folder(home)}-{os.urandom(4).hex()}"
    with suppress(FileNotFoundError):
        os.rename(cache_folder(home), discarded)
    shutil.rmtree(discarded, ignore_errors=True)


def state_path(local_dir: str) -> str:
    return os.path.join(local_dir, "state.db")


def open_state(local_dir: str) -> Database:
    return Database(state_path(local_dir), durable=True)


def is_sound(path: str) -> bool:
    """False only for a database that SQLite itself finds damaged."""
    if not os.path.exists(path):
        return True
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as connection:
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
