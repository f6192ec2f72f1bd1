"""The state of the notes and of the index, at a glance."""

from collections import Counter

from msgspec import Struct

from gitdocs.api.entities import Skipped
from gitdocs.api.notes import by_id, warnings
from gitdocs.api.scan import indexing, reindex
from gitdocs.api.workspace import Workspace
from gitdocs.git import transport
from gitdocs.index import inventory
from gitdocs.locate.view import is_note
from gitdocs.model.results import STATES
from gitdocs.notes import outbox, recovery, remotes, sync
from gitdocs.notes.catalog import CARD, CONFLICTED, WAITING


class Status(Struct, frozen=True):
    notes: dict[str, int]
    conflicts: int
    unpushed: int
    waiting: int
    """Notes that are written or confirmed on uncommitted text, which is not sent before it is committed."""
    missing: int
    """Notes that plain git took out of the notes ref. The next push or pull puts them back."""
    remote: str | None
    skipped: list[Skipped]
    unreadable: dict[str, int]
    """Lines of the notes ref that this version cannot read, by annotated blob. They are kept and shared as they are."""
    warnings: list[str]


def status(ws: Workspace, at: str | None = None) -> Status:
    """`at` is where the notes are placed. The skipped files are those of the index."""
    snapshot = ws.snapshot(at)
    with indexing(ws):
        reindex(ws)
        skipped = [Skipped(*item) for item in inventory.skipped(ws.index).items()]
    catalog, cards = ws.catalog, set(ws.catalog.flagged(CARD))
    placements = {key: placement for key, placement in ws.placements.all(snapshot).items() if is_note(key)}
    carded = {key: placement.spot for key in cards if (placement := placements.get(key)) and placement.spot}
    states = Counter(placement.state for key, placement in placements.items() if key not in carded)
    states["fresh"] += len(set(carded.values()))
    # Cards that share a target count as one, and can be in conflict with each other.
    crowded = {spot for spot, count in Counter(carded.values()).items() if count > 1}
    folded = {key for key, spot in carded.items() if spot in crowded}
    conflicts = len(set(catalog.flagged(CONFLICTED)) - folded)
    conflicts += sum(bool(card.conflicts) for card in by_id(ws, folded, snapshot))
    remote = transport.default_remote(ws.repo)
    unpushed, missing = _unshared(ws, remote)
    return Status(
        notes={state: states[state] for state in STATES},
        conflicts=conflicts,
        unpushed=unpushed,
        waiting=len(catalog.flagged(WAITING)),
        missing=missing,
        remote=remote,
        skipped=skipped,
        unreadable=catalog.unreadable(),
        warnings=warnings(ws),
    )


def _unshared(ws: Workspace, remote: str | None) -> tuple[int, int]:
    """How many notes are unpushed, and how many missing. Remembered, since it reads every unpushed record."""
    catalog, state = ws.catalog, ws.index.state
    endpoints = transport.push_endpoints(ws.repo, remote) if remote else []
    tips = [endpoint.tip(ws.repo) or transport.fetched(ws.repo, remote) for endpoint in endpoints] or [None]
    if ws.lacks_fetched_notes:
        tips = [remotes.last_merged(ws.repo, state)]
    position = f"{catalog.refresh()} {tips} {outbox.count(state)}"
    known = ws.index.db.get("unshared", tuple[str, int, int])
    if known is None or known[0] != position:
        missing = {record.note for _, record in recovery.missing(catalog, state, from_history=False)}
        unpushed = {note for theirs in tips for note in sync.outgoing(catalog, state, theirs).notes}
        known = position, len(unpushed), len(missing)
        ws.index.db.set("unshared", known)
    return known[1:]
