"""Bringing a stored graph in line with changed files, relinking as few others as possible."""

import gc
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import closing
from hashlib import blake2b

from gitdocs.graph import sources
from gitdocs.graph.forks import shared
from gitdocs.graph.link import Known, Linker, already_linked
from gitdocs.graph.patch import Patch
from gitdocs.graph.sources import Encoded, Packed
from gitdocs.graph.store import Graph, Linked, Row
from gitdocs.index.index import Index
from gitdocs.syntax.pool import cores

Wanted = Mapping[str, tuple[str, str] | None]
"""Path to blob and language; None for a file that takes no part."""

_FILES_A_ROUND = 1000
"""Sites, and what the resolver remembers, are held for this many files at a time."""
_BYTES_A_SHARE = 200_000
"""Fewer sites than this are not worth a process."""


def relink(index: Index, graph: Graph, wanted: Wanted, first: bool) -> list[str]:
    """The files that were linked. `first` says that the graph is empty."""
    collecting = gc.isenabled()
    gc.disable()  # nothing here makes cycles, and searching for them would take a third of the time
    try:
        return _relink(index, graph, wanted, first)
    finally:
        if collecting:
            gc.enable()


def _relink(index: Index, graph: Graph, wanted: Wanted, first: bool) -> list[str]:
    stored = graph.rows(wanted)
    files = {path: file for path, file in wanted.items() if file}
    removed = [path for path in stored if path not in files]
    rows: dict[str, Row] = {}
    lines: dict[str, bytes] = {}
    symbols: dict[str, bytes] = {}
    for paths in _rounds(files):
        for path, packed in sources.read(index, {path: files[path][0] for path in paths}).items():
            rows[path] = Row(*files[path], _shape(packed, files[path][1]))
            lines[path], symbols[path] = bytes(packed.lines), bytes(packed.symbols)
    # A cosmetic edit moves lines, and leaves the shape.
    changed = {path: row for path, row in rows.items() if path not in stored or stored[path].shape != row.shape}
    replaced = dict.fromkeys(removed) | {path: (row.language, symbols[path]) for path, row in changed.items()}
    patch = Patch(None if first else graph, Encoded(replaced))
    affected = set(patch.affected())
    linked = changed | graph.rows(affected - replaced.keys()) | {path: rows[path] for path in affected & rows.keys()}
    # Where only some sites of a file are new, as after most saves, the rest keep their edges.
    edited = {path: stored[path] for path in changed.keys() & stored.keys() - affected}
    for path in removed:
        graph.remove_file(path)
    for path, row in rows.items():
        graph.put_file(path, row, lines.pop(path), symbols[path])
    done = 0
    for paths in _rounds(linked):
        known = _known(index, graph, {path: edited[path] for path in paths if path in edited}, rows)
        with closing(_link(index, graph, patch, {path: linked[path] for path in paths}, known, first)) as results:
            for result in results:
                graph.put_links(result)
                index.progress.report("Linking", done := done + 1, len(linked))
    graph.count_offers(patch.offers)
    return list(linked)


def _rounds(paths: Collection[str]) -> Iterator[list[str]]:
    ordered = sorted(paths)  # Neighbours ask the same questions.
    return (ordered[start : start + _FILES_A_ROUND] for start in range(0, len(ordered), _FILES_A_ROUND))


def _known(index: Index, graph: Graph, before: dict[str, Row], now: dict[str, Row]) -> dict[str, Known]:
    usable = {path: row.blob for path, row in before.items() if index.blobs.is_readable(row.blob)}
    return {
        path: already_linked(packed.unpack_sites(), graph.links(path))
        for path, packed in sources.read(index, usable).items()
        if _shape(packed, now[path].language) == before[path].shape
    }


def _link(
    index: Index, graph: Graph, patch: Patch, rows: dict[str, Row], known: dict[str, Known], first: bool
) -> Generator[Linked, None, None]:
    packed = sources.read(index, {path: row.blob for path, row in rows.items()})
    linker = Linker(patch.world())

    def link(path: str) -> Linked:
        links, asked = linker.link(path, rows[path].language, packed[path].unpack_sites(), known.get(path))
        return Linked.of(path, links, asked | graph.asked(path) if known.get(path) else asked)

    # Only a first graph is linked without reading the cache, which a forked process must leave alone.
    sizes = {path: len(it.sites) for path, it in packed.items()}
    return shared(link, _shares(sizes, cores() if first else 1), Linked)


def _shares(sizes: dict[str, int], most: int) -> list[list[str]]:
    """Runs of neighbours, of about one size."""
    total = sum(sizes.values())
    shares: list[list[str]] = [[] for _ in range(max(1, min(most, total // _BYTES_A_SHARE)))]
    reached = 0
    for path, size in sizes.items():
        shares[reached * len(shares) // total].append(path)
        reached += size
    return shares


def _shape(packed: Packed, language: str) -> bytes:
    return blake2b(language.encode() + bytes(packed.symbols) + bytes(packed.sites), digest_size=12).digest()
