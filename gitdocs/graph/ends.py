"""Finding open ends: entities that may have callers which no edge shows, so that a search for tests stops early."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Literal

from gitdocs.graph.edges import Node
from gitdocs.graph.entities import Entities
from gitdocs.graph.testing import is_test, is_test_file
from gitdocs.model.outline import Entity
from gitdocs.model.references import CALLS, CLASS, EXTENDS, IMPLEMENTS, IMPORTS, INTERFACE, USES
from gitdocs.model.version import Version
from gitdocs.syntax.references.extract import linking

Reason = Literal["special", "override", "decorated", "callback", "untyped", "uncalled", "top_level"]
"""Why an entity may have callers that the search did not find. docs/graph.md explains each."""

_SPECIAL = re.compile(r"__\w+__$|operator\W|~")
_PROTOCOL_METHODS = frozenset(
    """
    ServeHTTP RoundTrip String Error Unwrap Read Write Close Len Less Swap MarshalJSON UnmarshalJSON MarshalText
    UnmarshalText toString toJSON equals hashCode compareTo ToString Equals GetHashCode Dispose to_s method_missing
    fmt drop deref poll
    """.split()  # noqa: SIM905
)
"""Methods that standard libraries call through interfaces which a class need not name."""
_DECORATOR = re.compile(rb"^[ \t]*(?:@|#\[|\[)([\w.]+)", re.MULTILINE)
_OVERRIDE = re.compile(rb"\b[Oo]verride\b")
_ACCESSOR = re.compile(rb"(?:property|\.[sg]etter|\.deleter)\b|^[ \t]*(?:static )?[sg]et ", re.MULTILINE)
_INERT = frozenset(
    b"""
    staticmethod classmethod property cached_property setter getter deleter abstractmethod overload override final
    wraps cache lru_cache contextmanager asynccontextmanager deprecated suppresswarnings nullable nonnull inline cfg
    allow must_use doc discardableresult available
    """.split()
)
"""The decorators and annotations that do not register a function to be called from elsewhere, in lower case."""


def open_ends(entities: Entities, nodes: Iterable[Node]) -> Iterator[tuple[Node, Reason]]:
    """Yield each of the nodes that may have callers which no edge shows, with the reason. Tests are left out."""
    extends_library = cache(partial(_extends_library, entities))
    for node in nodes:
        version, entity = entities.version(node.path), entities.entity(node)
        if entity is None:
            if not is_test_file(node.path):
                yield node, "top_level"
        elif not any(is_test(node.path, each) for each in version.lineage(entity)):
            owner = entities.class_of(node)
            if reason := _reason(entities, node, entity, owner is not None and extends_library(owner)):
                yield node, reason


def _reason(entities: Entities, node: Node, entity: Entity, in_library_subclass: bool) -> Reason | None:
    """Return why the entity may have callers that no edge shows, or None if its edges look complete."""
    version, constructed = entities.version(node.path), entities.constructed_class(node)
    edge_types = {edge.type for edge in entities.graph.incoming(node) if edge.source != node} - {IMPORTS}
    is_used = bool(edge_types) or (constructed is not None and _is_called(entities, constructed))
    if entity.kind not in ("function", "method"):
        return None if is_used or entity.kind != "class" else "uncalled"
    if not constructed and _is_special(version, entity):
        return "special"
    overridden = list(entities.overridden_methods(node))
    if in_library_subclass and not constructed and not overridden and _looks_overriding(version, entity, is_used):
        return "override"
    header = version.source[entity.start : entity.body]
    decorators = _DECORATOR.findall(header.rpartition(entity.short.encode())[0])
    if not all(map(_is_inert, decorators)):
        # The tests that use a pytest fixture have edges to it, so its decorator hides no caller.
        return None if USES in edge_types and any(name.endswith(b"fixture") for name in decorators) else "decorated"
    if USES in edge_types and not _ACCESSOR.search(header):
        return "callback"
    if is_used or any(_is_called(entities, method) for method in overridden):
        return None
    return "untyped" if entities.guessed_callers(node) else "uncalled"


def _is_called(entities: Entities, node: Node) -> bool:
    return any(edge.type == CALLS for edge in entities.graph.incoming(node))


def _is_inert(decorator: bytes) -> bool:
    return decorator.rpartition(b".")[2].lower() in _INERT


def _is_special(version: Version, entity: Entity) -> bool:
    """Return whether the language or its standard library calls this method by its name."""
    rules = linking(version.outline.language)
    is_known = entity.short in _PROTOCOL_METHODS or entity.short in (
        rules.call_method,
        rules.index_method,
        rules.each_method,
    )
    return bool(_SPECIAL.match(entity.short)) or (entity.kind == "method" and is_known)


def _looks_overriding(version: Version, method: Entity, is_used: bool) -> bool:
    """Return whether a method seems to override one of a library, whose source is not read.

    The signs are an `override` marker, a call of the same method on `super`, or a public name that nothing uses.
    """
    source = version.source
    if _OVERRIDE.search(source, method.start, method.body):
        return True
    through_super = re.findall(
        rb"\b(?:super|base|parent)(?:\([^()]*\))?(?:\.|::)(\w+)", source[method.body : method.end]
    )
    return method.short.encode() in through_super or not (is_used or method.short.startswith("_"))


def _extends_library(entities: Entities, start: Node) -> bool:
    """Return whether a class, or one of its ancestors, names a base that is not in the repository."""
    classes = [start]
    for path, label in classes:
        file = entities.graph.file_symbols(path)
        symbols = (symbol for definitions in file.symbols.values() for symbol in definitions) if file else ()
        named = sum(
            len(symbol.values) for symbol in symbols if symbol.label == label and symbol.kind in (CLASS, INTERFACE)
        )
        outgoing = entities.graph.outgoing(path).get(label, ())
        to_bases = [edge for edge in outgoing if edge.type in (EXTENDS, IMPLEMENTS) and edge.certain]
        if named > len({edge.reference for edge in to_bases}):
            return True
        classes += (edge.target for edge in to_bases if edge.target not in classes)
    return False
