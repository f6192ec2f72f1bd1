"""Erasing purged notes from everything that git tdocs keeps for itself in this clone."""

from collections.abc import Collection

from gitdocs.api import compose, contents
from gitdocs.api.workspace import Workspace
from gitdocs.notes.catalog import CARD
from gitdocs.notes.erasure import erase_history


def erase(ws: Workspace, notes: Collection[str], annotated: set[str]) -> None:
    """The notes are purged already. The copies of the blobs `annotated` go too, unless something else needs them."""
    related = {
        anchor.blob for card in ws.catalog.entries(ws.catalog.flagged(CARD)).values() for anchor in card.all_anchors
    }
    needed = ws.catalog.keys_in_use() | related | contents.cited(ws)
    erase_history(ws.repo, annotated - needed)
    compose.forget(ws, notes)
    ws.catalog.refresh()
    for database in (ws.index.db, ws.index.state):
        database.wipe_deleted()
