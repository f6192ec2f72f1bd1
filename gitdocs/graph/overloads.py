"""Choosing among the symbols that share a key, by the way in which the name is used."""

from msgspec import Struct

from gitdocs.model.references import AS_TYPE, FUNCTION, VARIABLE, Symbol

Usage = str | None
"""How a name is used: `AS_TYPE`, or a call's number of arguments and perhaps their tags, as in "2,int,String"."""


class Overload(Struct, frozen=True, gc=False):
    """One of the symbols that a name may mean."""

    path: str
    position: int
    """Tells apart the overloads that are in one file."""
    symbol: Symbol


def fits(symbol: Symbol, usage: str) -> bool:
    """Return whether the symbol can be used in this way, judging by its kind and its number of parameters."""
    if usage == AS_TYPE:
        return symbol.kind not in (FUNCTION, VARIABLE)
    if symbol.arity:
        return symbol.arity.fewest <= int(usage.partition(",")[0]) <= symbol.arity.most
    return symbol.kind != VARIABLE


def best_overloads(overloads: list[Overload], usage: Usage, in_shared_unit: bool) -> list[Overload]:
    """Return the overloads that suit the usage best. A test that would leave none of them is not applied."""
    if usage is not None:
        overloads = _fitting(overloads, usage) or overloads
    elif in_shared_unit:
        overloads = [overload for overload in overloads if overload.symbol.kind != FUNCTION] or overloads
    defining = [overload for overload in overloads if not overload.symbol.weak or overload.symbol.kind == VARIABLE]
    return defining or overloads


def _fitting(overloads: list[Overload], usage: str) -> list[Overload]:
    """Return the overloads that fit the usage, and of those only the ones that match its tags, if any do."""
    symbols = [overload.symbol for overload in overloads if fits(overload.symbol, usage)]
    # Only a prototype has the default arguments, so its definition is recognised by the number of parameters.
    prototype_sizes = {symbol.arity.most for symbol in symbols if symbol.weak and symbol.arity}
    fitting = [
        overload
        for overload in overloads
        if overload.symbol in symbols or (overload.symbol.arity and overload.symbol.arity.most in prototype_sizes)
    ]
    tags = usage.split(",")[1:]
    return [overload for overload in fitting if _has_tags(overload.symbol, tags)] or fitting


def _has_tags(symbol: Symbol, tags: list[str]) -> bool:
    """Return whether the tags occur in order among those of the symbol's parameters, some of which may be left out."""
    remaining = iter(symbol.tags)
    return all(tag in remaining for tag in tags)
