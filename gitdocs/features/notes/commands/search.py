"""Searching the texts of notes."""

from typing import Annotated

from gitdocs.features.command import Group, Words, argument
from gitdocs.features.notes.filters import FilteringCommand, lifecycle_rank, ranked
from gitdocs.features.notes.presenting import Listing, by_id, warnings
from gitdocs.model.errors import TdocsError
from gitdocs.notes.catalog import plain, searchable
from gitdocs.workspace.workspace import Workspace


class SearchCommand(FilteringCommand, frozen=True):
    """Search the full text of notes and cards.

    A note must have every word, or part of a word, in any case and with any accents. Double quotes make a phrase.

    \b
    Example:
      git tdocs search retry '"rate limit"'
    """

    group = Group.NOTES

    words: Annotated[Words, argument("WORDS...", "Double quotes make a phrase.")]

    def run(self, ws: Workspace) -> Listing:
        parts = " ".join(self.words).split('"')
        words = [
            word
            for number, part in enumerate(parts)
            for word in ([part] if number % 2 else part.split())
            if word.strip()
        ]
        if not words:
            raise TdocsError("there is nothing to search for", "give some words, or run 'git tdocs list'")
        hits = ws.catalog().search(words)
        snapshot, placements = ws.snapshot(self.at), ws.placements()
        # A hit can be in words that only another branch shows.
        branched = [note for note in ws.catalog().notes(hits).values() if note.lines]
        for name, note in placements.notes_at(placements.of(snapshot, branched)).items():
            if not all(plain(word) in searchable(note) for word in words):
                del hits[name]
        notes = ranked(self.matching(by_id(ws, hits, snapshot)))
        return Listing(sorted(notes, key=lambda note: (lifecycle_rank(note), -hits.get(note.id, 0))), warnings(ws))
