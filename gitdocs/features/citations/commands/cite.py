"""Citing content by its hash."""

from typing import Annotated

from msgspec import Meta, Struct, field

from gitdocs.features.command import TARGET_HELP, At, Command, Group, Words, argument
from gitdocs.features.notes.card_changes import cards_on
from gitdocs.model.results import Place
from gitdocs.workspace import contents, targets
from gitdocs.workspace.places import places_of
from gitdocs.workspace.workspace import Workspace


class Citation(Struct, frozen=True):
    reference: str
    place: Place
    blob: str
    summary: str | None
    """The summary on the target's shared card. A citation is made to be pasted, so a private one never shows."""
    committed: bool


class Citations(Struct, frozen=True):
    citations: list[Citation]


class CiteCommand(Command, frozen=True):
    """Print a reference to a target's exact content, which outlives moves and edits.

    'cat' reads it back in any clone that has the history.

    \b
    Example:
      git tdocs cite app.py::login docs/api.md
    """

    group = Group.CITATIONS

    targets: Annotated[Words, Meta(min_length=1), argument("TARGET...", TARGET_HELP)] = field(name="target")
    at: At = None

    def run(self, ws: Workspace) -> Citations:
        snapshot = ws.snapshot(self.at)
        spots = [targets.resolve(ws, target, snapshot) for target in self.targets]
        uncommitted = contents.keep(ws, spots, snapshot)
        return Citations(
            [
                Citation(
                    contents.reference_to(spot.blob, spot.span),
                    place,
                    spot.blob,
                    next((c.summary for c in cards_on(ws, spot, snapshot) if c.summary and not c.private), None),
                    spot.blob not in uncommitted,
                )
                for spot, place in zip(spots, places_of(ws, spots, snapshot), strict=True)
            ]
        )
