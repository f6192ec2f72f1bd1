"""Removing notes."""

from typing import Annotated

from msgspec import field

from gitdocs.features.command import Command, Group, Ids, option
from gitdocs.features.notes.card_changes import with_sibling_cards
from gitdocs.features.notes.presenting import Notes, present
from gitdocs.features.notes.writing import finish
from gitdocs.workspace import targets
from gitdocs.workspace.workspace import Workspace


class RmCommand(Command, frozen=True):
    """Remove notes.

    A note that is removed before its first push never travels.

    \b
    Example:
      git tdocs rm 3fa9c2e1
    """

    group = Group.NOTES
    writes = True

    ids: Ids = field(name="id")
    purge: Annotated[
        bool,
        option("--purge", "Also take its text out of every clone's notes, as each next syncs.", terminal_only=True),
    ] = False

    def run(self, ws: Workspace) -> Notes:
        """Answer with the notes as they were."""
        ids = [targets.note_id(ws, note, removed_too=self.purge) for note in self.ids]
        going = {
            each.id: each
            for entry in ws.catalog().notes(ids).values()
            for each in with_sibling_cards(ws, entry, ws.snapshot())
        }
        before, transaction = (
            present(ws, going.values(), ws.snapshot(), ws.placements().of(ws.snapshot(), going.values())),
            ws.begin(),
        )
        ids = list(dict.fromkeys([*ids, *going]))
        annotated = {key for note in ids for key in ws.catalog().keys_of(note)}
        annotated |= {anchor.blob for entry in going.values() for anchor in entry.all_anchors}
        for note in ids:
            transaction.remove(note, self.purge)
        finish(ws, transaction, ws.snapshot(), "Remove a note")
        if self.purge:
            from gitdocs.features.notes.purging import erase

            erase(ws, ids, annotated)
        return Notes(before)
