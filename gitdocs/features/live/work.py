"""The diff, edges and reach of the uncommitted work, kept current from save to save."""

from collections import Counter
from collections.abc import Callable, Mapping

from gitdocs.features.changes.comparing import between
from gitdocs.features.impact.blast_radius import blast_radius
from gitdocs.features.impact.edges import edge_changes
from gitdocs.features.live.events import Work
from gitdocs.graph.compare import ComparisonCache
from gitdocs.graph.update import update
from gitdocs.history.incremental import IncrementalDiff
from gitdocs.model.snapshot import Snapshot
from gitdocs.workspace.nodes import open_graph
from gitdocs.workspace.workspace import Workspace


class Uncommitted:
    """Remembers enough of the last answer that a save costs little more than its own file."""

    def __init__(self, is_skipped: Callable[[str], bool]) -> None:
        self._is_skipped = is_skipped
        self._basis: object = None
        self._overlay: Mapping[str, str | None] = {}

    def work(self, ws: Workspace) -> Work:
        live = ws.snapshot()
        if self._basis != (basis := _basis(ws)):
            self._basis, self._diff, self._compared = basis, IncrementalDiff(), ComparisonCache()
            update(ws.index, live)
        # One parse gives both outline and references. But a lone file's references are read while it is compared.
        if len(live.overlay.items() - self._overlay.items()) > 1:
            update(ws.index, live)
        self._overlay = live.overlay
        diff = between(ws, Snapshot(live.commit), live, compare=self._diff.differences, cache=self._compared)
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
    with open_graph(ws, ws.snapshot()) as entities:
        languages = Counter(row.language for row in entities.graph.files().values())
    for language, _ in languages.most_common(1):
        ws.index.outlines.start_parser(language)


def _basis(ws: Workspace) -> object:
    """All that decides, besides the files' own texts, what is found in them."""
    return ws.snapshot().commit, ws.index.cache_key()
