"""The graph of one snapshot, as it is stored in the cache.

`graph_files` has a row for each file, with its symbols, its links, and the ids of its lookups (column `asked`).
`graph_readers` lists the files that made a lookup about each subject, and `graph_offers` holds the index entries.
"""

from array import array
from collections.abc import Collection, Mapping

from msgspec import Raw, Struct, msgpack

from gitdocs.cache.database import Database
from gitdocs.graph.edges import GUESSES, Edge, Link, Links, Node, edges_of, edges_to
from gitdocs.graph.symbol_index import SUBJECT_SHIFT, FileSymbols, subject_id
from gitdocs.model.references import Symbols

_decode_symbols = msgpack.Decoder(Symbols).decode
_decode_paths = msgpack.Decoder(dict[str, Raw]).decode
_decode_labels = msgpack.Decoder(dict[str, list[Link]]).decode
_decode_links = msgpack.Decoder(Links).decode

_Incoming = dict[str, list[tuple[str, list[Link]]]]
"""The links that lead into one file, by their target's label, each list with the path that it comes from."""


class GraphFile(Struct, frozen=True):
    """The version of a file that a graph holds."""

    blob: str
    language: str
    digest: bytes
    """A hash of the file's language, symbols and references, which are all that linking reads from the file."""


class LinkedFile(Struct, frozen=True, array_like=True):
    """One file's links and the ids of the lookups that they depend on, encoded for storing."""

    path: str
    links: bytes
    lookups: bytes
    subjects: set[int]

    @staticmethod
    def encode(path: str, links: Links, lookups: set[int]) -> "LinkedFile":
        # A guess needs no lookup. It is given one so that `StoredGraph.incoming` can find the file by the guess key.
        lookups = lookups | {subject_id(key) << SUBJECT_SHIFT | 1 for key in links.get(GUESSES, ())}
        return LinkedFile(path, msgpack.encode(links), array("Q", sorted(lookups)).tobytes(), _subjects(lookups))


def _subjects(lookups: Collection[int]) -> set[int]:
    return {lookup >> SUBJECT_SHIFT for lookup in lookups}


class StoredGraph:
    """Reads and writes one graph. An instance caches what it reads, so it must not outlive its transaction."""

    def __init__(self, db: Database, graph_id: int) -> None:
        self._db = db
        self._id = graph_id
        self._symbols: dict[str, FileSymbols | None] = {}
        self._links: dict[int, tuple[str, dict[str, Raw]]] = {}
        self._incoming: dict[str, _Incoming] = {}
        self._outgoing: dict[str, dict[str, list[Edge]]] = {}
        self._lines: dict[str, list[list[int]]] = {}

    def _column(self, column: str, path: str) -> bytes:
        query = f"SELECT {column} FROM graph_files WHERE graph = ? AND path = ?"
        row = self._db.execute(query, (self._id, path)).fetchone()
        return row[0] or b"" if row else b""

    def _columns(self, column: str, paths: Collection[str]) -> dict[str, bytes | None]:
        query = f"SELECT path, {column} FROM graph_files WHERE graph = ? AND path IN ?*"
        return dict.fromkeys(paths) | dict(self._db.among(query, list(paths), self._id))

    # Files and symbols

    def files(self, paths: Collection[str] | None = None) -> dict[str, GraphFile]:
        """Return all the files of the graph, or those of `paths` that it has."""
        query = "SELECT path, blob, language, shape FROM graph_files WHERE graph = ?"
        if paths is None:
            rows = self._db.execute(query, (self._id,)).fetchall()
        else:
            rows = self._db.among(f"{query} AND path IN ?*", list(paths), self._id)
        return {path: GraphFile(blob, language, digest) for path, blob, language, digest in rows}

    def file_symbols(self, path: str) -> FileSymbols | None:
        if path not in self._symbols:
            query = "SELECT language, symbols FROM graph_files WHERE graph = ? AND path = ?"
            self._symbols[path] = None
            for language, symbols in self._db.execute(query, (self._id, path)).fetchall():
                self._symbols[path] = FileSymbols(language, _decode_symbols(symbols))
        return self._symbols[path]

    def encoded_symbols(self, paths: Collection[str]) -> dict[str, bytes | None]:
        """Return each file's symbols as bytes, which are cheap to compare. A file outside the graph has None."""
        return self._columns("symbols", paths)

    def entry_counts(self, key: str) -> dict[str, int]:
        """Return the values of the index entries with this key, each with the number of files that have the entry."""
        query = "SELECT value, count FROM graph_offers WHERE graph = ? AND key = ?"
        return dict(self._db.execute(query, (self._id, key)))

    def files_depending_on(self, lookups: set[int]) -> list[str]:
        """Return the files whose edges depend on any of these lookups."""
        rows = self._db.among(
            "SELECT path, asked FROM graph_files WHERE id IN"
            " (SELECT file FROM graph_readers WHERE graph = ? AND subject IN ?*)",
            list(_subjects(lookups)),
            self._id,
        )
        return [path for path, made in rows if not lookups.isdisjoint(array("Q", made))]

    def lookups(self, path: str) -> set[int]:
        """Return the ids of the lookups that a file's edges depend on."""
        return set(array("Q", self._column("asked", path)))

    # Edges

    def links(self, path: str) -> Links:
        data = self._column("links", path)
        return _decode_links(data) if data else {}

    def encoded_links(self, paths: Collection[str]) -> dict[str, bytes | None]:
        """Return each file's links as bytes, which are cheap to compare. A file outside the graph has None."""
        return self._columns("links", paths)

    def outgoing(self, path: str) -> dict[str, list[Edge]]:
        """Return the edges that start in a file, by the label of their source."""
        if path not in self._outgoing:
            by_label = self._outgoing[path] = {}
            for edge in edges_of(path, self.links(path)):
                by_label.setdefault(edge.source.label, []).append(edge)
        return self._outgoing[path]

    def incoming(self, target: Node) -> list[Edge]:
        """Return the edges that lead to a node."""
        subject = target.label if target.path == GUESSES else target.path
        if subject not in self._incoming:
            self._incoming[subject] = self._read_incoming(subject, target.path)
        return edges_to(target, self._incoming[subject].get(target.label, ()))

    def _read_incoming(self, subject: str, target_path: str) -> _Incoming:
        """Read the links into a file. Only a file that made a lookup about `subject` can have any."""
        query = "SELECT file FROM graph_readers WHERE graph = ? AND subject = ?"
        file_ids = [file_id for (file_id,) in self._db.execute(query, (self._id, subject_id(subject)))]
        if unread := [file_id for file_id in file_ids if file_id not in self._links]:
            query = "SELECT id, path, links FROM graph_files WHERE id IN ?*"
            for file_id, source_path, data in self._db.among(query, unread):
                self._links[file_id] = source_path, _decode_paths(data)
        incoming: _Incoming = {}
        for source_path, by_path in map(self._links.__getitem__, file_ids):
            if target_path in by_path:
                for label, links in _decode_labels(by_path[target_path]).items():
                    incoming.setdefault(label, []).append((source_path, links))
        return incoming

    def lines(self, edge: Edge) -> list[int]:
        """Return the lines of the source's file on which the edge's reference is written."""
        path = edge.source.path
        if path not in self._lines:
            self._lines[path] = msgpack.decode(self._column("lines", path))
        return self._lines[path][edge.reference]

    # Writing

    def clear(self) -> None:
        for table in ("graph_files", "graph_readers", "graph_offers"):
            self._db.execute(f"DELETE FROM {table} WHERE graph = ?", (self._id,))

    def put_file(self, path: str, file: GraphFile, lines: bytes, symbols: bytes) -> None:
        """Store a version of a file. Any links that it had stay until `put_links` replaces them."""
        self._db.execute(
            "INSERT INTO graph_files VALUES (NULL, ?, ?, ?, ?, ?, ?, x'80', x'', ?) ON CONFLICT (graph, path) DO UPDATE"
            " SET (blob, language, shape, lines, symbols)"
            " = (excluded.blob, excluded.language, excluded.shape, excluded.lines, excluded.symbols)",
            (self._id, path, file.blob, file.language, file.digest, lines, symbols),
        )

    def remove_file(self, path: str) -> None:
        self.put_links(LinkedFile.encode(path, {}, set()))
        self._db.execute("DELETE FROM graph_files WHERE graph = ? AND path = ?", (self._id, path))

    def put_links(self, linked: LinkedFile) -> None:
        query = "SELECT id, asked FROM graph_files WHERE graph = ? AND path = ?"
        file_id, old_lookups = self._db.execute(query, (self._id, linked.path)).fetchone()
        before, after = _subjects(array("Q", old_lookups)), linked.subjects
        self._db.executemany(
            "DELETE FROM graph_readers WHERE graph = ? AND subject = ? AND file = ?",
            [(self._id, subject, file_id) for subject in before - after],
        )
        self._db.executemany(
            "INSERT INTO graph_readers VALUES (?, ?, ?)", [(self._id, subject, file_id) for subject in after - before]
        )
        query = "UPDATE graph_files SET links = ?, asked = ? WHERE id = ?"
        self._db.execute(query, (linked.links, linked.lookups, file_id))

    def update_entry_counts(self, changes: Mapping[str, Mapping[str, int]]) -> None:
        """Add to the number of files that have each index entry, and delete the entries that no file has any more."""
        self._db.executemany(
            "INSERT INTO graph_offers VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
            ((self._id, key, value, by) for key in sorted(changes) for value, by in changes[key].items() if by),
        )
        self._db.executemany(
            "DELETE FROM graph_offers WHERE graph = ? AND key = ? AND value = ? AND count = 0",
            ((self._id, key, value) for key, counts in changes.items() for value, by in counts.items() if by < 0),
        )
