"""The live events over a WebSocket."""

import asyncio
from collections import deque
from contextlib import closing, suppress

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from gitdocs.features.live.events import LiveEvent
from gitdocs.render.json import to_json
from gitdocs.watch.feed import Feed
from gitdocs.watch.subscriber_queue import SubscriberQueue


class Stream:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._encoded: deque[tuple[LiveEvent, str]] = deque(maxlen=3)

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        tasks = [asyncio.create_task(self._send(socket)), asyncio.create_task(_until_closed(socket))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _send(self, socket: WebSocket) -> None:
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(arrived.set)

        with closing(SubscriberQueue(self._feed, wake)) as queue, suppress(WebSocketDisconnect):
            while True:
                if queue.is_behind:
                    await run_in_threadpool(queue.catch_up)
                await arrived.wait()
                arrived.clear()
                for event in queue.take():
                    await socket.send_text(self._text(event))

    def _text(self, event: LiveEvent) -> str:
        """Return an event as JSON. It is encoded once for all the clients."""
        text = next((text for known, text in self._encoded if known is event), None)
        if text is None:
            self._encoded.append((event, text := to_json(event).decode()))
        return text


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
