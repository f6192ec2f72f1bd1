"""Sharing. Merging is the union of lines, done here even where git could fast-forward, so no deletion spreads."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from gitdocs.cache.database import Database
from gitdocs.git import refspecs, transport
from gitdocs.git.process import RemoteUnreachable
from gitdocs.git.repo import Repo, own_identity
from gitdocs.git.transport import Endpoint, MaybeRaced
from gitdocs.model.errors import TdocsError
from gitdocs.notes import outbox, records, remotes, store, withholding
from gitdocs.notes.catalog import Catalog
from gitdocs.notes.fetched import MERGED
from gitdocs.notes.fold import outdated
from gitdocs.notes.records import Record
from gitdocs.notes.store import Bodies, Visibility

_STALLS = 6
"""How often git may refuse while the remote's notes stand still, before that is taken for no race."""


Screen = Callable[[str | None], list[Record]]
"""Gives those records of a fetched commit of notes that must not be merged."""


class Outgoing(NamedTuple):
    bodies: Bodies
    """What the remote's notes become."""
    notes: set[str]
    """The notes with something to send."""


def merge(catalog: Catalog, state: Database, theirs: str | None, refused: Collection[Record] = ()) -> list[Record]:
    """Unite the notes ref with the outbox, and with the commit `theirs` but for `refused`. Returns the new records."""
    repo, objects = catalog.repo, catalog.repo.shared
    gained: set[bytes] = set()
    arrived: set[bytes] = set()
    unwanted = {record.line for record in refused}
    if theirs:
        transport.fetch_missing(repo, theirs)

    def make(tip: str | None) -> str | None:
        unsent = outbox.bodies(state)
        bodies, as_theirs = Bodies(), theirs is not None
        gained.clear()
        for key in (store.differing(objects, tip, theirs) if theirs else set()) | unsent.keys():
            mine, other = store.lines_at(objects, tip, key), store.lines_at(objects, theirs, key)
            united = records.without_purged(mine | unsent.get(key, set()) | (other - unwanted))
            as_theirs = as_theirs and united == other
            gained.update(united - mine)
            arrived.update(unsent.get(key, set()) & other)
            if united != mine:
                bodies[key] = united
        if as_theirs:
            return theirs
        message = store.OWN_SUBJECT + "Merge notes"
        return store.commit(objects, tip, bodies, [tip, theirs], own_identity(), message) if bodies else None

    with store.writing(repo):
        store.ref_of(repo, Visibility.SHARED).update(make)
        outbox.discard(state, [record.id for record in records.parse_all(arrived)])
    new = records.parse_all(gained)
    notes = {record.note for record in new}
    # A purge, or a copy of a note that was thought never to have left, changes what must be withheld.
    withholding.review(catalog, state, notes & (catalog.withheld() | outbox.notes(state)) if notes else ())
    return new


def merge_fetched(catalog: Catalog, state: Database, remote: str, theirs: str) -> bool:
    """Take in what a plain `git fetch` brought from the default remote.

    Returns False if a partial clone has only the list of those notes, and cannot reach the remote for their text.
    """
    try:
        merge(catalog, state, theirs)
    except RemoteUnreachable:
        return False
    remotes.remember(catalog.repo, state, remote, theirs)
    catalog.db.set(MERGED, theirs)
    return True


class Pulled(NamedTuple):
    received: list[Record]
    refused: list[Record]


def pull(catalog: Catalog, state: Database, remote: str, screen: Screen | None) -> Pulled:
    """Fetch a remote's notes and merge them."""
    repo = catalog.repo
    repo.require_writable()
    if refspecs.misplaced(repo) or not refspecs.is_trusted(repo, remote):
        remotes.remember_renamed(repo, state)
        refspecs.install(repo)
    # The fetch is forced, so what an earlier one brought is taken in before it can be overwritten.
    before = transport.fetched(repo, remote) if refspecs.is_trusted(repo, remote) else None
    earlier = _merge_from(catalog, state, before, screen).received if before else []
    endpoint = transport.fetch_endpoint(remote)
    received, refused = _take_in(catalog, state, endpoint, screen)
    remotes.remember(repo, state, remote, endpoint.tip(repo))
    return Pulled(earlier + received, refused)


def _take_in(catalog: Catalog, state: Database, endpoint: Endpoint, screen: Screen | None) -> Pulled:
    repo = catalog.repo
    _despite_races(repo, endpoint, f"fetching from '{endpoint.remote}'", lambda: transport.fetch(repo, endpoint))
    return _merge_from(catalog, state, endpoint.tip(repo), screen)


def _merge_from(catalog: Catalog, state: Database, theirs: str | None, screen: Screen | None) -> Pulled:
    refused = screen(theirs) if screen else []
    return Pulled(merge(catalog, state, theirs, refused), refused)


def push(
    catalog: Catalog, state: Database, remote: str, was_named: bool, screen: Screen | None
) -> tuple[set[str], list[Record]]:
    """Make one new commit on the tip of each address that the remote is pushed to.

    Returns the notes sent, and the records received on the way.
    """
    repo, objects = catalog.repo, catalog.repo.shared
    own = transport.fetch_endpoint(remote)
    sent: set[str] = set()
    received = pull(catalog, state, remote, screen).received
    if not was_named:
        remotes.refuse_stranger(repo, state, remote, own.tip(repo))
    is_current = {own}

    def attempt() -> None:
        if endpoint not in is_current:
            received.extend(_take_in(catalog, state, endpoint, screen).received)
        is_current.discard(endpoint)
        theirs = endpoint.tip(repo)
        sending = outgoing(catalog, state, theirs)
        if not sending.bodies:
            return
        message = repo.setting("tdocs.commitmessage").strip() or store.OWN_SUBJECT + "Share notes"
        with objects.protecting():
            pushed = store.commit(objects, theirs, sending.bodies, [theirs], repo.identity(), message)
            transport.push(repo, endpoint, pushed)
            sent.update(sending.notes)
            with suppress(TdocsError, sqlite3.Error):  # The notes have arrived, and the next push does what is left.
                objects.swap(endpoint.tracking_ref, theirs, pushed)
                _merge_from(catalog, state, pushed, screen)

    for endpoint in transport.push_endpoints(repo, remote):
        _despite_races(repo, endpoint, f"pushing to '{remote}'", attempt)
    with suppress(sqlite3.Error):
        remotes.remember(repo, state, remote, own.tip(repo), was_named)
    return sent, received


def _despite_races(repo: Repo, endpoint: Endpoint, what: str, attempt: Callable[[], None]) -> None:
    """Try again while others move the ref.

    A stale lock or a rule of the server looks like a lost race too, but leaves the remote's notes where they were.
    """
    refusals = Counter[str | None]()
    for _ in store.attempts(what):
        try:
            return attempt()
        except MaybeRaced as error:
            refusals[tip := endpoint.tip(repo)] += 1
            if refusals[tip] > _STALLS:
                raise TdocsError(error.message, error.hint) from None
    return None


def outgoing(catalog: Catalog, state: Database, theirs: str | None) -> Outgoing:
    """Return what a remote at the commit `theirs` lacks, without the records that later ones have replaced."""
    objects = catalog.repo.shared
    copies, tip = outbox.bodies(state), objects.id_of(transport.NOTES_REF)
    catalog.refresh()
    sides = {
        key: (store.lines_at(objects, tip, key) | copies.get(key, set()), store.lines_at(objects, theirs, key))
        for key in store.differing(objects, tip, theirs) | copies.keys()
    }
    new = records.by_note(records.parse_all(line for mine, other in sides.values() for line in mine - other))

    replaced: set[bytes] = set()
    notes = set()
    for note, lacking in new.items():
        lines = {record.line for record in lacking}
        dead = {record.line for record in outdated(lacking + catalog.shared_records(note, but=lines))} & lines
        if dead != lines:
            notes.add(note)
        replaced |= dead
    united = {key: records.without_purged(mine - replaced | other) for key, (mine, other) in sides.items()}
    return Outgoing({key: lines for key, lines in united.items() if lines != sides[key][1]}, notes)
