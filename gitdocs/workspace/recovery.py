"""Getting past a damaged database within the command that meets it, without ever writing a note twice."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

import msgspec

from gitdocs.cache.database import cache_path, state_path
from gitdocs.cache.recovery import discard_cache, is_sound, salvage_state
from gitdocs.git.process import NO_ROOM
from gitdocs.git.uncommitted import FileChanged
from gitdocs.model.errors import TdocsError
from gitdocs.workspace.workspace import Workspace

T = TypeVar("T")

_REPAIRS = 2
_UNWRITABLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")


def with_recovery(ws: Workspace, work: Callable[[], T]) -> T:
    """Return the result of `work`. If it fails, repair the cause and run it again, unless it has stored a note."""
    writes = ws.writes
    for _ in range(_REPAIRS):
        try:
            return work()
        except Exception as error:
            recover(ws, error, writes)
    return work()


def recover(ws: Workspace, error: Exception, writes: int = 0) -> None:
    """Repair what caused `error` so that the work can be run again, or else raise the error.

    `writes` is the value that `ws.writes` had when the work began.
    """
    if isinstance(error, FileChanged) and ws.writes == writes:
        ws.index.working_tree.forget_hashes()
        ws.refresh()
    elif isinstance(error, TdocsError | OSError | MemoryError) or not _repair(ws, error) or ws.writes != writes:
        raise _explained(error)


def _repair(ws: Workspace, error: Exception) -> bool:
    """Repair a database that is damaged or cannot be written, and return whether that was the cause of the error."""
    code = _code(error)
    if code.startswith("SQLITE_BUSY"):
        return False
    if code.startswith(_UNWRITABLE) and not ws.index.cache.in_memory:
        ws.reopen()
        ws.index.cache.in_memory = True
        return True
    if code.startswith(_UNWRITABLE):
        return False
    unreadable = isinstance(error, sqlite3.Error | msgspec.DecodeError)
    # A damaged database can also give wrong data, which can then cause any kind of error.
    if not unreadable and is_sound(cache_path(ws.repo.home)) and is_sound(state_path(ws.repo.local_dir)):
        return False
    rebuild(ws)
    return True


def rebuild(ws: Workspace) -> None:
    """Start the cache afresh, and salvage the clone's state if that is damaged."""
    ws.reopen()
    salvage_state(ws.repo.local_dir)
    discard_cache(ws.repo.home)


def _code(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


def _explained(error: Exception) -> Exception:
    if _code(error).startswith("SQLITE_BUSY"):
        return TdocsError("another git tdocs command has kept the cache locked", "resume or end it, and try again")
    if _code(error).startswith(_UNWRITABLE):
        return TdocsError(f"cannot write under tdocs/ in the git directory: {error}", NO_ROOM)
    return error
