"""The last change of each entity in a file."""

from contextlib import closing
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple

from gitdocs.features.changes.happenings import Happening, happenings_of
from gitdocs.features.command import At, Command, Group, argument
from gitdocs.history.log import SpotHistory
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Place
from gitdocs.workspace import targets
from gitdocs.workspace.places import places_of
from gitdocs.workspace.workspace import Workspace


class Blamed(Place, frozen=True, kw_only=True):
    commit: str | None
    author: str | None
    date: str
    subject: str


class Blame(Struct, frozen=True):
    entities: list[Blamed]


class BlameCommand(Command, frozen=True):
    """Show who last changed each entity of a file, looking through renames, moves and reformatting.

    \b
    Example:
      git tdocs blame src/app.py
    """

    group = Group.CODE

    path: Annotated[str, argument("PATH")]
    at: At = None

    def run(self, ws: Workspace) -> Blame:
        snapshot = ws.snapshot(self.at)
        target = targets.resolve(ws, self.path, snapshot)
        version = ws.index.outlines.recovered_from_commit(snapshot, ws.index.outlines.version(target.path, target.blob))
        if version.outline.skipped:
            raise TdocsError(f"{version.path} cannot be parsed: {version.outline.skipped}", "use 'git blame'")
        first, last = target.span or (1, version.line_count)
        spots = [version.spot(e) for e in version.entities if first <= e.first and e.last <= last] or [target]
        found = []
        with closing(SpotHistory(ws.index, snapshot.commit or "")) as past:
            for done, (spot, place) in enumerate(zip(spots, places_of(ws, spots, snapshot), strict=True), 1):
                happenings = (
                    each for each in happenings_of(ws, past, spot, snapshot) if {"added", "modified"} & set(each.what)
                )
                found.append(Blamed(*astuple(place), **next(happenings, Happening((), None, spot, None)).stamp))
                ws.index.progress.report("Tracing", done, len(spots))
        return Blame(found)
