"""What differs between a stored graph and that of another snapshot, worked out from the changed files alone."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from gitdocs.graph import sources
from gitdocs.graph.edges import Edge, Node, edges_of
from gitdocs.graph.link import Linker, already_linked
from gitdocs.graph.patch import Patch
from gitdocs.graph.sources import Packed
from gitdocs.graph.store import Graph
from gitdocs.graph.world import Source
from gitdocs.index.index import Index
from gitdocs.model.snapshot import FileChange

Bare = tuple[Node, Node, int]
"""An edge without its site."""

_GONE = "\0"


class _Earlier(NamedTuple):
    packed: dict[str, Packed]
    sources: dict[str, Source]


class _Restored(NamedTuple):
    """A world with some entities put back. It is the same while `basis` is."""

    basis: object
    sources: dict[str, Source | None]
    questions: set[int]
    left: dict[str, tuple[bytes, list[Edge]]]
    """For a file with this shape, the references that lead to those entities there, and nowhere here."""


def _earlier(index: Index, changes: Iterable[FileChange]) -> _Earlier:
    blobs = {change.old_path: change.old_blob for change in changes if change.old_blob}
    languages = sources.languages(index, blobs)
    packed = sources.read(index, {path: blobs[path] for path in languages})
    return _Earlier(packed, {path: packed[path].source(language) for path, language in languages.items()})


def _bare(edges: Iterable[Edge]) -> set[Bare]:
    return {edge[:3] for edge in edges if edge.certain}


def _relinked(index: Index, graph: Graph, patch: Patch, paths: Collection[str]) -> Iterable[Edge]:
    """The edges that stored files would have in the patched world."""
    rows = graph.rows(paths)
    linker = Linker(patch.world())
    for path, packed in sources.read(index, {path: row.blob for path, row in rows.items()}).items():
        yield from edges_of(path, linker.link(path, rows[path].language, packed.unpack_sites())[0])


class Compared:
    """What comparing graphs with that of one earlier snapshot has found so far, which spares the next comparison."""

    def __init__(self) -> None:
        self.symbols: dict[str, bytes | None] = {}
        """Of the changed files. While these stay the same, no other file's edges can change."""
        self.before: dict[str, set[Bare]] = {}
        self.differing: dict[str, tuple[bytes | None, set[Bare], set[Bare]]] = {}
        """A file's stored links, and the edges that they add and remove."""
        self.incoming: dict[Node, list[Edge]] = {}
        """For the caller to fill. A node is dropped when a certain edge to it comes or goes."""
        self.restored: _Restored | None = None


def changed_edges(
    index: Index, graph: Graph, changes: Collection[FileChange], so_far: Compared | None = None
) -> tuple[set[Bare], set[Bare]]:
    """The certain edges added and removed by `changes`, whose new side `graph` holds."""
    so_far = so_far or Compared()
    symbols = graph.columns("symbols", [change.new_path for change in changes])
    if symbols != so_far.symbols:
        so_far.before |= _edges_before(index, graph, changes, so_far.before.keys())
        so_far.symbols = symbols
    for path, links in graph.columns("links", so_far.before).items():
        if path not in so_far.differing or so_far.differing[path][0] != links:
            before, after = so_far.before[path], _bare(edges_of(path, graph.links(path)))
            _, added, removed = so_far.differing.get(path, (None, set(), set()))
            for _, target, _ in after ^ (before - removed | added):
                so_far.incoming.pop(target, None)
            so_far.differing[path] = links, after - before, before - after
    found = so_far.differing.values()
    return {edge for _, added, _ in found for edge in added}, {edge for _, _, removed in found for edge in removed}


def _edges_before(
    index: Index, graph: Graph, changes: Collection[FileChange], known: Collection[str]
) -> dict[str, set[Bare]]:
    """By file, for those other than `known` whose edges `changes` may have changed."""
    earlier = _earlier(index, changes)
    rows = graph.rows([change.new_path for change in changes])
    replaced = dict.fromkeys(rows) | earlier.sources
    patch = Patch(graph, replaced)
    affected = set(patch.affected())
    before: dict[str, set[Bare]] = {path: set() for path in (*replaced, *affected) if path not in known}
    for edge in _bare(_relinked(index, graph, patch, before.keys() - replaced.keys())):
        before[edge[0][0]].add(edge)
    settled = sources.read(index, {path: rows[path].blob for path in rows.keys() & before.keys() - affected})
    linker = Linker(patch.world())
    for path in earlier.sources.keys() & before.keys():
        linked = already_linked(settled[path].unpack_sites(), graph.links(path)) if path in settled else None
        links, _ = linker.link(path, earlier.sources[path].language, earlier.packed[path].unpack_sites(), linked)
        before[path] = _bare(edges_of(path, links))
    return before


def left_behind(
    index: Index, graph: Graph, changes: Collection[FileChange], gone: set[Node], so_far: Compared | None = None
) -> list[Edge]:
    """References that now lead nowhere, and would lead to something in `gone` if it were put back."""
    so_far = so_far or Compared()
    basis = gone, graph.columns("symbols", [change.new_path for change in changes])
    if not so_far.restored or so_far.restored.basis != basis:
        restored = _put_back(index, graph, changes, gone)
        so_far.restored = _Restored(basis, restored, Patch(graph, restored).questions(graph), {})
    _, restored, questions, left = so_far.restored
    rows = graph.rows(affected := graph.askers(questions))
    fresh: dict[str, list[Edge]] = {
        path: [] for path, row in rows.items() if path not in left or left[path][0] != row.shape
    }
    for edge in _relinked(index, graph, Patch(graph, restored), fresh) if fresh else ():
        to_path, label = edge.target
        if edge.certain and (label.startswith(_GONE) or (not label and edge.target in gone)):
            fresh[edge.source[0]].append(edge._replace(target=(to_path, label.removeprefix(_GONE))))
    for path, found in fresh.items():
        resolved = {(it.site, it.type) for it in edges_of(path, graph.links(path) if found else {}) if it.certain}
        left[path] = rows[path].shape, [edge for edge in found if (edge.site, edge.type) not in resolved]
    return [edge for path in sorted(affected) for edge in left[path][1]]


def _put_back(
    index: Index, graph: Graph, changes: Collection[FileChange], gone: Collection[Node]
) -> dict[str, Source | None]:
    restored: dict[str, Source | None] = {}
    for path, old in _earlier(index, changes).sources.items():
        new = graph.source(path)
        symbols = dict(new.symbols) if new else {}
        for key, defined in old.symbols.items():
            # Marked, as another overload may have taken the label over.
            back = tuple(replace(it, label=_GONE + it.label) for it in defined if it.label and (path, it.label) in gone)
            if back or key not in symbols:
                symbols[key] = symbols.get(key, ()) + (back or defined)
        if (source := Source(old.language, symbols)) != new:
            restored[path] = source
    return restored
