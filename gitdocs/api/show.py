"""One target in full: its notes, what changed under the stale ones, and the facts of its file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from gitdocs.api import targets
from gitdocs.api.notes import by_id, position, present
from gitdocs.api.workspace import Workspace
from gitdocs.locate.values import Placement
from gitdocs.match import hashes
from gitdocs.model.results import Note, Place
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.source_lines import SourceLines
from gitdocs.model.text import is_binary
from gitdocs.model.version import Spot
from gitdocs.notes.fold import Entry

if TYPE_CHECKING:
    from gitdocs.history.files import FileEvent


class PathSeen(Struct, frozen=True):
    path: str
    seen: str


class FilePast(Struct, frozen=True):
    first_seen: str
    paths: list[PathSeen]
    """Newest first, each with the time when the file came there."""
    supersedes: str | None


class FileFacts(Struct, frozen=True):
    path: str
    hash: str
    content_hash: str
    blob: str
    size: int
    lines: int
    first_seen: str
    paths: list[PathSeen]
    supersedes: str | None
    normalized_hash: str
    semantic_hash: str | None
    fm_hash: str | None


class Shown(Struct, frozen=True):
    notes: list[Note]
    place: Place | None
    file: FileFacts | None
    lost: list[Note]
    """Notes without a place that were last in the file."""
    since: dict[str, str]
    """For each stale note whose old text this clone has, what changed since it was written or confirmed."""


def show(ws: Workspace, target: str, at: str | None = None, with_file: bool | None = True) -> Shown:
    """The file's facts take a walk through its history. `with_file=None` asks for them only if it is the target."""
    snapshot = ws.snapshot(at)
    found = targets.resolve_any(ws, target, snapshot)
    lost: list[Note] = []
    spot: Spot | None
    if isinstance(found, Spot):
        spot, placements = found, ws.placements.in_files(snapshot, [found.path])
        wanted = [
            key for key, p in placements.items() if (_is_within(p.spot, found) if p.spot else found.kind == "file")
        ]
        entries = ws.catalog.entries(wanted)
        everything = sorted(present(ws, entries.values(), snapshot, placements), key=position)
        notes, lost = [note for note in everything if note.place], [note for note in everything if not note.place]
    else:
        entries, placements = {found.id: found}, ws.placements.of(snapshot, [found])
        spot = placements[found.id].spot
        notes = by_id(ws, [found.id], snapshot) if found.is_card else present(ws, [found], snapshot, placements)
    since = {
        note.id: changed_since(ws, entries[note.id], placements[note.id]) for note in notes if note.state == "stale"
    }
    return Shown(
        notes=notes,
        place=ws.place(spot, snapshot) if spot else None,
        file=file_facts(ws, spot, snapshot)
        if spot and (spot.kind == "file" if with_file is None else with_file)
        else None,
        lost=lost,
        since={note: patch for note, patch in since.items() if patch},
    )


def source(ws: Workspace, path: str, at: str | None = None) -> Sequence[str]:
    """The lines of a file, whose path is given from the root. A binary file has none."""
    blob = ws.repo.blob(ws.snapshot(at), path)
    text = ws.index.read(blob) if blob else b""
    return SourceLines(b"" if is_binary(text) else text)


def _is_within(spot: Spot, target: Spot) -> bool:
    if target.span is None or spot.span is None:
        return target.span is None
    if spot.entity and target.entity:
        return target.entity.start <= spot.entity.start and spot.entity.end <= target.entity.end
    if spot.entity:
        return target.span[0] <= spot.span[0] and spot.span[1] <= target.span[1]
    return spot.span[0] <= target.span[1] and target.span[0] <= spot.span[1]


def changed_since(ws: Workspace, entry: Entry, placement: Placement) -> str:
    from gitdocs.history.patch import spot_patch
    from gitdocs.locate.anchors import spot_of
    from gitdocs.notes.withholding import original_basis

    anchor = entry.anchors[placement.anchor]
    original = spot_of(ws.index, original_basis(ws.index.state, anchor.basis) if anchor.basis else anchor)
    return spot_patch(ws.index, original, placement.spot) if original and placement.spot else ""


def file_facts(ws: Workspace, spot: Spot, snapshot: Snapshot) -> FileFacts:
    version = ws.index.version(spot.path, spot.blob)
    text, past = version.source, _past(ws, spot, snapshot)
    digest, size, lines = hashes.content_hash(text), len(text), version.line_count
    if not ws.index.is_readable(spot.blob):
        from gitdocs.git.blobs import measure

        digest, size, lines = measure(ws.repo, spot.path, spot.blob)
    return FileFacts(
        path=spot.path,
        hash=digest[: hashes.SHORT],
        content_hash=digest,
        blob=spot.blob,
        size=size,
        lines=lines,
        first_seen=past.first_seen,
        paths=past.paths,
        supersedes=past.supersedes,
        normalized_hash=hashes.normalized_hash(text),
        semantic_hash=hashes.semantic_hash(text, [entity.name for entity in version.entities]),
        fm_hash=hashes.front_matter_hash(text),
    )


def _past(ws: Workspace, spot: Spot, snapshot: Snapshot) -> FilePast:
    from gitdocs.history.files import life

    return past_of(ws, spot, life(ws.index, snapshot, spot.path))


def past_of(ws: Workspace, spot: Spot, events: "list[FileEvent]") -> FilePast:
    moves = [event for event in events if event.change.old_path != event.change.new_path or not event.change.old_blob]
    # Of two sightings at one path, as by a scan and then in a commit, the earlier tells when it came there.
    seen = {event.change.new_path: event.time for event in moves}
    paths = [
        PathSeen(path, seen.get(path, events[-1].time)) for path in dict.fromkeys(e.change.new_path for e in events)
    ]
    earlier = (blob for event in events if (blob := event.change.old_blob) and blob != spot.blob)
    previous = next(filter(None, (_content_hash(ws, blob) for blob in earlier)), None)
    supersedes = previous[: hashes.SHORT] if previous else None
    return FilePast(min(event.time for event in events), paths, supersedes)


def _content_hash(ws: Workspace, blob: str) -> str | None:
    """The SHA-256 of a version that can be read, or that a scan saw before it was replaced."""
    from gitdocs.history import journal

    if ws.index.is_readable(blob):
        return ws.index.content_hash(blob)
    return next((seen.sha256 for seen in journal.with_hash(ws.index, blob)), None)
