"""A note's fields as a folder spells them."""

from collections.abc import Sequence
from typing import Any

from gitdocs.features.notes.cards import CARD_FIELDS
from gitdocs.match import hashes
from gitdocs.notes.fold import StoredNote, combine
from gitdocs.notes.records import RelatedTarget


def card_values(cards: Sequence[StoredNote]) -> dict[str, Any]:
    """The fields of one note, or of a file's cards folded, as a folder spells them."""
    found = {field: combine(field, [getattr(card, field) for card in cards])[0] for field in ("text", *CARD_FIELDS)}
    return found | {"related": tuple(dict.fromkeys(map(spelt, found["related"])))}


def spelt(link: RelatedTarget) -> str:
    short = link.anchor.sha256[: hashes.SHORT] if link.anchor else ""
    return (f"{short}: " if short else "") + link.target + (f" ({link.remark})" if link.remark else "")
