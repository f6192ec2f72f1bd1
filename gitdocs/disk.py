"""Helpers for files that several processes use at once: replacing a file in one step, and locking."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

TEMPORARY_PREFIX = ".tdocs-passing-"
"""The prefix of the name of a temporary file that is still being written."""


def create(path: str, private: bool = False) -> BinaryIO:
    """Create a new file. A `private` one is closed to other users from the start."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666))


@contextmanager
def replacing(path: str, *, private: bool = False, durable: bool = False, within: str = "") -> Iterator[BinaryIO]:
    """Provide a temporary file that replaces `path` if the block raises no error.

    Until then it lies beside `path`, or in the folder `within`.
    """
    temporary = os.path.join(within or os.path.dirname(path), TEMPORARY_PREFIX + os.urandom(8).hex())
    try:
        with create(temporary, private) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        remove(temporary)


def remove(path: str) -> None:
    """Delete a file if it exists."""
    with suppress(FileNotFoundError):
        os.unlink(path)


@contextmanager
def exclusively(folder: str, name: str) -> Iterator[None]:
    """Hold a named lock, waiting for any other process that has it. The system frees it however its holder ends."""
    with open(os.path.join(folder, f"{name}.flock"), "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
