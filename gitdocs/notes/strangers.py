"""The notes of a repository that is not the team's, such as a contributor's fork.

Anyone can write those, so what would take a note from every branch is set apart until the user asks for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gitdocs.git import transport
from gitdocs.notes import records, store
from gitdocs.notes.catalog import Catalog
from gitdocs.notes.fold import anchors_of
from gitdocs.notes.records import REMOVED, Record


class Offer(NamedTuple):
    """The records that another repository has and this clone lacks."""

    tip: str | None
    accepted: list[Record]
    refused: list[Record]


@contextmanager
def offered(catalog: Catalog, source: str, is_trusted: bool) -> Iterator[Offer]:
    """Fetch the notes of a remote or URL. No ref keeps them after this block."""
    repo = catalog.repo
    endpoint = transport.passing_endpoint(repo, source)
    try:
        transport.fetch(repo, endpoint)
        yield offer_at(catalog, endpoint.tip(repo), is_trusted)
    finally:
        repo.git.attempt("update-ref", "-d", endpoint.tracking_ref)


def offer_at(catalog: Catalog, theirs: str | None, is_trusted: bool) -> Offer:
    objects = catalog.repo.shared
    ours = objects.id_of(transport.NOTES_REF)
    catalog.refresh()
    keys = store.differing(objects, ours, theirs) if theirs else set()
    lines = (line for key in keys for line in store.lines_at(objects, theirs, key) - store.lines_at(objects, ours, key))
    by_note: dict[str, list[Record]] = {}
    for record in records.parse_all(lines):
        by_note.setdefault(record.note, []).append(record)
    offer = Offer(theirs, [], [])
    for note, new in by_note.items():
        known = catalog.records(note)
        for record in () if any(it.is_purge for it in known) else (it for it in new if it not in known):
            is_refused = not is_trusted and _takes_away(record, new, known)
            (offer.refused if is_refused else offer.accepted).append(record)
    return offer


def _takes_away(record: Record, new: list[Record], known: list[Record]) -> bool:
    """Whether a record would remove or blank a note on branches that its author's work has not been merged into."""
    if record.is_purge:
        return True
    is_blanking = record.field == "text" and not record.value
    if not (record.field == REMOVED or is_blanking) or not known or record.binding.lost:
        return False
    own_versions = {anchor.value.fingerprint for anchor in anchors_of(known)}
    bound_to = (anchor.value for anchor in anchors_of(new) if anchor.id == record.binding.on)
    return all(anchor.fingerprint in own_versions for anchor in bound_to)
