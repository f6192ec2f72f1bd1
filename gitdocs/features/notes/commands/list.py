"""Listing notes."""

from gitdocs.features.command import Group, Paths
from gitdocs.features.notes.filters import FilteringCommand, ranked
from gitdocs.features.notes.presenting import Listing, present, warnings
from gitdocs.model.paths import is_under
from gitdocs.workspace.paths import existing_paths, path_of
from gitdocs.workspace.workspace import Workspace


class ListCommand(FilteringCommand, frozen=True):
    """List notes, in the whole repository or under some paths.

    \b
    Example:
      git tdocs list src/ --state stale --tag security
    """

    group = Group.NOTES

    paths: Paths = ()

    def run(self, ws: Workspace) -> Listing:
        """Sort by lifecycle, then newest first. A note without a place counts as in the file where it was last."""
        snapshot = ws.snapshot(self.at)
        files = [path_of(ws.repo, path) for path in self.paths]
        only_files = files and all(path and ws.repo.blob(snapshot, path) for path in files)
        placements = ws.placements().in_files(snapshot, files) if only_files else ws.placements().all(snapshot)
        under = existing_paths(ws.repo, self.paths, [snapshot], {placement.path for placement in placements.values()})
        entries = ws.catalog().notes([key for key, placement in placements.items() if is_under(placement.path, under)])
        notes = self.matching(present(ws, entries.values(), snapshot, placements))
        return Listing(ranked(notes), warnings(ws))
