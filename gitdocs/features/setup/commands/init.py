"""Setting a clone up."""

from typing import Annotated

from msgspec import Struct

from gitdocs.features.command import Command, Group, option
from gitdocs.features.notes.commands.pull import PullCommand
from gitdocs.features.setup.commands.scan import ScanCommand
from gitdocs.features.setup.installation import Unhooked, install, stranded_hooks, unhooked_job
from gitdocs.git import hooks, refspecs, transport
from gitdocs.git.hooks import Method
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os
from gitdocs.workspace.workspace import Workspace


class Setup(Struct, frozen=True):
    hooks: list[str]
    method: Method | None
    """How git runs the hooks. It is None if no hook is installed, as in a bare repository."""
    unhooked: list[Unhooked]
    stranded: list[str]
    """Other tools' hooks that lie in a folder of version 0.1.0, where git no longer runs them."""
    beside: str
    """The folder of the user's own hooks."""
    remote: str | None
    """The remote from which `git fetch` brings notes."""
    received: int | None
    """How many notes came from the default remote. None if there is none, or if `pull_error` says what went wrong."""
    pull_error: str | None
    auto_push: bool
    """Whether a hook of ours makes `git push` send notes."""
    parsed: int
    dry_run: bool


class InitCommand(Command, frozen=True):
    """Get the team's notes now and with each 'git pull', and keep the index current.

    Every command works without it. The hooks run in the background, and no tracked file changes. Where a hook would be
    in another tool's way, it installs none and says so. Run it again to mend the setup, or after choosing another
    remote.

    \b
    Examples:
      git tdocs init
      git tdocs init --auto-push
    """

    group = Group.SETUP
    writes = True
    over_http = False

    auto_push: Annotated[
        bool | None, option("--auto-push/--no-auto-push", "Send notes along with every 'git push', or stop that.")
    ] = None
    dry_run: Annotated[bool, option("-n --dry-run", "Only say what would be set up.")] = False

    def run(self, ws: Workspace) -> Setup:
        """Set the clone up. If neither --auto-push nor --no-auto-push is given, an earlier choice stands."""
        repo = ws.repo
        repo.require_writable()
        if self.auto_push:
            ws.require_worktree("--auto-push")
        if self.auto_push or repo.setting("tdocs.remote"):
            transport.choose_remote(repo, None)
        pushes = hooks.pushes_notes(repo) if self.auto_push is None else self.auto_push
        received, pull_error = None, None
        if not self.dry_run:
            install(repo, pushes)
            try:
                received = PullCommand().run(ws).received if transport.default_remote(repo) else None
            except TdocsError as error:  # The clone is set up all the same, as it must be when the user is offline.
                pull_error = error.message
        beside = hooks.users_folder(repo)
        events = [] if repo.bare else hooks.events(repo, pushes)
        obstacles = {} if repo.bare else hooks.obstacles(repo, pushes)
        return Setup(
            hooks=events,
            method=hooks.choose_method(repo) if events else None,
            unhooked=[unhooked_job(job, obstacle) for job, obstacle in obstacles.items()],
            stranded=stranded_hooks(repo),
            beside=from_os(str(beside.relative_to(repo.root) if beside.is_relative_to(repo.root) else beside)),
            remote=refspecs.fetching_remote(repo),
            received=received,
            pull_error=pull_error,
            auto_push=pushes and "auto-push" not in obstacles,
            parsed=0 if self.dry_run else ScanCommand().run(ws).parsed,
            dry_run=self.dry_run,
        )
