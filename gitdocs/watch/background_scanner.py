"""Keeping the index, the journal and the live ref current on a thread of their own, so that no event waits for them."""

import gc
import threading
import time

from gitdocs.features.setup.commands.scan import ScanCommand
from gitdocs.watch.shared_workspace import warn
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace

_PAUSE = 0.15
"""A scan waits until no file has been saved for this many seconds, so as not to compete with the next save."""
_LONGEST_WAIT = 2.0


class BackgroundScanner:
    """Runs `scan` after saves. It opens a Workspace of its own, since it may have to wait for a hook's scan."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._wake = threading.Condition()
        self._due = True
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="background scanner", daemon=True)
        self._thread.start()

    def request_scan(self) -> None:
        """Ask for a scan soon."""
        with self._wake:
            self._due = True
            self._wake.notify()

    def close(self) -> None:
        """Finish any scan that was asked for, and stop the thread."""
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._thread.join()

    def _run(self) -> None:
        while self._wait():
            try:
                with Workspace(self._root) as ws:
                    with_recovery(ws, lambda: ScanCommand().run(ws))
            except Exception as error:  # Reads do not depend on it, and the next save tries again.
                warn(f"the live ref was not updated: {error}")
            # Each save leaves reference cycles behind. Collected now, they neither pile up nor delay a later save.
            gc.collect()

    def _wait(self) -> bool:
        with self._wake:
            self._wake.wait_for(lambda: self._due or self._closed)
            limit = time.monotonic() + _LONGEST_WAIT
            while not self._closed and time.monotonic() < limit and self._wake.wait(_PAUSE):
                pass
            due, self._due = self._due, False
            return due
