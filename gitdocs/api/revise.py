"""Changing notes that exist: editing, removing, confirming and re-attaching them."""

from collections.abc import Sequence

from gitdocs.api import targets
from gitdocs.api.annotate import Card, card_fields, cards_on, change_cards, clean_tags, clean_text, finish
from gitdocs.api.notes import Notes, by_id, present
from gitdocs.api.workspace import Workspace
from gitdocs.locate.settle import anchor_for
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Note
from gitdocs.model.snapshot import Snapshot
from gitdocs.notes.fold import Entry
from gitdocs.notes.records import REMOVED


def edit(
    ws: Workspace,
    note: str,
    text: str | None = None,
    tags: Sequence[str] = (),
    untag: Sequence[str] = (),
    was: str | None = None,
) -> Notes:
    """`was` is the text that the user began from, so that an edit which came in since is not replaced unseen."""
    entry, draft = targets.note(ws, note), ws.draft()
    if was is not None and entry.text not in (was, text):
        raise TdocsError("the note was edited elsewhere meanwhile", "save again to replace that edit")
    if text is not None and entry.is_card:
        raise TdocsError(
            f"{entry.id[:8]} is a card, which has no text",
            "set its summary with 'annotate --summary', or add a note with 'annotate -m'",
        )
    dropped = {tag.casefold() for tag in clean_tags(untag)}
    shown = _as_shown(ws, entry, ws.live)
    present_tags = {tag.casefold(): tag for each in shown for tag in clean_tags(each.tags)}
    if absent := sorted(dropped - present_tags.keys()):
        known = f"its tags are {', '.join(present_tags.values())}" if present_tags else "it has no tags"
        raise TdocsError(f"note {entry.id[:8]} has no tag '{absent[0]}'", f"{known}; nothing was changed")
    for each in shown:
        fields: dict[str, object] = {"text": clean_text(text)} if text is not None else {}
        if tags or untag:
            fields["tags"] = tuple(
                tag
                for tag in dict.fromkeys((*each.tags, *clean_tags(tags)))
                if tag.lstrip("#").casefold() not in dropped
            )
        draft.change(each, fields)
    return finish(ws, draft, ws.live, "Edit a note")


def editable(ws: Workspace, note: str) -> Note:
    """A note as its editor should see it: a shared card without the private values that are shown on it."""
    entries = _as_shown(ws, targets.note(ws, note), ws.live)
    return present(ws, entries, ws.live, ws.placements.of(ws.live, entries))[0]


def edit_card(ws: Workspace, note: str, card: Card) -> Notes:
    cards, draft = _as_shown(ws, targets.note(ws, note), ws.live), ws.draft()
    change_cards(draft, cards, card_fields(ws, cards, ws.live, [card]))
    return finish(ws, draft, ws.live, "Edit a card")


def remove(ws: Workspace, notes: Sequence[str], purge: bool = False) -> Notes:
    """Answers with the notes as they were. A purge also takes the text out of every clone's notes as it syncs."""
    ids = [targets.note_id(ws, note, removed_too=purge) for note in notes]
    going = {each.id: each for entry in ws.catalog.entries(ids).values() for each in _as_shown(ws, entry, ws.live)}
    before, draft = present(ws, going.values(), ws.live, ws.placements.of(ws.live, going.values())), ws.draft()
    ids = list(dict.fromkeys([*ids, *going]))
    annotated = {key for note in ids for key in ws.catalog.keys_of(note)}
    annotated |= {anchor.blob for entry in going.values() for anchor in entry.all_anchors}
    for note in ids:
        draft.remove(note, purge)
    finish(ws, draft, ws.live, "Remove a note")
    if purge:
        from gitdocs.api.purging import erase

        erase(ws, ids, annotated)
    return Notes(before)


def confirm(ws: Workspace, notes: Sequence[str], at: str | None = None) -> Notes:
    """Say that each note still holds for its target as that is now."""
    snapshot, draft = ws.snapshot(at), ws.draft()
    entries = {entry.id: entry for entry in (targets.note(ws, note) for note in notes)}
    placements = ws.placements.of(snapshot, entries.values())
    for entry in entries.values():
        placement = placements[entry.id]
        if placement.spot is None:
            raise TdocsError(
                f"note {entry.id[:8]} is {placement.state}, so there is no target to confirm it for",
                f"attach it with: git tdocs resolve {entry.id[:8]} --to TARGET",
            )
        draft.anchor(entry, anchor_for(ws.index, placement.spot, snapshot))
    return finish(ws, draft, snapshot, "Confirm notes")


def attach(ws: Workspace, note: str, target: str, at: str | None = None) -> Notes:
    snapshot, draft = ws.snapshot(at), ws.draft()
    anchor = anchor_for(ws.index, targets.resolve(ws, target, snapshot), snapshot)
    for entry in _as_shown(ws, targets.note(ws, note), snapshot):
        draft.anchor(entry, anchor)
    return finish(ws, draft, snapshot, "Re-attach a note")


def versions_in_conflict(note: Note) -> list[tuple[str, object]]:
    """The choices for the first field in conflict: the value shown, then the others."""
    field = note.conflicts[0].field
    if field == REMOVED:
        return [(REMOVED, False), (REMOVED, True)]
    return [
        (field, getattr(note, field)),
        *((field, conflict.value) for conflict in note.conflicts if conflict.field == field),
    ]


def pick(ws: Workspace, note: str, number: int) -> Notes:
    """Choose, counting from 1, among a note's conflicting versions or else among its candidates."""
    entry = targets.note(ws, note)
    shown = editable(ws, entry.id)
    if entry.is_card and not shown.conflicts and (own := by_id(ws, [entry.id], ws.live)[0]).conflicts:
        # The conflict is among the private values that show on this card, or else among the shared ones.
        entry = targets.note(ws, own.id if entry.private else own.private_card or own.id)
        shown = editable(ws, entry.id)
    count = len(versions_in_conflict(shown)) if shown.conflicts else len(shown.candidates)
    if not 1 <= number <= count:
        raise TdocsError(
            f"note {entry.id[:8]} has {count} choice{'s' * (count != 1)}, so there is no number {number}",
            f"'git tdocs resolve {entry.id[:8]}' lists them",
        )
    if not shown.conflicts:
        return attach(ws, entry.id, ws.argument(shown.candidates[number - 1].target))
    field, value = versions_in_conflict(shown)[number - 1]
    if field == REMOVED and value:
        return remove(ws, [entry.id])
    draft = ws.draft()
    for each in _as_shown(ws, entry, ws.live):
        draft.change(each, {} if field == REMOVED else {field: value})
    return finish(ws, draft, ws.live, "Settle a conflict")


def _as_shown(ws: Workspace, entry: Entry, snapshot: Snapshot) -> list[Entry]:
    """A note; or a card with those that it is folded with. Shared and private ones never change each other."""
    spot = ws.placements.of(snapshot, [entry])[entry.id].spot if entry.is_card else None
    return [card for card in cards_on(ws, spot, snapshot) if card.private == entry.private] if spot else [entry]
