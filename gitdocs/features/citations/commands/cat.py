"""Reading cited content back."""

from typing import Annotated, Literal

from msgspec import Struct

from gitdocs.features.command import At, Command, Group, argument
from gitdocs.history.versions import Content, Versions
from gitdocs.match.ranges import offsets
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Place
from gitdocs.model.text import count_lines
from gitdocs.model.version import Spot
from gitdocs.workspace import contents
from gitdocs.workspace.places import places_of
from gitdocs.workspace.workspace import Workspace


class CitedContent(Struct, frozen=True):
    reference: str
    blob: str
    path: str | None
    """A file that has or had the blob."""
    state: Literal["unchanged", "changed", "gone", "elsewhere"]
    now: list[Place]
    size: int
    text: str | None
    base64: bytes | None
    """The content, if it is not UTF-8."""

    @property
    def data(self) -> bytes:
        return self.base64 or (self.text or "").encode()


class CatCommand(Command, frozen=True):
    """Print the very bytes that a reference names.

    Standard error says where that content is now, and whether it has changed.

    \b
    Example:
      git tdocs cat hash:7a3c8f9e1b2d:45-67
    """

    group = Group.CITATIONS

    target: Annotated[str, argument("hash:HASH[:LINES]", "A reference, such as hash:7a3c8f9e1b2d:45-67.")]
    at: At = None

    def run(self, ws: Workspace) -> CitedContent:
        snapshot, (prefix, lines) = ws.snapshot(self.at), contents.parse(self.target)
        blob, holders = contents.find(ws, prefix, Versions(ws.index, snapshot))
        data = _cut(_read(ws, blob, holders), lines)
        if lines and ws.index.blobs.is_readable(blob):
            holders = [Content(_part(ws, spot, lines), where) for spot, where in holders]
        placements = contents.current_placements(ws, holders, snapshot)
        spots = contents.spots_of(placements)
        same = [
            spot
            for spot in spots
            if (spot.blob == blob and not spot.span)
            or (spot.span and _cut(ws.index.blobs.read(spot.blob), spot.span) == data)
        ]
        is_gone = not placements or any(placement.state == "orphaned" for placement in placements)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = None
        return CitedContent(
            reference=contents.reference_to(blob, lines),
            blob=blob,
            path=holders[0].spot.path if holders else None,
            state="unchanged" if same else "changed" if spots else "gone" if is_gone else "elsewhere",
            now=places_of(ws, same or spots, snapshot),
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
    """Return the spot for some lines of a file.

    Lines that are exactly an entity are followed as that entity, through renames and rewrites.
    """
    version = ws.index.outlines.version(file.path, file.blob)
    entity = next((entity for entity in version.entities if (entity.first, entity.last) == lines), None)
    return version.spot(entity, None if entity else lines)
