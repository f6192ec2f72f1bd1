"""Writing new notes and cards."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from gitdocs.api import targets
from gitdocs.api.cards import lifecycle_letter
from gitdocs.api.healing import healed
from gitdocs.api.notes import Notes, by_id, present
from gitdocs.api.workspace import Workspace
from gitdocs.locate.settle import anchor_for
from gitdocs.locate.values import Placement
from gitdocs.locate.view import related_subject, subjects_of
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Note
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot
from gitdocs.notes.draft import Draft
from gitdocs.notes.fold import Entry
from gitdocs.notes.records import Link

MAX_BATCH = 500_000


class Card(Struct, frozen=True):
    """Changes to a card. None leaves a field as it is, and an empty text clears it."""

    type: str | None = None
    lifecycle: str | None = None
    summary: str | None = None
    tags: Sequence[str] | None = None
    todo: Sequence[str] | None = None
    links: Sequence[str] | None = None
    related: Sequence[str] | None = None
    replace: bool = False
    """The lists replace the card's, rather than add to them."""


class Annotation(Struct, frozen=True):
    target: str
    text: str | None = None
    tags: Sequence[str] = ()
    card: Card | None = None
    private: bool = False
    label: str = ""
    """Says in an error which annotation is meant."""


def annotate(ws: Workspace, annotations: Sequence[Annotation], at: str | None = None) -> Notes:
    """All or nothing."""
    if len(annotations) > MAX_BATCH:
        raise TdocsError(f"the batch has {len(annotations):,} notes, and the limit is {MAX_BATCH:,}", "split it")
    snapshot, draft = ws.snapshot(at), ws.draft()
    cards: dict[tuple[Spot, bool], list[Card]] = {}
    for done, annotation in enumerate(annotations, 1):
        try:
            spot = targets.resolve(ws, annotation.target, snapshot)
            if annotation.text is not None or annotation.card is None:
                fields: dict[str, object] = {
                    "text": clean_text(annotation.text or ""),
                    "tags": clean_tags(annotation.tags),
                }
                draft.create(anchor_for(ws.index, spot, snapshot), fields, annotation.private)
            if annotation.card is not None:
                cards.setdefault((spot, annotation.private), []).append(annotation.card)
        except TdocsError as error:
            raise (
                TdocsError(f"{annotation.label}: {error.message}", error.hint) if annotation.label else error
            ) from None
        ws.index.progress("Annotating", done, len(annotations))
    for (spot, private), changes in cards.items():
        update_card(ws, draft, spot, snapshot, changes, private)
    return finish(ws, draft, snapshot, "Annotate")


def finish(ws: Workspace, draft: Draft, snapshot: Snapshot, message: str) -> Notes:
    """Once the notes are stored, trouble in placing them is no failure: the user would write them again."""

    def placed() -> Notes:
        ws.catalog.refresh()
        return Notes(by_id(ws, draft.notes, snapshot))

    draft.write(message)
    try:
        return healed(ws, placed)
    except Exception as error:
        reason = f"saved, but cannot be placed now: {error.message if isinstance(error, TdocsError) else repr(error)}"
    ws.catalog.refresh()
    entries = ws.catalog.entries(draft.notes).values()
    unplaced = {
        subject: Placement("elsewhere", entry.anchors[0].path, 0, None, (), (reason,))
        for entry in entries
        for subject in (*subjects_of(entry), related_subject(entry.id, 0))
    }
    return Notes(present(ws, entries, snapshot, unplaced))


def clean_text(text: str) -> str:
    text = text.replace("\r\n", "\n").strip("\n").rstrip()
    if not text:
        raise TdocsError("the note is empty", "give it some text")
    return text


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """`a, b` is two tags, and a tag can be typed as it is printed, after a `#`."""
    parts = (part.strip().lstrip("#").strip() for given in tags for part in given.split(","))
    return tuple(dict.fromkeys(filter(None, parts)))


def cards_on(ws: Workspace, spot: Spot, snapshot: Snapshot) -> list[Entry]:
    here = [key for key, placement in ws.placements.in_files(snapshot, [spot.path]).items() if placement.spot == spot]
    return sorted(
        (entry for entry in ws.catalog.entries(here).values() if entry.is_card), key=lambda e: (e.created, e.id)
    )


def card_of(ws: Workspace, target: str, private: bool, at: str | None = None) -> Note | None:
    """The shared card of a target or its private one, never the two folded: what is edited must not mix them."""
    snapshot = ws.snapshot(at)
    cards = [card for card in cards_on(ws, targets.resolve(ws, target, snapshot), snapshot) if card.private == private]
    return next(iter(present(ws, cards, snapshot, ws.placements.of(snapshot, cards))), None)


def update_card(
    ws: Workspace, draft: Draft, spot: Spot, snapshot: Snapshot, changes: list[Card], private: bool
) -> None:
    cards = [card for card in cards_on(ws, spot, snapshot) if card.private == private]
    fields = card_fields(ws, cards, snapshot, changes)
    if cards:
        change_cards(draft, cards, fields)
    elif any(fields.values()):
        draft.create(anchor_for(ws.index, spot, snapshot), fields, private)


def change_cards(draft: Draft, cards: list[Entry], fields: dict[str, object]) -> None:
    """Every card on the target gets the values, so that none is left to contradict them on another branch."""
    for card in cards:
        disputed = {conflict.field for conflict in card.conflicts}
        draft.change(card, {f: value for f, value in fields.items() if value != getattr(card, f) or f in disputed})


def card_fields(ws: Workspace, cards: list[Entry], snapshot: Snapshot, changes: list[Card]) -> dict[str, object]:
    """The new value of each field that `changes` mention."""
    fields: dict[str, object] = {}
    lists = {name: [item for card in cards for item in getattr(card, name)] for name in ("tags", "todo", "links")}
    links = _current_links(ws, cards, snapshot)
    related = list(links)
    for change in changes:
        for name, value in (("type", change.type), ("lifecycle", change.lifecycle), ("summary", change.summary)):
            if value is not None:
                value = value.replace("\r\n", "\n").strip()
                fields[name] = (lifecycle_letter(value) if name == "lifecycle" else value) if value else None
        for name, items in (
            ("tags", change.tags and clean_tags(change.tags)),
            ("todo", change.todo),
            ("links", change.links),
        ):
            if items is not None:
                lists[name] = [
                    *(() if change.replace else lists[name]),
                    *filter(None, (item.strip() for item in items)),
                ]
                fields[name] = tuple(dict.fromkeys(lists[name]))
        if change.related is not None:
            related = [] if change.replace else related
            for target in change.related:
                if target not in links:
                    anchor = anchor_for(ws.index, targets.resolve(ws, target, snapshot), snapshot)
                    target = anchor.target
                    links.setdefault(target, Link(target, anchor))
                related.append(target)
            fields["related"] = tuple(links[target] for target in dict.fromkeys(related))
    return fields


def _current_links(ws: Workspace, cards: list[Entry], snapshot: Snapshot) -> dict[str, Link]:
    """The cards' related targets, by where they are now."""
    placements = ws.placements.of(snapshot, [card for card in cards if card.related])
    links = {}
    for card in cards:
        for number, link in enumerate(card.related):
            spot = placements[related_subject(card.id, number)].spot if link.anchor else None
            links[ws.places([spot], snapshot, keyed=False)[0].target if spot else link.target] = link
    return links
