"""The text of `inbox show`."""

from collections.abc import Iterable

from gitdocs.features.capture.commands.inbox_show import InboxShowCommand, Page
from gitdocs.features.capture.inbox import digest
from gitdocs.render.inbox import local_time
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Page, command: InboxShowCommand, ws: Workspace) -> Iterable[Line]:
    yield ["Run ", (answer.run_id, "yellow"), f", captured {local_time(answer.fetched_at)}"]
    for session in answer.data.sessions:
        yield []
        yield [(digest.origin(session), "bold blue")]
        for path in session.edited_files:
            yield [("edited ", "dim"), path]
        for message in session.messages:
            style = "bold green" if message.type == "user" else "bold cyan"
            yield []
            yield [(message.type, style), (f"  {local_time(message.timestamp)}", "dim")]
            yield from (["  ", line] for line in message.content.split("\n"))
