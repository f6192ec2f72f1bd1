"""Keeping the index, the journal and the live ref current, off the path of the events."""

import gc
import threading
import time

from gitdocs.features.setup.commands.scan import ScanCommand
from gitdocs.watch.shared_workspace import warn
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace

_PAUSE = 0.15
"""It waits for this long a pause between saves, so as not to compete with the next."""
_LONGEST_WAIT = 2.0


class BackgroundScanner:
    """It opens a Workspace of its own, since a scan may have to wait for a hook's."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._wake = threading.Condition()
        self._due = True
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="background scanner", daemon=True)
        self._thread.start()

    def nudge(self) -> None:
        with self._wake:
            self._due = True
            self._wake.notify()

    def close(self) -> None:
        """What is due is done first."""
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
            # Each save leaves cycles behind. Collected now, they neither pile up nor delay a later save.
            gc.collect()

    def _wait(self) -> bool:
        with self._wake:
            self._wake.wait_for(lambda: self._due or self._closed)
            limit = time.monotonic() + _LONGEST_WAIT
            while not self._closed and time.monotonic() < limit and self._wake.wait(_PAUSE):
                pass
            due, self._due = self._due, False
            return due
