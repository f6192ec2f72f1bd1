"""Reading a run."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict, replace

from gitdocs.features.capture.inbox import schema
from gitdocs.features.capture.inbox.schema import Data, Run
from gitdocs.features.capture.runs import RunName, find_run, read_run, redactor
from gitdocs.features.command import Command, Count, Group
from gitdocs.model.errors import TdocsError
from gitdocs.workspace.workspace import Workspace


class Page(Run, frozen=True, kw_only=True):
    """A run with some of its messages."""

    next_offset: int | None


class InboxShowCommand(Command, frozen=True):
    """Print a run's conversations.

    \b
    Example:
      git tdocs inbox show latest
    """

    group = Group.CAPTURE
    over_http = False

    source: RunName = field(name="run")
    offset: Annotated[Count, Meta(description="To read on, the `next_offset` of the last page.")] = 0

    def run(self, ws: Workspace, budget: int | None = None) -> Page:
        """Return the messages from the offset on: all, or those that fit in `budget` characters, but at least one.

        A page with a budget names the edited files and leaves out the text of the edits.
        """
        found = read_run(ws, find_run(ws, self.source))
        if found.provenance.get("tool") != schema.TOOL:
            found = redactor(ws).everything(found)
        sizes = [len(message.content) + 100 for session in found.data.sessions for message in session.messages]
        if not 0 <= self.offset < max(1, len(sizes)):
            raise TdocsError(
                f"the run has {len(sizes):,} messages, so there is no offset {self.offset}", "offsets count from 0"
            )
        end, spent = self.offset, 0
        while end < len(sizes) and (budget is None or end == self.offset or spent + sizes[end] <= budget):
            end, spent = end + 1, spent + sizes[end]
        sessions, start = [], 0
        for session in found.data.sessions:
            messages = session.messages[max(0, self.offset - start) : max(0, end - start)]
            if messages or not (session.messages or self.offset):
                sessions.append(replace(session, messages=messages, edits=session.edits if budget is None else []))
            start += len(session.messages)
        return Page(**asdict(replace(found, data=Data(sessions))), next_offset=end if end < len(sizes) else None)
