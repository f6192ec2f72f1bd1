"""The recent changes to notes, on all branches."""

from datetime import date, datetime, time, timedelta
from typing import Annotated

from msgspec import Struct

from gitdocs.features.command import Command, Group, option
from gitdocs.model.days import day
from gitdocs.model.results import Event
from gitdocs.model.text import timestamp
from gitdocs.notes.events import events_of
from gitdocs.workspace.workspace import Workspace

_DAYS = 30


class Activity(Struct, frozen=True):
    events: list[Event]
    """Newest first."""


class ActivityCommand(Command, frozen=True):
    """List who wrote, reworded, confirmed and removed notes lately, on any branch.

    \b
    Example:
      git tdocs activity --since 7d
    """

    group = Group.UPKEEP

    since: Annotated[
        str | None, option("--since DAY", f"The first day: a date, yesterday or 7d. By default, {_DAYS} days ago.")
    ] = None

    def run(self, ws: Workspace) -> Activity:
        first = date.today() - timedelta(_DAYS) if self.since is None else day(self.since)
        start, catalog = timestamp(datetime.combine(first, time()).timestamp()), ws.catalog()
        events = (it for note in catalog.changed_after(start) for it in events_of(*catalog.stored(note)[:2]).values())
        return Activity(sorted((it for it in events if it.time >= start), key=lambda event: event.time)[::-1])
