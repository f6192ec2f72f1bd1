"""What still refers to something that a diff deleted, renamed or moved."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from gitdocs.git.changes import changes_between
from gitdocs.graph import reach
from gitdocs.graph.edges import Edge, Node
from gitdocs.graph.entities import Entities
from gitdocs.model.affected import Affected
from gitdocs.model.results import Change
from gitdocs.model.snapshot import Snapshot
from gitdocs.workspace.nodes import (
    as_affected,
    node_at,
    open_graph,
)
from gitdocs.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gitdocs.graph.compare import ComparisonCache


def broken(
    ws: Workspace, changes: Sequence[Change], old: Snapshot, new: Snapshot, cache: "ComparisonCache | None" = None
) -> list[Affected]:
    """Return what still refers to something that `changes` deleted, renamed or moved."""
    with open_graph(ws, new) as entities:
        left = edges_into_gaps(ws, entities, changes, old, new, cache)
        return as_affected(ws, entities, reach.dependents(entities, {}, 1, left), new, {edge.target for edge in left})


def edges_into_gaps(
    ws: Workspace,
    entities: Entities,
    changes: Iterable[Change],
    old: Snapshot,
    new: Snapshot,
    cache: "ComparisonCache | None" = None,
) -> list[Edge]:
    gone = {node_at(change.before) for change in changes if change.before and change.leaves_a_gap}
    if not gone:
        return []
    from gitdocs.graph.compare import dangling_edges

    files = changes_between(ws.repo, old, new)
    paths = {path for path, _ in gone}
    gone |= {Node(file.old_path, "") for file in files if not file.new_blob and file.old_path in paths}
    return dangling_edges(ws.index, entities.graph, files, gone, cache)
