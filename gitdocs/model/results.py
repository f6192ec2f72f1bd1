"""The values that commands answer with. Their fields are the documented JSON shapes."""

from typing import Literal

from msgspec import Struct

State = Literal["fresh", "stale", "ambiguous", "orphaned", "elsewhere"]
STATES: tuple[State, ...] = ("fresh", "stale", "ambiguous", "orphaned", "elsewhere")


class Place(Struct, frozen=True):
    target: str
    path: str
    kind: str
    name: str | None
    lines: tuple[int, int]
    key: str | None = None


class Origin(Struct, frozen=True):
    """Where a note was first written."""

    target: str
    commit: str | None
    blob: str


class Conflict(Struct, frozen=True):
    field: str
    value: str | tuple[str, ...] | None


class Note(Struct, frozen=True, kw_only=True):
    id: str
    text: str | None
    """None for a card."""
    tags: tuple[str, ...]
    author: str
    created: str
    updated: str
    private: bool
    private_fields: tuple[str, ...] = ()
    """Of a shared card: the fields that show values of this clone's private card, whose id is `private_card`."""
    private_card: str | None = None
    type: str | None
    lifecycle: str | None
    summary: str | None
    todo: tuple[str, ...]
    links: tuple[str, ...]
    related: tuple[str, ...]
    remarks: tuple[tuple[str, str], ...] = ()
    """Related targets, each with how it is related."""
    state: State
    place: Place | None
    candidates: tuple[Place, ...]
    conflicts: tuple[Conflict, ...]
    origin: Origin
    evidence: tuple[str, ...]
    """How the note came to its place, or why it has none, oldest step first."""

    @property
    def target(self) -> str:
        """Where it is or, without a place, where it was written."""
        return self.place.target if self.place else self.origin.target

    @property
    def related_with_remarks(self) -> tuple[str, ...]:
        remarks = dict(self.remarks)
        return tuple(target + (f" ({remarks[target]})" if target in remarks else "") for target in self.related)

    @property
    def needs_attention(self) -> bool:
        return self.state in ("stale", "ambiguous", "orphaned") or bool(self.conflicts)


class Change(Struct, frozen=True):
    what: tuple[str, ...]
    before: Place | None
    after: Place | None
    notes: tuple[str, ...] = ()
    patch: str | None = None
    """The entity's own line changes as unified hunks, when asked for."""

    @property
    def leaves_a_gap(self) -> bool:
        """Whether the old name stops meaning it."""
        return not {"deleted", "renamed", "moved"}.isdisjoint(self.what)

    @property
    def place(self) -> Place:
        place = self.after or self.before
        assert place is not None
        return place


class Skipped(Struct, frozen=True):
    path: str
    reason: str
