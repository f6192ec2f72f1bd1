"""Citing content by its hash, and reading it back."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from gitdocs.api import contents, targets
from gitdocs.api.annotate import cards_on
from gitdocs.api.workspace import Workspace
from gitdocs.history.ranges import offsets
from gitdocs.history.versions import Content, Versions
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Place
from gitdocs.model.text import count_lines
from gitdocs.model.version import Spot


class Citation(Struct, frozen=True):
    reference: str
    place: Place
    blob: str
    summary: str | None
    """From the target's shared card. A citation is made to be pasted, so a private one never shows."""
    committed: bool


class Citations(Struct, frozen=True):
    citations: list[Citation]


class Evidence(Struct, frozen=True):
    reference: str
    blob: str
    path: str | None
    """A file that has or had the blob."""
    state: Literal["unchanged", "changed", "gone", "elsewhere"]
    now: list[Place]
    size: int
    text: str | None
    base64: bytes | None
    """The bytes, where they are not UTF-8."""

    @property
    def data(self) -> bytes:
        return self.base64 or (self.text or "").encode()


def cite(ws: Workspace, wanted: Sequence[str], at: str | None = None) -> Citations:
    snapshot = ws.snapshot(at)
    spots = [targets.resolve(ws, target, snapshot) for target in wanted]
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
            for spot, place in zip(spots, ws.places(spots, snapshot), strict=True)
        ]
    )


def cat(ws: Workspace, reference: str, at: str | None = None) -> Evidence:
    """The very bytes that a reference names, and what has become of them."""
    snapshot, (prefix, lines) = ws.snapshot(at), contents.parse(reference)
    blob, holders = contents.find(ws, prefix, Versions(ws.index, snapshot))
    data = _cut(_read(ws, blob, holders), lines)
    if lines and ws.index.is_readable(blob):
        holders = [Content(_part(ws, spot, lines), where) for spot, where in holders]
    placements = contents.whereabouts(ws, holders, snapshot)
    spots = contents.spots_of(placements)
    same = [
        spot
        for spot in spots
        if (spot.blob == blob and not spot.span) or (spot.span and _cut(ws.index.read(spot.blob), spot.span) == data)
    ]
    is_gone = not placements or any(placement.state == "orphaned" for placement in placements)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = None
    return Evidence(
        reference=contents.reference_to(blob, lines),
        blob=blob,
        path=holders[0].spot.path if holders else None,
        state="unchanged" if same else "changed" if spots else "gone" if is_gone else "elsewhere",
        now=ws.places(same or spots, snapshot),
        size=len(data),
        text=text,
        base64=data if text is None else None,
    )


def _read(ws: Workspace, blob: str, holders: list[Content]) -> bytes:
    if holders and holders[0].snapshot.live and not ws.repo.objects.id_of(blob):
        # A very large uncommitted file can be read only once it is stored.
        contents.keep(ws, [holders[0].spot], holders[0].snapshot)
    return ws.repo.objects.read(blob)


def _cut(source: bytes, lines: tuple[int, int] | None) -> bytes:
    if lines is None:
        return source
    count = count_lines(source)
    if not 1 <= lines[0] <= lines[1] <= count:
        raise TdocsError(
            f"that version has {count:,} lines, so it has no lines {lines[0]}-{lines[1]}",
            "copy the reference as 'git tdocs cite' printed it",
        )
    start, end = offsets(source, lines)
    return source[start:end]


def _part(ws: Workspace, file: Spot, lines: tuple[int, int]) -> Spot:
    """Lines that are exactly an entity are followed as that entity, through renames and rewrites."""
    version = ws.index.version(file.path, file.blob)
    entity = next((entity for entity in version.entities if (entity.first, entity.last) == lines), None)
    return version.spot(entity, None if entity else lines)
