"""What a viewer of files needs: the repository at a glance, and one file's outline and text."""

import os
import re

from msgspec import Struct

from gitdocs.features.changes.commands.entities import EntitiesCommand
from gitdocs.model.card import LIFECYCLES, USUAL_TYPES
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Place
from gitdocs.model.text import from_os, is_binary
from gitdocs.workspace.paths import no_such_path, path_of
from gitdocs.workspace.workspace import Workspace


class Overview(Struct, frozen=True):
    name: str
    revisions: list[str]
    """The names of the branches and tags."""
    types: tuple[str, ...]
    lifecycles: dict[str, str]


class File(Struct, frozen=True):
    path: str
    blob: str
    language: str | None
    entities: list[Place]


def overview(ws: Workspace) -> Overview:
    refs = [
        ref.removeprefix(area) for area in ("refs/heads/", "refs/remotes/", "refs/tags/") for ref in ws.repo.refs(area)
    ]
    return Overview(from_os(os.path.basename(ws.repo.root)), refs, USUAL_TYPES, LIFECYCLES)


def file(ws: Workspace, argument: str) -> File:
    path, blob = _located(ws, argument)
    return File(path, blob, ws.index.scope.languages([path])[path], EntitiesCommand((argument,)).run(ws).entities)


def content(ws: Workspace, argument: str) -> bytes:
    """Return a file's content as git sees it, so an ignored file, or what a link points to, is never given out."""
    return ws.index.blobs.read(_located(ws, argument)[1])


def text(ws: Workspace, blob: str) -> bytes | None:
    """Return a blob's content, or None if it is binary, too large or missing."""
    if not re.fullmatch("[0-9a-f]{40,64}", blob):
        raise TdocsError(f"'{blob}' is not the id of a blob")
    source = ws.index.blobs.read(blob)
    return None if is_binary(source) else source


def _located(ws: Workspace, argument: str) -> tuple[str, str]:
    path = path_of(ws.repo, argument)
    blob = ws.repo.blob(ws.snapshot(), path)
    if blob is None:
        raise no_such_path(ws.repo, argument, ws.snapshot())
    return path, blob
