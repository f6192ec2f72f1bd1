"""Turning candidates into a tree of entities: deciding which ones count, their kinds, and their full names."""

from bisect import bisect_right
from itertools import groupby, pairwise

from gitdocs.syntax.raw_outline import CLOSURE, NOTHING, SCOPE, Candidate, LimitError, RawOutline, Span, outermost
from gitdocs.syntax.registry import Spec
from gitdocs.syntax.spans import trimmed

MAX_ENTITY_DEPTH = 100

TYPES = frozenset({"class", "interface", "enum", "struct", "union", "trait"})
CALLABLES = frozenset({"function", "method", "property", "test", CLOSURE})
VALUES = frozenset({"variable", "constant", "field", "key"})


def nest(raw: RawOutline, source: bytes, spec: Spec) -> list[Candidate]:
    """Return the entities in source order, each after its parent."""
    candidates = [candidate for candidate in raw.candidates if candidate.kind != NOTHING]
    suffixes = {trimmed(source, 0, start): end for start, end in raw.suffixes if start < end}
    for candidate in candidates if suffixes else ():
        while candidate.kind != CLOSURE and candidate.end in suffixes:
            candidate.end = suffixes[candidate.end]
    candidates.sort(key=lambda candidate: (candidate.start, -candidate.end, candidate.name_at))
    _split_shared(candidates, source)
    _split_chains(candidates)
    candidates.sort(key=lambda candidate: (candidate.start, -candidate.end))
    if any(candidate.role for candidate in candidates):
        candidates = _apply_roles(candidates)
    entities = _select(candidates, raw, spec)
    if spec.max_entities and len(entities) > spec.max_entities:
        raise LimitError(f"it has more than {spec.max_entities:,} entities")
    return entities


def _split_shared(candidates: list[Candidate], source: bytes) -> None:
    """Give each name of a declaration such as `int a = 1, b = 2;` its own part of it."""
    named = (candidate for candidate in candidates if candidate.short)
    for group in [list(same) for _, same in groupby(named, lambda candidate: (candidate.start, candidate.end))]:
        for left, right in pairwise(group):
            between = source[left.name_at : right.name_at].rstrip(b"*&($ \t")
            left.end = left.name_at + len(between)
            right.start = right.name_at - len(source[left.end : right.name_at].lstrip())
            if group[0].name_at == group[0].start and between.rstrip(b", \t\r\n") == left.short.encode():
                left.shares = group[-1]


def _split_chains(candidates: list[Candidate]) -> None:
    """Make the variables of `a = b = 1` siblings, although the syntax tree has `b` inside `a`."""
    for left, right in pairwise(candidates):
        if left.kind == right.kind == "variable" and left.body == right.start == right.name_at:
            left.end, left.shares = right.start, right


def _apply_roles(candidates: list[Candidate]) -> list[Candidate]:
    """Drop the forward declarations of functions that the file defines, and join the clauses of each function."""
    defined = {
        (candidate.owner, candidate.short)
        for candidate in candidates
        if not candidate.role and candidate.kind == "function"
    }
    kept: list[Candidate] = []
    clause = None
    for candidate in candidates:
        if candidate.role == "forward" and (candidate.owner, candidate.short) in defined:
            continue
        if clause and candidate.start >= clause.end:
            if candidate.role == "clause" and candidate.short == clause.short:
                clause.end = candidate.end
                clause.cuts += candidate.cuts
                clause.body = clause.body if clause.body >= 0 else candidate.body
                continue
            clause = None
        if candidate.role == "clause" and not clause:
            clause = candidate
        kept.append(candidate)
    return kept


def _select(candidates: list[Candidate], raw: RawOutline, spec: Spec) -> list[Candidate]:
    """Return the candidates that are entities, each with its full name, its final kind and its parent."""
    strings = outermost(raw.strings + raw.texts)
    entities: list[Candidate] = []
    depths = {-1: 0}
    # The stack has each candidate that is still open, with the index of the entity that is its members' parent.
    stack: list[tuple[Candidate, int]] = []
    for candidate in candidates:
        while stack and stack[-1][0].end <= candidate.start:
            stack.pop()
        outer, parent = stack[-1] if stack else (None, -1)
        prefix = outer.name if outer else ""
        if outer:
            candidate.end = min(candidate.end, outer.end)
        if candidate.kind == CLOSURE:
            candidate.name = prefix
            stack.append((candidate, parent))
            continue
        if not candidate.short or _is_local(candidate, outer) or _starts_in(strings, candidate):
            continue
        depth = depths[parent] + 1
        if spec.max_depth and depth > spec.max_depth:
            continue
        if depth > MAX_ENTITY_DEPTH:
            raise LimitError(f"its definitions are nested more than {MAX_ENTITY_DEPTH} deep")
        candidate.name = candidate.short
        if candidate.kind != "section":
            candidate.name = ".".join(filter(None, (prefix, candidate.owner, candidate.short)))
        if candidate.kind == SCOPE:
            stack.append((candidate, parent))
            continue
        if outer and outer.kind == SCOPE:
            candidate.signature += outer.signature
        candidate.kind = _kind(candidate, outer, spec)
        candidate.parent = parent
        depths[len(entities)] = depth
        stack.append((candidate, len(entities)))
        entities.append(candidate)
    return entities


def _is_local(candidate: Candidate, outer: Candidate | None) -> bool:
    """Return whether the candidate is a variable or a forward declaration inside a function."""
    return outer is not None and outer.kind in CALLABLES and (candidate.kind in VALUES or candidate.role == "forward")


def _starts_in(spans: list[Span], candidate: Candidate) -> bool:
    before = bisect_right(spans, (candidate.start, 0))
    return before > 0 and spans[before - 1][1] > candidate.start


def _kind(candidate: Candidate, outer: Candidate | None, spec: Spec) -> str:
    member = bool(candidate.owner) or (outer is not None and (outer.kind in TYPES or outer.kind == SCOPE))
    if candidate.kind == "function" and member:
        return "method"
    if candidate.kind == "variable":
        if member:
            return "field"
        if spec.capitals_are_constants and candidate.short.isupper():
            return "constant"
    return candidate.kind
