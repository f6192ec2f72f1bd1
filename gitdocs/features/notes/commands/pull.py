"""Taking notes from a remote."""

from typing import Annotated

from gitdocs.features.command import Command, Group, argument, option
from gitdocs.features.notes.sharing import Shared, events_among
from gitdocs.git import transport
from gitdocs.git.transport import choose_remote
from gitdocs.notes import sync
from gitdocs.notes.strangers import offered
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace


class PullCommand(Command, frozen=True):
    """Fetch a remote's notes and merge them with yours. Nothing is lost on either side.

    After 'git tdocs init', a plain 'git pull' or 'git fetch' does this too. It says what arrived, and from whom. Only
    the default remote can remove notes from every branch unasked.

    \b
    Examples:
      git tdocs pull
      git tdocs pull https://example.com/fork.git --dry-run
    """

    group = Group.SHARING
    writes = True
    over_http = False

    remote: Annotated[str | None, argument("[REMOTE | URL]")] = None
    dry_run: Annotated[bool, option("-n --dry-run", "Only say what would arrive.")] = False
    allow_removals: Annotated[
        bool, option("--allow-removals", "Let a repository other than the default remote remove and purge notes.")
    ] = False

    def run(self, ws: Workspace) -> Shared:
        repo, catalog = ws.repo, ws.catalog(merge_fetched=False)
        is_address = self.remote is not None and transport.is_address(repo, self.remote)
        source = self.remote if self.remote and is_address else choose_remote(repo, self.remote)
        is_trusted = self.allow_removals or (not is_address and transport.default_remote(repo) in (source, None))
        if is_address or self.dry_run:
            with offered(catalog, source, is_trusted) as (tip, received, refused):
                if not self.dry_run:
                    repo.require_writable()
                    received = sync.merge(catalog, ws.index.state, tip, refused)
        else:
            received, refused = sync.pull(catalog, ws.index.state, source, is_trusted)
        with_recovery(ws, catalog.refresh)
        return Shared(
            transport.without_password(source),
            sent=0,
            received=len({record.note for record in received}),
            events=events_among(ws, received),
            refused=events_among(ws, refused),
            dry_run=self.dry_run,
        )
