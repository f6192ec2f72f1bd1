"""File events from watchfiles, for systems other than Linux."""

import os
import threading
from collections.abc import Iterable

import watchfiles

from gitdocs.watch.inotify import Notice

_STEP_MS = 20


class WatchfilesEvents:
    """Watches whole trees, which is cheap on these systems.

    Events arrive late, so they only say when to look at the files, and not which files have changed.
    """

    is_exact = False

    def __init__(self, notice: Notice, lock: threading.Condition, roots: Iterable[str]) -> None:
        self._stop, started = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._listen, args=(notice, lock, set(roots), started), daemon=True)
        self._thread.start()
        started.wait()

    def add(self, folder: str) -> None:
        pass

    def remove(self, folders: Iterable[str]) -> None:
        pass

    def drain(self) -> None:
        pass

    def close(self) -> None:
        self._stop.set()

    def _listen(self, notice: Notice, lock: threading.Condition, roots: set[str], started: threading.Event) -> None:
        try:
            for changes in watchfiles.watch(
                *roots,
                watch_filter=None,
                debounce=_STEP_MS,
                step=_STEP_MS,
                stop_event=self._stop,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                started.set()
                for _, path in changes:
                    with lock:
                        notice(*os.path.split(path), os.path.isdir(path))
        finally:
            started.set()
