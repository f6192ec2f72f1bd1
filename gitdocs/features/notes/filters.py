"""The options by which `list` and `search` narrow their answers, and the order of those."""

from collections.abc import Iterable
from typing import Annotated

from gitdocs.features.command import At, Command, Words, option
from gitdocs.model.card import LIFECYCLE_ORDER, lifecycle_letter
from gitdocs.model.errors import TdocsError, did_you_mean
from gitdocs.model.results import STATES, Note


class FilteringCommand(Command, frozen=True, kw_only=True):
    """A note must have every tag, and one of the values of each other field that has any."""

    state: Annotated[Words, option("--state STATE", f"Only notes in this state: {', '.join(STATES)}.")] = ()
    tag: Annotated[Words, option("--tag TAG", "Only notes with this tag.")] = ()
    type: Annotated[Words, option("--type TYPE", "Only cards of this type.")] = ()
    lifecycle: Annotated[Words, option("--lifecycle LIFECYCLE", "Only cards at this stage.")] = ()
    author: Annotated[Words, option("--author AUTHOR", "Only notes whose author's name or address has this text.")] = ()
    at: At = None

    @property
    def has_filters(self) -> bool:
        return any((self.state, self.tag, self.type, self.lifecycle, self.author))

    def matching(self, notes: list[Note]) -> list[Note]:
        states, types, stages, tags = map(_wanted, (self.state, self.type, self.lifecycle, self.tag))
        for state in sorted(states):
            if state not in STATES:
                raise TdocsError(
                    f"unknown state '{state}'", did_you_mean(state, STATES, f"the states are {', '.join(STATES)}")
                )
        lifecycles = set(map(lifecycle_letter, stages))
        return [
            note
            for note in notes
            if (not states or note.state in states)
            and (not types or not types.isdisjoint(_wanted([note.type or ""])))
            and (not lifecycles or note.lifecycle in lifecycles)
            and (not tags or tags <= _wanted(note.tags))
            and (not self.author or any(author.casefold() in note.author.casefold() for author in self.author))
        ]


def _wanted(values: Iterable[str]) -> set[str]:
    """Split values at commas, and drop their case and the `#` that is printed before a tag."""
    return {part.strip().lstrip("#").casefold() for value in values for part in value.split(",")}


def ranked(notes: list[Note]) -> list[Note]:
    return sorted(sorted(notes, key=lambda note: (note.updated, note.id), reverse=True), key=lifecycle_rank)


def lifecycle_rank(note: Note) -> int:
    return LIFECYCLE_ORDER.get(note.lifecycle, LIFECYCLE_ORDER[None])
