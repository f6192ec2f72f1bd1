"""Uncommitted work, followed from save to save: the events that `watch` prints and `serve` sends."""

from collections import Counter
from collections.abc import Callable, Mapping

from msgspec import Struct

from gitdocs.api.diff import between
from gitdocs.api.graph import Link, edge_changes
from gitdocs.api.impact import blast_radius
from gitdocs.api.nodes import opened
from gitdocs.api.notes import by_id, position
from gitdocs.api.workspace import Workspace
from gitdocs.graph.compare import Compared
from gitdocs.graph.update import update
from gitdocs.history.parts import Parts
from gitdocs.locate.values import Placement
from gitdocs.locate.view import is_note, note_of
from gitdocs.model.affected import Affected
from gitdocs.model.results import Change, Note
from gitdocs.model.snapshot import Snapshot


class _Event(Struct, frozen=True, kw_only=True, tag_field="event"):
    pass


class Started(_Event, frozen=True, tag="diff_started"):
    files_changed: list[str]
    """Since the last event. None did if only notes or HEAD changed."""


class Work(_Event, frozen=True, kw_only=True):
    """HEAD against the working tree."""

    changes: list[Change]
    edges_added: list[Link]
    edges_removed: list[Link]
    broken: list[Affected]
    blast_radius_count: int
    commit: str | None
    branch: str | None


class Opening(Work, frozen=True, kw_only=True, tag="snapshot"):
    notes: list[Note]
    """All of them, so that a client which was away has missed nothing."""


class Completed(Work, frozen=True, kw_only=True, tag="diff_completed"):
    notes: list[Note]
    """Those that are new or edited, or whose state or place changed."""
    notes_removed: list[str]
    duration_ms: float


class Failed(_Event, frozen=True, tag="error"):
    message: str
    fatal: bool
    """No event will follow."""


Event = Opening | Started | Completed | Failed
_Standing = tuple[object, ...]


class Uncommitted:
    """Remembers enough of the last answer that a save costs little more than its own file."""

    def __init__(self, is_skipped: Callable[[str], bool]) -> None:
        self._is_skipped = is_skipped
        self._basis: object = None
        self._overlay: Mapping[str, str | None] = {}

    def work(self, ws: Workspace) -> Work:
        live = ws.live
        if self._basis != (basis := _basis(ws)):
            self._basis, self._parts, self._compared = basis, Parts(), Compared()
            update(ws.index, live)
        # One parse gives both outline and references. But a lone file's references are read while it is compared.
        if len(live.overlay.items() - self._overlay.items()) > 1:
            update(ws.index, live)
        self._overlay = live.overlay
        diff = between(ws, Snapshot(live.commit), live, compare=self._parts.differences, so_far=self._compared)
        changes = [change for change in diff.changes if not self._is_skipped(change.place.path)]
        edges = edge_changes(ws, self._compared)
        return Work(
            changes=changes,
            edges_added=edges.edges_added,
            edges_removed=edges.edges_removed,
            broken=diff.broken,
            blast_radius_count=blast_radius(ws, changes, diff.broken, self._compared.incoming),
            commit=live.commit,
            branch=live.branch,
        )


def get_ready(ws: Workspace) -> None:
    """Start the parser of the main language, which would otherwise make the first save many times slower."""
    with opened(ws, ws.live) as entities:
        languages = Counter(row.language for row in entities.graph.rows().values())
    for language, _ in languages.most_common(1):
        ws.index.start_parser(language)


def _basis(ws: Workspace) -> object:
    """All that decides, besides the files' own texts, what is found in them."""
    return ws.live.commit, ws.index.scope()


class Standings:
    """Each note's state and place when it was last looked at."""

    def __init__(self, ws: Workspace) -> None:
        self._live, self._turn = ws.live, ws.catalog.refresh()
        self._known = {key: _standing(placement) for key, placement in ws.placements.all(ws.live).items()}
        self._doubtful = set(ws.placements.all(ws.live, but_fresh=True))

    def changed(self, ws: Workspace) -> tuple[list[Note], list[str]]:
        """The notes that differ from last time, and the ids of those that are gone."""
        live, turn = ws.live, ws.catalog.refresh()
        written = ws.catalog.changed_since(self._turn) if turn != self._turn else {}
        if turn < self._turn:  # The cache was deleted, and counts from the start.
            written = dict.fromkeys(key for key in self._known if is_note(key)) | ws.catalog.changed_since(0)
        doubtful = ws.placements.all(live, but_fresh=True)
        if live.commit == self._live.commit:
            others = ws.catalog.entries((self._doubtful | written.keys()) - doubtful.keys())
            now = doubtful | ws.placements.of(live, others.values())
        else:
            now = ws.placements.all(live)
        standings = {key: _standing(placement) for key, placement in now.items()}
        moved = {note_of(key) for key, standing in standings.items() if self._known.get(key) != standing}
        removed = sorted(key for key, entry in written.items() if entry is None and key in self._known)
        notes = by_id(ws, moved | {key for key, entry in written.items() if entry}, live)
        self._live, self._turn, self._doubtful = live, turn, set(doubtful)
        self._known.update(standings)
        for key in removed:
            del self._known[key]
        return sorted(notes, key=position), removed


def _standing(placement: Placement) -> _Standing:
    spots = [placement.spot] if placement.spot else placement.candidates
    return placement.state, *((spot.path, spot.span, spot.entity and spot.entity.name) for spot in spots)
