"""An entity as `deps`, `impact` and `diff` report it, together with its dependency on what was asked about."""

from msgspec import Struct

from gitdocs.model.results import Place


class Site(Struct, frozen=True):
    """A line of code on which a reference is written."""

    path: str
    line: int
    code: str | None
    """The text of the line. It is given only for a direct dependency."""


class Affected(Place, frozen=True, kw_only=True):
    """An entity that the search of the graph reached, `depth` edges away from where it started."""

    depth: int
    type: str
    certain: bool
    via: str
    """The target of the entity through which this one was reached, which is one edge nearer to the start."""
    sites: tuple[Site, ...]
    """The lines on which the references between this entity and `via` are written."""
    broken: bool = False
    """True if `via` was deleted, renamed or moved, and this entity still refers to it."""
    also_via: tuple[str, ...] = ()
    """The other targets that are gone and that this entity still refers to."""
