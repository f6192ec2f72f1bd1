"""Where the way from a change to its tests leaves the graph: entities that may be called from where no edge shows."""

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
"""Decorators and annotations that hand a function to nobody else, in lower case."""


def open_ends(entities: Entities, nodes: Iterable[Node]) -> Iterator[tuple[Node, Reason]]:
    """Those of the nodes that may be called from where no edge shows. Tests are where the way should end."""
    extends_library = cache(partial(_extends_library, entities))
    for node in nodes:
        version, entity = entities.version(node[0]), entities.entity(node)
        if entity is None:
            if not is_test_file(node[0]):
                yield node, "top_level"
        elif not any(is_test(node[0], each) for each in version.lineage(entity)):
            owner = entities.class_of(node)
            if reason := _reason(entities, node, entity, owner is not None and extends_library(owner)):
                yield node, reason


def _reason(entities: Entities, node: Node, entity: Entity, in_library_subclass: bool) -> Reason | None:
    version, made = entities.version(node[0]), entities.constructed(node)
    uses = {edge.type for edge in entities.graph.incoming(node) if edge.source != node} - {IMPORTS}
    is_used = bool(uses) or (made is not None and any(it.type == CALLS for it in entities.graph.incoming(made)))
    if entity.kind not in ("function", "method"):
        return None if is_used or entity.kind != "class" else "uncalled"
    header = version.source[entity.start : entity.body]
    if not made and _is_special(version, entity):
        return "special"
    overridden = list(entities.namesakes(node, upward=True))
    if in_library_subclass and not made and not overridden and _looks_overriding(version, entity, is_used):
        return "override"
    decorators = _DECORATOR.findall(header.rpartition(entity.short.encode())[0])
    if any(name.rpartition(b".")[2].lower() not in _INERT for name in decorators):
        # The users of a fixture are edges, and its decorator hides none.
        return None if USES in uses and any(name.endswith(b"fixture") for name in decorators) else "decorated"
    if USES in uses and not _ACCESSOR.search(header):
        return "callback"
    if is_used or any(edge.type == CALLS for above in overridden for edge in entities.graph.incoming(above)):
        return None
    return "untyped" if entities.guessed_callers(node) else "uncalled"


def _is_special(version: Version, entity: Entity) -> bool:
    """Whether the language or its standard library calls this method by its name."""
    rules = linking(version.outline.language)
    is_known = entity.short in _PROTOCOL_METHODS or entity.short in (
        rules.call_method,
        rules.index_method,
        rules.each_method,
    )
    return bool(_SPECIAL.match(entity.short)) or (entity.kind == "method" and is_known)


def _looks_overriding(version: Version, method: Entity, is_used: bool) -> bool:
    """A library's source is not read, so the signs are a marker, a call of `super`, or a public name that is unused."""
    source = version.source
    if _OVERRIDE.search(source, method.start, method.body):
        return True
    through_super = re.findall(
        rb"\b(?:super|base|parent)(?:\([^()]*\))?(?:\.|::)(\w+)", source[method.body : method.end]
    )
    return method.short.encode() in through_super or not (is_used or method.short.startswith("_"))


def _extends_library(entities: Entities, start: Node) -> bool:
    """Whether a class, or a class above it, names a base that is not in the repository."""
    classes = [start]
    for path, label in classes:
        source = entities.graph.source(path)
        symbols = (symbol for found in source.symbols.values() for symbol in found) if source else ()
        named = sum(len(it.values) for it in symbols if it.label == label and it.kind in (CLASS, INTERFACE))
        bases = [it for it in entities.graph.outgoing(path).get(label, ()) if it.type in (EXTENDS, IMPLEMENTS)]
        if named > len({edge.site for edge in bases if edge.certain}):
            return True
        classes += (edge.target for edge in bases if edge.certain and edge.target not in classes)
    return False
