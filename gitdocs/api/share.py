"""Sending notes to a remote, and taking them from one."""

from msgspec import Struct

from gitdocs.api.healing import healed
from gitdocs.api.settling import settle
from gitdocs.api.workspace import Workspace
from gitdocs.git.transport import choose_remote
from gitdocs.notes import sync
from gitdocs.notes.catalog import WAITING


class Waiting(Struct, frozen=True):
    """A note that is written or confirmed on uncommitted text. That is not sent before the text is committed."""

    note: str
    target: str


class Shared(Struct, frozen=True, omit_defaults=True):
    remote: str
    sent: int
    received: int
    """Counts of notes that are new or changed."""
    waiting: list[Waiting] = []


def push(ws: Workspace, remote: str | None = None) -> Shared:
    chosen = choose_remote(ws.repo, remote)
    settle(ws)
    sent, received = sync.push(ws.catalog, ws.index.state, chosen, was_named=remote is not None)
    healed(ws, lambda: ws.catalog.refresh())
    waiting = [
        Waiting(entry.id, next(anchor.target for anchor in entry.all_anchors if anchor.uncommitted))
        for entry in ws.catalog.entries(ws.catalog.flagged(WAITING)).values()
    ]
    return Shared(chosen, len(sent), len(received), sorted(waiting, key=lambda each: (each.target, each.note)))


def pull(ws: Workspace, remote: str | None = None) -> Shared:
    remote = choose_remote(ws.repo, remote)
    received = sync.pull(ws.unmerged_catalog, ws.index.state, remote)
    healed(ws, lambda: ws.catalog.refresh())
    return Shared(remote, 0, len(received))
