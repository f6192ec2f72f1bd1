import gc
import os
import signal
import socket
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING

import click

from gitdocs.cli.console import Console, tdocs_command
from gitdocs.model.errors import TdocsError
from gitdocs.render.styled import to_text

if TYPE_CHECKING:
    from gitdocs.features.live.events import LiveEvent
    from gitdocs.watch.feed import Feed
    from gitdocs.watch.shared_workspace import SharedWorkspace

_ENTER_SCREEN, _LEAVE_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"

debounce_option = click.option(
    "--debounce",
    type=click.IntRange(0, 60_000),
    default=50,
    metavar="MS",
    help="Wait for this much quiet after a save: 50 by default.",
)


@tdocs_command("watch")
@debounce_option
def command(console: Console, debounce: int) -> None:
    """Show the changed entities and the notes that they make stale, as you save.

    With --json it prints one event a line.

    \b
    Example:
      git tdocs watch
    """
    from gitdocs.render.json import to_json

    with until_stopped(console, debounce) as (_, feed), closing(_events(feed)) as events:
        if console.as_json:
            for event in filter(None, events):
                _write(to_json(event) + b"\n")
        elif sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            _write(_ENTER_SCREEN.encode())
            try:
                _show(events, console.colour, whole_screen=True)
            finally:
                _write(_LEAVE_SCREEN.encode())
        else:
            _show(events, console.colour, whole_screen=False)


@contextmanager
def until_stopped(console: Console, debounce: int) -> Iterator[tuple["SharedWorkspace", "Feed"]]:
    """Watch until a signal comes or the reader of the output has gone. Both are a normal end."""
    from gitdocs.watch.feed import Feed
    from gitdocs.watch.shared_workspace import SharedWorkspace

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    console.ws.require_worktree("watching")
    with (
        suppress(KeyboardInterrupt),
        closing(SharedWorkspace(quiet_ms=debounce)) as shared,
        closing(Feed(shared, console.ws.index.progress.listener)) as feed,
    ):
        gc.freeze()  # Later garbage collections need not go through all that has been loaded.
        console.print([])  # This ends the progress line.
        try:
            yield shared, feed
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _events(feed: "Feed") -> "Generator[LiveEvent | None, None, None]":
    """Yield the live events, and None whenever the terminal's size has changed."""
    from gitdocs.features.live.events import Failed
    from gitdocs.watch.subscriber_queue import SubscriberQueue

    # Python notes each signal on this socket. So one that comes just as the wait begins still ends the wait.
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def wake() -> None:
        with suppress(OSError):  # The socket is full of earlier calls, or the reader has gone.
            writer.send(b"\0")

    signal.signal(signal.SIGWINCH, lambda *_: None)
    with reader, writer, ExitStack() as stack, closing(SubscriberQueue(feed, wake)) as queue:
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False))
        while True:
            if queue.is_behind:
                queue.catch_up()
            for event in queue.take():
                if isinstance(event, Failed) and event.fatal:
                    raise TdocsError(event.message)
                yield event
            signals = set(reader.recv(4096))
            if signals & {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}:
                return
            if signal.SIGWINCH in signals:
                yield None


def _show(events: "Iterator[LiveEvent | None]", colour: bool, whole_screen: bool) -> None:
    from gitdocs.features.live.events import Completed, Failed, Opening, Started
    from gitdocs.render.live import Board

    files: list[str] | None = None
    for event in events:
        match event:
            case Started():
                files = event.files_changed
                continue
            case Opening():
                board, files = Board(event), None
            case Completed():
                board.update(event, files or [])
        if whole_screen:
            lines = board.screen(os.get_terminal_size().lines)
            lines[1] = [(f"error: {event.message}", "red")] if isinstance(event, Failed) else []
            text = "\x1b[H\x1b[2K" + to_text(lines, colour).replace("\n", "\n\x1b[2K") + "\x1b[J"
        elif isinstance(event, Failed):
            text = to_text([[f"error: {event.message}"]], colour)
        else:
            text = to_text(board.entry(files), colour) if event else ""
        _write(text.encode(sys.stdout.encoding, "replace"))


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
