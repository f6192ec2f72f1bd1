"""Undoing `init`."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from gitdocs.cache.database import cache_folder
from gitdocs.disk import exclusively
from gitdocs.features.command import Command, Group
from gitdocs.features.setup.commands.scan import keep_drafts
from gitdocs.features.setup.installation import WORKER_LOCK, stranded_hooks
from gitdocs.git import hooks, old_hooks, refspecs
from gitdocs.model.text import encode
from gitdocs.workspace.indexing import indexing
from gitdocs.workspace.workspace import Workspace

_OUR_REFS = "refs/tdocs/"


class Uninstalled(Struct, frozen=True):
    hooks: bool
    refspecs: list[str]
    refs: list[str]
    stranded: list[str]
    """Other tools' hooks that lie in a folder of version 0.1.0, where git no longer runs them."""


class UninstallCommand(Command, frozen=True):
    """Undo 'init' in this clone: its hooks, refspec, refs and cache. Shared and private notes stay.

    To remove the program itself, run 'install.sh --uninstall'.

    \b
    Example:
      git tdocs uninstall
    """

    group = Group.SETUP
    writes = True
    over_http = False

    def run(self, ws: Workspace) -> Uninstalled:
        """Remove what `init` set up. This also closes the workspace."""
        repo = ws.repo
        repo.require_writable()
        had_hooks = hooks.is_installed(repo)
        ws.catalog()  # Notes that were only fetched so far are merged before their ref goes.
        if had_hooks:
            # Without the queue no new worker starts. Taking the lock waits for a running one, which would write the
            # live ref again.
            shutil.rmtree(hooks.folder(repo) / "queue", ignore_errors=True)
            with exclusively(str(hooks.folder(repo)), WORKER_LOCK):
                pass
        old_hooks.retire(repo)
        old_hooks.remove_stand_ins(repo)
        hooks.uninstall(repo)
        ours = refspecs.present(repo)
        refspecs.remove(repo, ours)
        keep_drafts(ws, [])
        with indexing(ws):
            refs = repo.refs(_OUR_REFS)
            repo.git.run("update-ref", "--stdin", input=encode("".join(f"delete {ref}\n" for ref in refs)))
            for folder, _folders, _files in os.walk(os.path.join(repo.common_dir, _OUR_REFS), topdown=False):
                with suppress(OSError):
                    os.rmdir(folder)
            ws.close()
            shutil.rmtree(cache_folder(repo.home), ignore_errors=True)
        for lock in Path(repo.home).glob("*.flock"):
            lock.unlink(missing_ok=True)
        return Uninstalled(had_hooks, [refspec for _remote, refspec in ours], refs, stranded_hooks(repo))
