"""The graph of one snapshot, in the cache: a row for each file, and two indexes over the rows."""

from array import array
from collections.abc import Collection, Mapping

from msgspec import Raw, Struct, msgpack

from gitdocs.cache.database import Database
from gitdocs.graph.edges import GUESSES, Edge, Link, Links, Node, edges_of
from gitdocs.graph.world import Source, subject
from gitdocs.model.references import Symbols

_decode_symbols = msgpack.Decoder(Symbols).decode
_decode_paths = msgpack.Decoder(dict[str, Raw]).decode
_decode_labels = msgpack.Decoder(dict[str, list[Link]]).decode
_decode_links = msgpack.Decoder(Links).decode


class Row(Struct, frozen=True):
    blob: str
    language: str
    shape: bytes
    """A digest of the symbols and sites: all that linking depends on."""


class Linked(Struct, frozen=True, array_like=True):
    """One file's edges and the questions that they rest on, as they are stored."""

    path: str
    links: bytes
    asked: bytes
    subjects: set[int]

    @staticmethod
    def of(path: str, links: Links, asked: set[int]) -> "Linked":
        # A guess rests on nothing, but is listed so that it can be found by its name.
        asked = asked | {subject(key) << 32 | 1 for key in links.get(GUESSES, ())}
        return Linked(path, msgpack.encode(links), array("Q", sorted(asked)).tobytes(), {it >> 32 for it in asked})


class Graph:
    """Good for one transaction, as it remembers what it has read."""

    def __init__(self, db: Database, number: int) -> None:
        self.db = db
        self.number = number
        self._sources: dict[str, Source | None] = {}
        self._links: dict[int, tuple[str, dict[str, Raw]]] = {}
        self._incoming: dict[str, dict[str, list[tuple[str, list[Link]]]]] = {}
        self._outgoing: dict[str, dict[str, list[Edge]]] = {}
        self._lines: dict[str, list[list[int]]] = {}

    def _column(self, column: str, path: str) -> bytes:
        query = f"SELECT {column} FROM graph_files WHERE graph = ? AND path = ?"
        row = self.db.execute(query, (self.number, path)).fetchone()
        return row[0] or b"" if row else b""

    def columns(self, column: str, paths: Collection[str]) -> dict[str, bytes | None]:
        """Left encoded, to be compared. A file that is not in the graph has None."""
        query = f"SELECT path, {column} FROM graph_files WHERE graph = ? AND path IN ?*"
        return dict.fromkeys(paths) | dict(self.db.among(query, list(paths), self.number))

    # Files and symbols

    def rows(self, paths: Collection[str] | None = None) -> dict[str, Row]:
        query = "SELECT path, blob, language, shape FROM graph_files WHERE graph = ?"
        if paths is None:
            found = self.db.execute(query, (self.number,)).fetchall()
        else:
            found = self.db.among(f"{query} AND path IN ?*", list(paths), self.number)
        return {path: Row(*rest) for path, *rest in found}

    def source(self, path: str) -> Source | None:
        if path not in self._sources:
            query = "SELECT language, symbols FROM graph_files WHERE graph = ? AND path = ?"
            row = self.db.execute(query, (self.number, path)).fetchone()
            self._sources[path] = Source(row[0], _decode_symbols(row[1])) if row else None
        return self._sources[path]

    def offered(self, key: str) -> dict[str, int]:
        """Each value, with the number of files that offer it."""
        return dict(
            self.db.execute("SELECT value, count FROM graph_offers WHERE graph = ? AND key = ?", (self.number, key))
        )

    def askers(self, questions: set[int]) -> list[str]:
        """The files whose edges rest on any of these questions."""
        rows = self.db.among(
            "SELECT path, asked FROM graph_files WHERE id IN"
            " (SELECT file FROM graph_readers WHERE graph = ? AND subject IN ?*)",
            list({question >> 32 for question in questions}),
            self.number,
        )
        return [path for path, asked in rows if not questions.isdisjoint(array("Q", asked))]

    def asked(self, path: str) -> set[int]:
        return set(array("Q", self._column("asked", path)))

    # Edges

    def links(self, path: str) -> Links:
        data = self._column("links", path)
        return _decode_links(data) if data else {}

    def outgoing(self, path: str) -> dict[str, list[Edge]]:
        """A file's edges, by the label that they come from."""
        if path not in self._outgoing:
            found = self._outgoing[path] = {}
            for edge in edges_of(path, self.links(path)):
                found.setdefault(edge.source[1], []).append(edge)
        return self._outgoing[path]

    def incoming(self, target: Node) -> list[Edge]:
        path, label = target
        about = label if path == GUESSES else path
        if about not in self._incoming:
            self._incoming[about] = self._read_incoming(about, path)
        return [
            Edge((from_path, source), target, kind, certain, site)
            for from_path, links in self._incoming[about].get(label, ())
            for source, kind, certain, site in links
        ]

    def _read_incoming(self, about: str, path: str) -> dict[str, list[tuple[str, list[Link]]]]:
        query = "SELECT file FROM graph_readers WHERE graph = ? AND subject = ?"
        files = [file for (file,) in self.db.execute(query, (self.number, subject(about)))]
        if unread := [file for file in files if file not in self._links]:
            for file, from_path, data in self.db.among(
                "SELECT id, path, links FROM graph_files WHERE id IN ?*", unread
            ):
                self._links[file] = from_path, _decode_paths(data)
        found: dict[str, list[tuple[str, list[Link]]]] = {}
        for from_path, by_path in map(self._links.__getitem__, files):
            if path in by_path:
                for label, links in _decode_labels(by_path[path]).items():
                    found.setdefault(label, []).append((from_path, links))
        return found

    def lines(self, edge: Edge) -> list[int]:
        path = edge.source[0]
        if path not in self._lines:
            self._lines[path] = msgpack.decode(self._column("lines", path))
        return self._lines[path][edge.site]

    # Writing

    def clear(self) -> None:
        for table in ("graph_files", "graph_readers", "graph_offers"):
            self.db.execute(f"DELETE FROM {table} WHERE graph = ?", (self.number,))

    def put_file(self, path: str, row: Row, lines: bytes, symbols: bytes) -> None:
        self.db.execute(
            "INSERT INTO graph_files VALUES (NULL, ?, ?, ?, ?, ?, ?, x'80', x'', ?) ON CONFLICT (graph, path) DO UPDATE"
            " SET (blob, language, shape, lines, symbols)"
            " = (excluded.blob, excluded.language, excluded.shape, excluded.lines, excluded.symbols)",
            (self.number, path, row.blob, row.language, row.shape, lines, symbols),
        )

    def remove_file(self, path: str) -> None:
        self.put_links(Linked.of(path, {}, set()))
        self.db.execute("DELETE FROM graph_files WHERE graph = ? AND path = ?", (self.number, path))

    def put_links(self, linked: Linked) -> None:
        query = "SELECT id, asked FROM graph_files WHERE graph = ? AND path = ?"
        file, old = self.db.execute(query, (self.number, linked.path)).fetchone()
        before, after = {it >> 32 for it in array("Q", old)}, linked.subjects
        self.db.executemany(
            "DELETE FROM graph_readers WHERE graph = ? AND subject = ? AND file = ?",
            [(self.number, about, file) for about in before - after],
        )
        self.db.executemany(
            "INSERT INTO graph_readers VALUES (?, ?, ?)", [(self.number, about, file) for about in after - before]
        )
        self.db.execute("UPDATE graph_files SET links = ?, asked = ? WHERE id = ?", (linked.links, linked.asked, file))

    def count_offers(self, changes: Mapping[str, Mapping[str, int]]) -> None:
        self.db.executemany(
            "INSERT INTO graph_offers VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
            ((self.number, key, value, by) for key in sorted(changes) for value, by in changes[key].items() if by),
        )
        self.db.executemany(
            "DELETE FROM graph_offers WHERE graph = ? AND key = ? AND value = ? AND count = 0",
            ((self.number, key, value) for key, counts in changes.items() for value, by in counts.items() if by < 0),
        )
