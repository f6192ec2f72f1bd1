"""Between the graph's nodes and the entities of outlines."""

from collections.abc import Iterable, Iterator

from gitdocs.graph.edges import GUESSES, Edge, Node
from gitdocs.graph.store import Graph
from gitdocs.graph.world import guess_key, guessable
from gitdocs.index.index import Index
from gitdocs.model.outline import Entity
from gitdocs.model.references import EXTENDS, IMPLEMENTS, label_of, labelled
from gitdocs.model.version import Version
from gitdocs.syntax.references.extract import linking

MOST_GUESSES = 5
"""A call by a name that more entities than this bear is not drawn to each of them."""


class Entities:
    def __init__(self, index: Index, graph: Graph) -> None:
        self.index = index
        self.graph = graph
        self._versions: dict[str, Version] = {}
        self._bearers: dict[str, list[Node]] = {}
        self._guessable: dict[str, dict[str, list[str]]] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Many files at once are quicker than one by one."""
        if wanted := {path for path in paths if path not in self._versions}:
            files = [(path, row.blob) for path, row in self.graph.rows(wanted).items()]
            self._versions.update((version.path, version) for version in self.index.outlines.versions(files))

    def has(self, path: str) -> bool:
        self.load([path])
        return path in self._versions

    def version(self, path: str) -> Version:
        if path not in self._versions:
            self.load([path])
        return self._versions[path]

    def entity(self, node: Node) -> Entity | None:
        return labelled(self.version(node[0]), node[1]) if node[1] else None

    def _parent(self, node: Node) -> tuple[Node, Entity] | None:
        """The class of a method, which may be written outside it."""
        version, entity = self.version(node[0]), self.entity(node)
        if entity and entity.kind == "method":
            owner = version.entities[entity.parent] if entity.parent >= 0 else None
            named = labelled(version, entity.name.removesuffix(f".{entity.short}"))
            if owner := named or owner:
                return (node[0], label_of(version, owner)), entity
        return None

    def class_of(self, node: Node) -> Node | None:
        """The class whose method this is."""
        found = self._parent(node)
        return found[0] if found else None

    def constructed(self, node: Node) -> Node | None:
        """The class whose constructor this is."""
        method = self.entity(node)
        if not method or method.kind != "method":
            return None
        constructors = linking(self.version(node[0]).outline.language).constructors
        is_named_so = method.short in constructors or method.name.rsplit(".", 2)[-2:-1] == [method.short]
        return found[0] if is_named_so and (found := self._parent(node)) else None

    def namesakes(self, node: Node, upward: bool) -> Iterator[Node]:
        """The methods that a method overrides or, downward, that override it."""
        found = self._parent(node)
        if not found or self.constructed(node):
            return
        classes, short = [found[0]], found[1].short
        for path, label in classes:
            edges = self.graph.outgoing(path).get(label, []) if upward else self.graph.incoming((path, label))
            for edge in edges:
                other = edge.target if upward else edge.source
                if edge.type in (EXTENDS, IMPLEMENTS) and edge.certain and other not in classes:
                    classes.append(other)
                    version, kind = self.version(other[0]), self.entity(other)
                    for index in version.namesakes.get(f"{kind.name}.{short}", ()) if kind else ():
                        yield other[0], label_of(version, version.entities[index])

    def guessed_callers(self, node: Node) -> list[Edge]:
        """The calls of its name on something unknown."""
        entity = self.entity(node)
        if entity is None:
            return []
        rules = linking(self.version(node[0]).outline.language)
        keys = (guess_key(rules.family, entity.short, member) for member in (True, False))
        return [
            edge._replace(target=node)
            for key in keys
            if node[1] in self._labels(node[0], key)
            for edge in self.graph.incoming((GUESSES, key))
        ]

    def _labels(self, path: str, key: str) -> list[str]:
        if path not in self._guessable:
            found = self._guessable[path] = {}
            source = self.graph.source(path)
            for guess, label in guessable(linking(source.language), source.symbols) if source else ():
                found.setdefault(guess, []).append(label)
        return self._guessable[path].get(key, [])

    def spelled_out(self, edges: Iterable[Edge]) -> Iterator[Edge]:
        """The edges, with each guess replaced by the entities that it may mean."""
        for edge in edges:
            if edge.target[0] != GUESSES:
                yield edge
                continue
            key = edge.target[1]
            if key not in self._bearers:
                paths = sorted(self.graph.offered(key))[: MOST_GUESSES + 1]
                bearers = [(path, label) for path in paths for label in self._labels(path, key)]
                self._bearers[key] = bearers if len(bearers) <= MOST_GUESSES else []
            yield from (edge._replace(target=node) for node in self._bearers[key] if node != edge.source)
