"""What a card says of its target. A card is a note without text, and a note with text uses only the tags."""

from typing import Any

from msgspec import Struct

from gitdocs.model.errors import TdocsError


class Card(Struct, frozen=True, kw_only=True):
    """The fields that are stored and shown alike. A stored note and a shown one both have them."""

    tags: tuple[str, ...] = ()
    type: str | None = None
    lifecycle: str | None = None
    summary: str | None = None
    todo: tuple[str, ...] = ()
    links: tuple[str, ...] = ()

    def card_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Card.__struct_fields__}


LIFECYCLES = {"D": "draft", "W": "working", "S": "stable", "C": "canonical", "X": "archived"}
LIFECYCLE_ORDER = {letter: rank for rank, letter in enumerate(("C", "S", "W", "D", None, "X"))}
USUAL_TYPES = (
    "spec", "standard", "reference", "guide", "example", "tutorial", "architecture", "explanation", "investigation",
    "summary", "bug-fix", "refactor", "changelog", "plan", "proposal", "roadmap", "scratch",
)  # fmt: skip


def lifecycle_letter(value: str) -> str:
    """From the letter or the word, in any case."""
    for letter, word in LIFECYCLES.items():
        if value.strip().lower() in (letter.lower(), word):
            return letter
    known = ", ".join(f"{letter} ({word})" for letter, word in LIFECYCLES.items())
    raise TdocsError(f"unknown lifecycle '{value}'", f"use one of {known}")
