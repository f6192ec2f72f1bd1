"""Listing entities."""

from msgspec import Struct

from gitdocs.features.command import At, Command, Group, Paths
from gitdocs.model.results import Place, Skipped
from gitdocs.workspace.paths import existing_paths
from gitdocs.workspace.places import places_of
from gitdocs.workspace.workspace import Workspace


class Entities(Struct, frozen=True):
    entities: list[Place]
    skipped: list[Skipped]


class EntitiesCommand(Command, frozen=True):
    """List the functions, classes, sections and keys that notes can be attached to.

    \b
    Example:
      git tdocs entities src/app.py
    """

    group = Group.CODE

    paths: Paths = ()
    at: At = None

    def run(self, ws: Workspace) -> Entities:
        """A file that is named itself is parsed even if settings or attributes keep it out of the index."""
        snapshot = ws.snapshot(self.at)
        under = existing_paths(ws.repo, self.paths, [snapshot])
        files = {path: blob for path in under if (blob := ws.repo.blob(snapshot, path))}
        folders = [path for path in under if path not in files]
        if folders or not under:
            files |= ws.index.scope.sources(snapshot, folders)
        versions = [
            ws.index.outlines.recovered_from_commit(snapshot, version)
            for version in ws.index.outlines.versions(sorted(files.items()))
        ]
        return Entities(
            places_of(ws, [version.spot(entity) for version in versions for entity in version.entities], snapshot),
            [Skipped(version.path, version.outline.skipped) for version in versions if version.outline.skipped],
        )
