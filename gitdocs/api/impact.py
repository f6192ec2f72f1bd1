"""What an entity depends on, and what a change to it may break."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, get_args

from msgspec import Struct
from msgspec.structs import astuple

from gitdocs.api.nodes import node_at, nodes_in, opened, places_of, present, spot_at, spots_of
from gitdocs.api.workspace import Workspace
from gitdocs.graph import reach
from gitdocs.graph.edges import Edge, Node
from gitdocs.graph.entities import Entities
from gitdocs.graph.reach import Reached
from gitdocs.model.affected import Affected
from gitdocs.model.errors import TdocsError
from gitdocs.model.references import IMPORTS, USES, label_of
from gitdocs.model.results import Change, Note, Place
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot

if TYPE_CHECKING:
    from gitdocs.graph.compare import Compared

IMPACT_DEPTH = 3
_UNREAD_NAMED = 20


class Deps(Struct, frozen=True):
    targets: list[Place]
    entities: list[Affected]


class OpenEnd(Place, frozen=True, kw_only=True):
    """An affected entity that may be called from where the graph cannot see, such as a library."""

    reason: str


class UnreadFile(Struct, frozen=True):
    path: str
    reason: str


class Unread(Struct, frozen=True):
    """The files of code from which no edges were read."""

    count: int
    test_count: int
    files: list[UnreadFile]
    """The first few, with tests before other code."""


class Impact(Struct, frozen=True):
    targets: list[Place]
    """What was asked about, or what changed."""
    entities: list[Affected]
    notes: list[Note]
    """Those on the targets and on what is certainly affected."""
    more: bool
    """The depth cut the search short."""
    lower_bound: bool = True
    """Always true: what is reached without an edge is not listed."""
    open_ends: list[OpenEnd] | None = None
    unread: Unread | None = None
    """Like `open_ends`, this is worked out only for a list of tests."""


def deps(ws: Workspace, target: str, depth: int = 1, at: str | None = None) -> Deps:
    """A depth of 0 has no limit."""
    snapshot = ws.snapshot(at)
    spots = spots_of(ws, [target], snapshot)
    with opened(ws, snapshot) as entities:
        found = reach.dependencies(entities, dict.fromkeys(nodes_in(entities, spots[0])), _limit(depth))
        return Deps(ws.places(spots, snapshot), present(ws, entities, found, snapshot))


def impact(
    ws: Workspace,
    target: str | None = None,
    since: str | None = None,
    depth: int | None = None,
    tests: bool = False,
    at: str | None = None,
) -> Impact:
    """Of a target, or of the work since a revision. A depth of 0, the default for `tests`, has no limit."""
    if (target is None) == (since is None):
        raise TdocsError("impact needs either a target or --since", "name what you will change, or give --since HEAD")
    limit = _limit((0 if tests else IMPACT_DEPTH) if depth is None else depth)
    snapshot = ws.snapshot(at)
    changes, old = _since(ws, since, snapshot) if since is not None else ([], snapshot)
    spots = spots_of(ws, [] if target is None else [target], snapshot)
    targets = ws.places(spots, snapshot) or [change.place for change in changes]
    with opened(ws, snapshot) as entities:
        starts = dict.fromkeys(nodes_in(entities, spots[0]) if spots else _changed(entities, changes))
        left = _left_behind(ws, entities, changes, old, snapshot)
        found = reach.dependents(entities, starts, limit, left, through_guesses=tests)
        last = [it.node for it in found if it.depth == limit and it.certain and it.edges[0].type != IMPORTS]
        known = {it.node for it in found} | starts.keys()
        more = any(edge.source not in known for node in last for edge in entities.graph.incoming(node))
        noted = [spot_at(entities, node) for node in (*starts, *(it.node for it in found if it.certain))]
        ends, unread = None, None
        if tests:
            ends, unread = _open_ends(ws, entities, starts, found, snapshot), _unread(ws, entities, snapshot)
            found = _tests(entities, found, () if spots else starts)
        affected = present(ws, entities, found, snapshot, {edge.target for edge in left})
    return Impact(targets, affected, _notes(ws, noted, snapshot), more, open_ends=ends, unread=unread)


def broken(
    ws: Workspace, changes: Sequence[Change], old: Snapshot, new: Snapshot, so_far: "Compared | None" = None
) -> list[Affected]:
    """What still refers to something that `changes` deleted, renamed or moved."""
    with opened(ws, new) as entities:
        left = _left_behind(ws, entities, changes, old, new, so_far)
        return present(ws, entities, reach.dependents(entities, {}, 1, left), new, {edge.target for edge in left})


def blast_radius(
    ws: Workspace, changes: Sequence[Change], also: Iterable[Affected] = (), known: dict[Node, list[Edge]] | None = None
) -> int:
    """How many entities certainly depend on these changes to the working tree. `also` takes a diff's `broken`."""
    with opened(ws, ws.live) as entities:
        starts = dict.fromkeys(_changed(entities, changes))
        found = reach.dependents(entities, starts, IMPACT_DEPTH, guesses=False, known=known)
    return len({it.node for it in found if it.certain} | {node_at(it) for it in also})


def _limit(depth: int) -> int | None:
    if depth < 0:
        raise TdocsError(f"the depth cannot be {depth}", "give a number of steps, or 0 for no limit")
    return depth or None


def _since(ws: Workspace, revision: str, snapshot: Snapshot) -> tuple[list[Change], Snapshot]:
    from gitdocs.api.diff import between
    from gitdocs.api.notes import fork_point

    old = Snapshot(fork_point(ws, revision, snapshot))
    changes = between(ws, old, snapshot, with_broken=False).changes
    return [change for change in changes if not {"cosmetic", "reordered"} >= set(change.what)], old


def _changed(entities: Entities, changes: Iterable[Change]) -> list[Node]:
    places = [it.after for it in changes if it.after and not {"cosmetic", "reordered"} >= set(it.what)]
    entities.load(place.path for place in places)
    return [node_at(place) for place in places if entities.has(place.path)]


def _left_behind(
    ws: Workspace,
    entities: Entities,
    changes: Iterable[Change],
    old: Snapshot,
    new: Snapshot,
    so_far: "Compared | None" = None,
) -> list[Edge]:
    gone = {node_at(change.before) for change in changes if change.before and change.leaves_a_gap}
    if not gone:
        return []
    from gitdocs.graph.compare import left_behind

    files = ws.index.changes(old, new)
    paths = {path for path, _ in gone}
    gone |= {(file.old_path, "") for file in files if not file.new_blob and file.old_path in paths}
    return left_behind(ws.index, entities.graph, files, gone, so_far)


def _tests(entities: Entities, found: list[Reached], changed: Collection[Node]) -> list[Reached]:
    """The tests among them, and whatever else shows that a file of tests is affected."""
    from gitdocs.graph.testing import is_test, is_test_file

    found = [Reached(node, 0, True, [Edge(node, node, USES, True, reach.NO_SITE)]) for node in changed] + found
    entities.load(it.node[0] for it in found)
    by_test: dict[Node, Reached] = {}
    for it in found:
        version, entity = entities.version(it.node[0]), entities.entity(it.node)
        around = [each for each in version.lineage(entity) if is_test(version.path, each)] if entity else []
        if around:
            # What a test defines is part of it, but in a suite of nested blocks the innermost is the test.
            test = around[-1] if around[0].kind == "test" else around[0]
            node = version.path, label_of(version, test)
            by_test.setdefault(node, it._replace(node=node))
    tests = list(by_test.values())
    covered = {it.node[0] for it in tests}
    for it in found:
        if it.node[0] not in covered and is_test_file(it.node[0]):
            covered.add(it.node[0])
            tests.append(it)
    return tests


def _open_ends(
    ws: Workspace, entities: Entities, starts: Iterable[Node], found: list[Reached], snapshot: Snapshot
) -> list[OpenEnd]:
    """Those in the product come before those among the tests, then the most telling reason, then the nearest."""
    from gitdocs.graph.ends import Reason, open_ends
    from gitdocs.graph.testing import is_test_code

    nodes = list(dict.fromkeys([*starts, *(it.node for it in found if it.edges[0].type != IMPORTS)]))
    entities.load(path for path, _ in nodes)
    reasons, order = dict(open_ends(entities, nodes)), get_args(Reason)
    ends = sorted(reasons, key=lambda node: (is_test_code(node[0]), order.index(reasons[node])))
    places = places_of(ws, entities, ends, snapshot)
    return [OpenEnd(*astuple(place), reason=reasons[node]) for node, place in zip(ends, places, strict=True)]


def _unread(ws: Workspace, entities: Entities, snapshot: Snapshot) -> Unread:
    from gitdocs.graph.testing import is_test_code
    from gitdocs.graph.unread import unread_files

    reasons = unread_files(ws.index, entities.graph, snapshot)
    tests = set(filter(is_test_code, reasons))
    named = sorted(reasons, key=lambda path: (path not in tests, path))[:_UNREAD_NAMED]
    return Unread(len(reasons), len(tests), [UnreadFile(path, reasons[path]) for path in named])


def _notes(ws: Workspace, spots: list[Spot], snapshot: Snapshot) -> list[Note]:
    """On these entities, on lines inside them, and on the files whose own code is among them."""
    if not spots or not ws.catalog.refresh():
        return []
    from gitdocs.api.notes import by_id, position

    by_path: dict[str, list[Spot]] = {}
    for spot in spots:
        by_path.setdefault(spot.path, []).append(spot)

    def is_affected(noted: Spot) -> bool:
        if noted.lines:
            first, last = noted.lines
            return any(it.span and it.span[0] <= last and first <= it.span[1] for it in by_path[noted.path])
        return any(it.entity == noted.entity for it in by_path[noted.path])

    placements = ws.placements.in_files(snapshot, by_path)
    ids = [key for key, it in placements.items() if it.spot and it.spot.path in by_path and is_affected(it.spot)]
    return sorted(by_id(ws, ids, snapshot), key=position)
