"""The values that the resolver computes with. Each is one thing that an expression may mean."""

from __future__ import annotations

from msgspec import Struct


class Meaning(Struct, frozen=True, gc=False, cache_hash=True):
    """The base of all meanings. Two meanings are equal only if they are of the same class."""


Meanings = tuple[Meaning, ...]
"""All that an expression may mean. It is empty if the expression surely means nothing in the repository."""


class Definition(Meaning, frozen=True):
    """One symbol of one file."""

    path: str
    key: str
    position: int
    """The symbol's position among the file's symbols that have this key."""
    receiver: Instance | None
    """The instance through which the symbol was reached. It is set only if the symbol's values mention `self`."""
    certain: bool
    """False if the name has rivals: other definitions that it may mean just as well."""


class Namespace(Meaning, frozen=True):
    """A module, package or namespace."""

    unit: str
    key: str


class OfClass(Meaning, frozen=True):
    """The base of the meanings whose members are looked up in a class and its ancestors."""

    unit: str
    key: str


class ClassType(OfClass, frozen=True):
    """A class, as its name means it."""


class Instance(OfClass, frozen=True):
    """An instance of a class."""


class ClassObject(OfClass, frozen=True):
    """A class held in a value, such as Python's `cls`. As a type annotation, it does not stand for an instance."""


class Super(OfClass, frozen=True):
    """`super` within a class. The search for a member skips the class itself."""


class Container(Meaning, frozen=True):
    """The base of the built-in collections."""

    elements: Meanings


class ListOf(Container, frozen=True):
    """A list, array or set, which yields its elements when it is indexed or iterated."""


class MapOf(Container, frozen=True):
    """A map, whose elements are its values. It yields them only when it is indexed."""


class BuiltinMethod(Meaning, frozen=True):
    """A method of a built-in type, such as a list's `pop`."""

    returns: Meanings


class _Marker(Meaning, frozen=True):
    name: str


UNRESOLVED: Meaning = _Marker("unresolved")
"""A value of which nothing is known. A call of one of its members can only be guessed from the member's name."""

IMPORTED: Meaning = _Marker("imported")
"""Marks a name as imported, so that the search for the name ends even if the import leads to a library."""
