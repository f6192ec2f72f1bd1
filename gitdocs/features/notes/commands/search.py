"""Searching the texts of notes."""

from typing import Annotated

from gitdocs.features.command import Group, Words, argument
from gitdocs.features.notes.filters import FilteringCommand, lifecycle_rank, ranked
from gitdocs.features.notes.presenting import Listing, by_id, warnings
from gitdocs.model.errors import TdocsError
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
        notes = ranked(self.matching(by_id(ws, hits, ws.snapshot(self.at))))
        return Listing(sorted(notes, key=lambda note: (lifecycle_rank(note), -hits.get(note.id, 0))), warnings(ws))
