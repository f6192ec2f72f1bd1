"""From records to a note. The result depends on the set of records alone: not on their order, and on no clock."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from gitdocs.model.anchor import Anchor
from gitdocs.model.results import Conflict
from gitdocs.notes.records import ANCHOR, KEPT, LIST_FIELDS, REMOVED, SINGLE_FIELDS, Link, Record


class StoredNote(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A note as it is stored, before it is placed."""

    id: str
    private: bool = False
    author: str
    created: str
    updated: str
    anchors: tuple[Anchor, ...]
    """Newest first."""
    text: str | None = None
    type: str | None = None
    lifecycle: str | None = None
    summary: str | None = None
    tags: tuple[str, ...] = ()
    todo: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    related: tuple[Link, ...] = ()
    conflicts: tuple[Conflict, ...] = ()

    @property
    def is_card(self) -> bool:
        return self.text is None

    @property
    def home(self) -> str:
        """The blob under which every record but later anchors is stored."""
        return self.anchors[-1].blob

    @property
    def all_anchors(self) -> list[Anchor]:
        """The note's own anchors, and those of its related targets."""
        return [*self.anchors, *(link.anchor for link in self.related if link.anchor)]


def fold(records: Sequence[Record], private: bool) -> StoredNote | None:
    """None for a note that was removed, or has nothing in it."""
    anchors = anchors_of(records)
    if not anchors or is_removed(records):
        return None
    values: dict[str, Any] = {}
    conflicts = [Conflict(REMOVED, f"by {record.author}") for record in _removals(records)]
    for field in {record.field for record in records}.intersection(SINGLE_FIELDS + LIST_FIELDS):
        values[field], others = combine(field, [record.value for record in standing(records, field)])
        conflicts += others
    if not any(values.values()):
        return None
    return StoredNote(
        id=anchors[0].note,
        private=private,
        author=anchors[0].author,
        created=anchors[0].time,
        updated=max(record.time for record in records),
        anchors=tuple(record.value for record in reversed(anchors)),
        conflicts=tuple(sorted(conflicts, key=lambda conflict: conflict.field)),
        **values,
    )


def anchors_of(records: Sequence[Record]) -> list[Record]:
    """The anchor records, oldest first."""
    return sorted((r for r in records if r.field == ANCHOR), key=lambda r: (r.id != r.note, *_seniority(r)))


def combine(field: str, values: Iterable[Any]) -> tuple[Any, list[Conflict]]:
    """Values written side by side, the preferred one first: lists are united, and single values conflict."""
    if field in LIST_FIELDS:
        return tuple(dict.fromkeys(item for value in values for item in value)), []
    distinct = sorted(dict.fromkeys(values), key=lambda value: value is None)
    return (distinct[0] if distinct else None), [Conflict(field, value) for value in distinct[1:]]


def standing(records: Sequence[Record], field: str) -> list[Record]:
    """The records of a field that no other supersedes, the one with the longest past first."""
    own = [record for record in records if record.field == field]
    if len(own) == 1:
        return own
    superseded = {earlier for record in own for earlier in record.supersedes}
    return sorted((record for record in own if record.id not in superseded), key=_seniority, reverse=True)


def is_removed(records: Sequence[Record]) -> bool:
    """A removal yields to an edit that its author had not seen, unless it is a purge."""
    removals = _removals(records)
    if not removals:
        return False
    seen = {earlier for removal in removals for earlier in removal.supersedes}
    unseen = (r for r in records if r.field not in (ANCHOR, REMOVED) and r.id not in seen)
    return any(removal.value.purge for removal in removals) or not any(unseen)


def outdated(records: Sequence[Record]) -> list[Record]:
    """The records of one note that say nothing any more."""
    if is_removed(records):
        return [record for record in records if record.field != REMOVED]
    current = {record.id for field in SINGLE_FIELDS + LIST_FIELDS for record in standing(records, field)}
    return [record for record in records if record.field in SINGLE_FIELDS + LIST_FIELDS and record.id not in current]


def _removals(records: Sequence[Record]) -> list[Record]:
    answered = {earlier for record in records if record.field == KEPT for earlier in record.supersedes}
    found = (r for r in records if r.field == REMOVED and (r.value.purge or r.id not in answered))
    return sorted(found, key=_seniority)


def _seniority(record: Record) -> tuple[int, str, bytes]:
    return len(record.supersedes), record.id, record.line
