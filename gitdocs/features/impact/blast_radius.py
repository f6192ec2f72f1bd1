"""How far a set of changes reaches in the graph."""

from collections.abc import Iterable, Sequence

from gitdocs.graph import reach
from gitdocs.graph.edges import Edge, Node
from gitdocs.graph.entities import Entities
from gitdocs.model.affected import Affected
from gitdocs.model.results import Change
from gitdocs.workspace.nodes import (
    node_at,
    open_graph,
)
from gitdocs.workspace.workspace import Workspace

IMPACT_DEPTH = 3


def blast_radius(
    ws: Workspace, changes: Sequence[Change], also: Iterable[Affected] = (), known: dict[Node, list[Edge]] | None = None
) -> int:
    """Count the entities that certainly depend on these changes to the working tree.

    `also` has more entities to count, such as the `broken` ones of a diff.
    """
    with open_graph(ws, ws.snapshot()) as entities:
        starts = dict.fromkeys(changed_nodes(entities, changes))
        found = reach.dependents(entities, starts, IMPACT_DEPTH, guesses=False, known=known)
    return len({it.node for it in found if it.certain} | {node_at(it) for it in also})


def changed_nodes(entities: Entities, changes: Iterable[Change]) -> list[Node]:
    places = [it.after for it in changes if it.after and not {"cosmetic", "reordered"} >= set(it.what)]
    entities.load(place.path for place in places)
    return [node_at(place) for place in places if entities.has(place.path)]
