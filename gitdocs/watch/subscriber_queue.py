"""One reader's queue of events, which keeps a slow reader from delaying others or filling the memory."""

import threading
from collections.abc import Callable

from gitdocs.features.live.events import LiveEvent
from gitdocs.watch.feed import Feed

_MOST_WAITING = 32


class SubscriberQueue:
    """Holds the events for one reader.

    A reader that falls far behind gets the present state in place of what it missed.
    """

    def __init__(self, feed: Feed, wake: Callable[[], object]) -> None:
        """Make an empty queue. `wake` is called, from any thread, when there is something to `take`."""
        self._feed = feed
        self._wake = wake
        self._lock = threading.Lock()
        self._waiting: list[LiveEvent] = []
        self._is_closed = False
        self.is_behind = True

    def catch_up(self) -> None:
        """Queue the present state, and every event after it.

        The reader calls this at first, and whenever it `is_behind`. It waits for the workspace's lock.
        """
        self._feed.leave(self._put)
        self.is_behind = False
        self._feed.join(self._put)
        if self._is_closed:
            self.close()

    def take(self) -> list[LiveEvent]:
        with self._lock:
            events, self._waiting = self._waiting, []
        return events

    def close(self) -> None:
        self._is_closed = True
        self._feed.leave(self._put)

    def _put(self, event: LiveEvent) -> None:
        with self._lock:
            self.is_behind |= len(self._waiting) >= _MOST_WAITING
            self._waiting = [] if self.is_behind else [*self._waiting, event]
        self._wake()
