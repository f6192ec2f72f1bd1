"""Converting between the targets and places that users see and the nodes of the dependency graph."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import astuple, replace

from gitdocs.graph.edges import Node
from gitdocs.graph.entities import Entities
from gitdocs.graph.reach import NO_REFERENCE, Reached
from gitdocs.graph.update import current, update
from gitdocs.model.address import address
from gitdocs.model.affected import Affected, Site
from gitdocs.model.errors import TdocsError
from gitdocs.model.references import EDGE_TYPES, labels
from gitdocs.model.results import Place
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot
from gitdocs.workspace.places import places_of
from gitdocs.workspace.targets import resolve
from gitdocs.workspace.workspace import Workspace

_LONGEST_CODE = 160


@contextmanager
def open_graph(ws: Workspace, snapshot: Snapshot) -> Iterator[Entities]:
    with current(ws.index, snapshot) as graph:
        yield Entities(ws.index, graph)


def spots_of(ws: Workspace, targets: Iterable[str], snapshot: Snapshot) -> list[Spot]:
    update(ws.index, snapshot)  # The graph is updated first, so that a search by name finds every file parsed.
    return [resolve(ws, target, snapshot) for target in targets]


def nodes_in(entities: Entities, spot: Spot) -> list[Node]:
    """Return the nodes of a spot: an entity with its members, the entities that a range touches, or a whole file."""
    if not entities.graph.files([spot.path]):
        raise TdocsError(
            f"'{spot.path}' is not part of the dependency graph",
            "edges are read from the code of the main languages, unless it is excluded, generated or vendored",
        )
    version = entities.version(spot.path)
    named = zip(version.entities, labels(version.outline), strict=True)
    if own := spot.entity:
        chosen = [label for it, label in named if it == own or it.name.startswith(f"{own.name}.")]
        # The entities of a half-typed file come from its last good version, and are found by name.
        chosen = chosen or [own.name]
    elif spot.lines:
        first, last = spot.lines
        around = version.around(first, last)
        touched = [(it, label) for it, label in named if it.first <= last and first <= it.last]
        chosen = [label for it, label in touched if not around or it.start >= around.start] or [""]
    else:
        chosen = ["", *(label for _, label in named)]
    return [Node(spot.path, label) for label in chosen]


def node_at(place: Place) -> Node:
    label = place.target[len(place.path) + 2 :]
    return Node(place.path, place.name if place.name and label == f"{place.name}~1" else label)


def spot_at(entities: Entities, node: Node) -> Spot:
    return entities.version(node.path).spot(entities.entity(node))


def target_of(entities: Entities, node: Node) -> str:
    """Return the target that names a node, even if its entity no longer exists."""
    if node.label and entities.has(node.path) and (entity := entities.entity(node)):
        return address(entities.version(node.path), entity)
    return "::".join(filter(None, node))


def places_of_nodes(ws: Workspace, entities: Entities, nodes: Collection[Node], snapshot: Snapshot) -> list[Place]:
    entities.load(path for path, _ in nodes)
    places = places_of(ws, [spot_at(entities, node) for node in nodes], snapshot)
    return [place if place.name else replace(place, kind="module") for place in places]


def as_affected(
    ws: Workspace, entities: Entities, found: list[Reached], snapshot: Snapshot, gone: Collection[Node] = ()
) -> list[Affected]:
    """Describe the nodes that a search reached, with certain ones before possible ones, and then the nearest first.

    `gone` has the nodes that were deleted, renamed or moved.
    """
    texts: dict[str, list[bytes]] = {}

    def site(path: str, line: int, direct: bool) -> Site:
        if not direct:
            return Site(path, line, None)
        if path not in texts:
            texts[path] = entities.version(path).source.split(b"\n")
        return Site(path, line, texts[path][line - 1].decode("utf-8-sig", "replace").strip()[:_LONGEST_CODE])

    affected = []
    for it, place in zip(found, places_of_nodes(ws, entities, [it.node for it in found], snapshot), strict=True):
        edges = [edge for edge in it.edges if edge.target in gone] or it.edges
        first = edges[0]
        lines = {
            (edge.source.path, line)
            for edge in edges
            if edge.reference != NO_REFERENCE and (edge.type == first.type or edge.target in gone)
            for line in entities.graph.lines(edge)
        }
        affected.append(
            Affected(
                *astuple(place),
                depth=it.depth,
                type=EDGE_TYPES[first.type],
                certain=it.certain,
                via=target_of(entities, first.source if first.target == it.node else first.target),
                sites=tuple(site(path, line, it.depth == 1) for path, line in sorted(lines)),
                broken=first.target in gone,
                also_via=tuple(
                    target_of(entities, node)
                    for node in dict.fromkeys(edge.target for edge in edges)
                    if node in gone and node != first.target
                ),
            )
        )
    return sorted(affected, key=lambda it: (not it.certain, it.depth, it.path, it.name is None, it.lines))
