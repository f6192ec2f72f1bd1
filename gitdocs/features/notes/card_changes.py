"""Finding a target's cards and changing them."""

from collections.abc import Sequence

from msgspec import Struct

from gitdocs.features.notes.cards import lifecycle_letter
from gitdocs.features.notes.presenting import present
from gitdocs.features.notes.words import clean_tags
from gitdocs.follow.committing import anchor_for
from gitdocs.follow.values import Subject
from gitdocs.model.results import Note
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot
from gitdocs.notes.fold import StoredNote
from gitdocs.notes.records import Link
from gitdocs.notes.transaction import Transaction
from gitdocs.workspace import targets
from gitdocs.workspace.places import place_of
from gitdocs.workspace.workspace import Workspace


class CardChanges(Struct, frozen=True):
    """None leaves a field as it is, and an empty text clears it.

    A list is added to the card's. One that is empty, or that holds an empty text, clears the card's list first.
    """

    type: str | None = None
    lifecycle: str | None = None
    summary: str | None = None
    tags: Sequence[str] | None = None
    todo: Sequence[str] | None = None
    links: Sequence[str] | None = None
    related: Sequence[str] | None = None
    replace: bool = False
    """The lists replace the card's, rather than add to them."""


def cards_on(ws: Workspace, spot: Spot, snapshot: Snapshot) -> list[StoredNote]:
    here = [key for key, placement in ws.placements().in_files(snapshot, [spot.path]).items() if placement.spot == spot]
    return sorted(
        (entry for entry in ws.catalog().notes(here).values() if entry.is_card), key=lambda e: (e.created, e.id)
    )


def card_of(ws: Workspace, target: str, private: bool, at: str | None = None) -> Note | None:
    """The shared card of a target or its private one, never the two folded: what is edited must not mix them."""
    snapshot = ws.snapshot(at)
    cards = [card for card in cards_on(ws, targets.resolve(ws, target, snapshot), snapshot) if card.private == private]
    return next(iter(present(ws, cards, snapshot, ws.placements().of(snapshot, cards))), None)


def update_card(
    ws: Workspace, transaction: Transaction, spot: Spot, snapshot: Snapshot, changes: list[CardChanges], private: bool
) -> None:
    cards = [card for card in cards_on(ws, spot, snapshot) if card.private == private]
    fields = card_fields(ws, cards, snapshot, changes)
    if cards:
        change_cards(transaction, cards, fields)
    elif any(fields.values()):
        transaction.create(anchor_for(ws.index, spot, snapshot), fields, private)


def change_cards(transaction: Transaction, cards: list[StoredNote], fields: dict[str, object]) -> None:
    """Every card on the target gets the values, so that none is left to contradict them on another branch."""
    for card in cards:
        disputed = {conflict.field for conflict in card.conflicts}
        transaction.change(
            card, {f: value for f, value in fields.items() if value != getattr(card, f) or f in disputed}
        )


def card_fields(
    ws: Workspace, cards: list[StoredNote], snapshot: Snapshot, changes: list[CardChanges]
) -> dict[str, object]:
    """Return the new value of each field that `changes` mention."""
    links = _current_links(ws, cards, snapshot)
    lists = {name: [item for card in cards for item in getattr(card, name)] for name in ("tags", "todo", "links")}
    lists["related"] = list(links)

    def linked(target: str) -> str:
        if target in links:
            return target
        anchor = anchor_for(ws.index, targets.resolve(ws, target, snapshot), snapshot)
        links.setdefault(anchor.target, Link(anchor.target, anchor))
        return anchor.target

    fields: dict[str, object] = {}
    for change in changes:
        for name, value in (("type", change.type), ("lifecycle", change.lifecycle), ("summary", change.summary)):
            if value is not None:
                value = value.replace("\r\n", "\n").strip()
                fields[name] = (lifecycle_letter(value) if name == "lifecycle" else value) if value else None
        for name in lists:
            if (items := getattr(change, name)) is None:
                continue
            clears = change.replace or (name != "tags" and (not items or "" in items))
            items = clean_tags(items) if name == "tags" else [item for item in items if item.strip()]
            added = map(linked if name == "related" else str.strip, items)
            lists[name] = list(dict.fromkeys([*(() if clears else lists[name]), *added]))
            fields[name] = tuple(links[item] for item in lists[name]) if name == "related" else tuple(lists[name])
    return fields


def _current_links(ws: Workspace, cards: list[StoredNote], snapshot: Snapshot) -> dict[str, Link]:
    """The cards' related targets, by where they are now."""
    placements = ws.placements().with_related(snapshot, [card for card in cards if card.related])
    links = {}
    for card in cards:
        for number, link in enumerate(card.related):
            spot = placements[Subject(card.id, number)].spot if link.anchor else None
            links[place_of(ws, spot, snapshot, keyed=False).target if spot else link.target] = link
    return links


def with_sibling_cards(ws: Workspace, entry: StoredNote, snapshot: Snapshot) -> list[StoredNote]:
    """Return a note alone, or a card with the others on its target. Shared and private cards are kept apart."""
    spot = ws.placements().of(snapshot, [entry])[entry.id].spot if entry.is_card else None
    return [card for card in cards_on(ws, spot, snapshot) if card.private == entry.private] if spot else [entry]


def editable(ws: Workspace, note: str) -> Note:
    """A note as its editor should see it: a shared card without the private values that are shown on it."""
    entries = with_sibling_cards(ws, targets.note(ws, note), ws.snapshot())
    return present(ws, entries, ws.snapshot(), ws.placements().of(ws.snapshot(), entries))[0]
