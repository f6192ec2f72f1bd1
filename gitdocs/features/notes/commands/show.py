"""One target in full: its notes, what changed under the stale ones, and the facts of its file."""

from typing import Annotated

from msgspec import Struct

from gitdocs.features.command import At, Command, Group, Target, option
from gitdocs.features.notes.file_facts import FileFacts, file_facts
from gitdocs.features.notes.presenting import by_id, changed_since, position, present
from gitdocs.model.results import Event, Note, Place
from gitdocs.model.version import Spot
from gitdocs.notes.events import events_of
from gitdocs.workspace import targets
from gitdocs.workspace.places import place_of
from gitdocs.workspace.workspace import Workspace


class Shown(Struct, frozen=True):
    notes: list[Note]
    place: Place | None
    file: FileFacts | None
    lost: list[Note]
    """Notes without a place that were last in the file."""
    since: dict[str, str]
    """For each stale note whose old text this clone has, what changed since it was written or confirmed."""
    events: list[Event] = []
    """For a note that was asked for by its id, all that happened to it on any branch, oldest first."""


class ShowCommand(Command, frozen=True):
    """Show the notes on and inside a target, beside the code.

    A stale note comes with what changed since it was written.

    \b
    Examples:
      git tdocs show app.py
      git tdocs show Flask.route --evidence
    """

    group = Group.NOTES

    target: Target
    evidence: Annotated[
        bool,
        option("--evidence", "Say how each note came to its place. A single note always does.", terminal_only=True),
    ] = False
    full: Annotated[
        bool, option("--full", "Print every line of a long target, not only those at its notes.", terminal_only=True)
    ] = False
    at: At = None

    def run(self, ws: Workspace) -> Shown:
        snapshot = ws.snapshot(self.at)
        found = targets.resolve_any(ws, self.target, snapshot)
        lost: list[Note] = []
        events: list[Event] = []
        spot: Spot | None
        if isinstance(found, Spot):
            spot, placements = found, ws.placements().in_files(snapshot, [found.path])
            wanted = [
                key for key, p in placements.items() if (_is_within(p.spot, found) if p.spot else found.kind == "file")
            ]
            entries = ws.catalog().notes(wanted)
            everything = sorted(present(ws, entries.values(), snapshot, placements), key=position)
            notes, lost = [note for note in everything if note.place], [note for note in everything if not note.place]
        else:
            entries, placements = {found.id: found}, ws.placements().of(snapshot, [found])
            spot, events = (
                placements[found.id].spot,
                list(events_of(ws.catalog().records(found.id), found.private).values()),
            )
            notes = by_id(ws, [found.id], snapshot) if found.is_card else present(ws, [found], snapshot, placements)
        since = {
            note.id: changed_since(ws, entries[note.id], placements[note.id]) for note in notes if note.state == "stale"
        }
        return Shown(
            notes=notes,
            place=place_of(ws, spot, snapshot) if spot else None,
            file=file_facts(ws, spot, snapshot) if spot and (ws.with_details or spot.kind == "file") else None,
            lost=lost,
            since={note: patch for note, patch in since.items() if patch},
            events=events,
        )


def _is_within(spot: Spot, target: Spot) -> bool:
    if target.span is None or spot.span is None:
        return target.span is None
    if spot.entity and target.entity:
        return target.entity.start <= spot.entity.start and spot.entity.end <= target.entity.end
    if spot.entity:
        return target.span[0] <= spot.span[0] and spot.span[1] <= target.span[1]
    return spot.span[0] <= target.span[1] and target.span[0] <= spot.span[1]
