"""Setting a clone up with hooks and the fetch refspec, checking that they work, and undoing it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from gitdocs.api.hooked import INSTALL_LOCK, PUSH_LOG, REINDEX_LOG, WORKER_LOCK
from gitdocs.api.scan import indexing, keep_drafts, scan
from gitdocs.api.share import pull
from gitdocs.api.workspace import Workspace
from gitdocs.disk import exclusively
from gitdocs.git import hooks, old_hooks, refspecs, transport
from gitdocs.git.hooks import Job, Method
from gitdocs.git.repo import Repo
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import decode, encode, from_os
from gitdocs.sql import cache_folder

_OUR_REFS = "refs/tdocs/"
_WITHOUT_HOOK: dict[Job, str] = {
    "reindex": "every command catches up by itself, so answers stay current",
    "auto-push": "run 'git tdocs push', or add this to your pre-push hook: git tdocs hook pre-push \"$1\" || true",
}


class Unhooked(Struct, frozen=True):
    """A job that gets no hook, because one would be in the way of the user's own hooks or of another tool's."""

    job: Job
    reason: str
    hint: str


class Problem(Struct, frozen=True):
    message: str
    hint: str
    mendable: bool = True


class Setup(Struct, frozen=True):
    hooks: list[str]
    method: Method | None
    """None if no hook is installed, as in a bare repository."""
    unhooked: list[Unhooked]
    stranded: list[str]
    """Other tools' hooks that lie in a folder of version 0.1.0, where git no longer runs them."""
    beside: str
    """The folder of the user's own hooks."""
    remote: str | None
    """Where `git fetch` brings notes from."""
    received: int | None
    """How many notes came from the default remote. None if there is none, or if `pull_error` says what went wrong."""
    pull_error: str | None
    auto_push: bool
    """Whether a hook of ours makes `git push` send notes."""
    parsed: int
    dry_run: bool


class Removed(Struct, frozen=True):
    hooks: bool
    refspecs: list[str]
    refs: list[str]
    stranded: list[str]
    """As in `Setup`."""


def init(ws: Workspace, auto_push: bool | None = None, dry_run: bool = False) -> Setup:
    """Without `auto_push`, an earlier choice stands."""
    repo = ws.repo
    repo.require_writable()
    if auto_push:
        ws.require_worktree("--auto-push")
    if auto_push or repo.setting("tdocs.remote"):
        transport.choose_remote(repo, None)
    auto_push = hooks.pushes_notes(repo) if auto_push is None else auto_push
    received, pull_error = None, None
    if not dry_run:
        _install(repo, auto_push)
        try:
            received = pull(ws).received if transport.default_remote(repo) else None
        except TdocsError as error:  # The clone is set up all the same, as it must be when the user is offline.
            pull_error = error.message
    beside = hooks.users_folder(repo)
    events = [] if repo.bare else hooks.events(repo, auto_push)
    obstacles = {} if repo.bare else hooks.obstacles(repo, auto_push)
    return Setup(
        hooks=events,
        method=hooks.choose_method(repo) if events else None,
        unhooked=[_unhooked(job, obstacle) for job, obstacle in obstacles.items()],
        stranded=_stranded(repo),
        beside=from_os(str(beside.relative_to(repo.root) if beside.is_relative_to(repo.root) else beside)),
        remote=refspecs.fetching_remote(repo),
        received=received,
        pull_error=pull_error,
        auto_push=auto_push and "auto-push" not in obstacles,
        parsed=0 if dry_run else scan(ws).parsed,
        dry_run=dry_run,
    )


def _unhooked(job: Job, obstacle: str) -> Unhooked:
    return Unhooked(job, f"{obstacle}, and git before 2.54 cannot share a hook", _WITHOUT_HOOK[job])


def _stranded(repo: Repo) -> list[str]:
    return [from_os(str(path)) for path in old_hooks.stranded(repo)]


def uninstall(ws: Workspace) -> Removed:
    """The workspace is closed afterwards."""
    repo = ws.repo
    repo.require_writable()
    had_hooks = hooks.is_installed(repo)
    _ = ws.catalog  # Notes that were only fetched so far are merged before their ref goes.
    if had_hooks:
        # With no queue nothing new starts, and the lock outwaits a worker that would write the live ref again.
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
    return Removed(had_hooks, [refspec for _remote, refspec in ours], refs, _stranded(repo))


def is_set_up(ws: Workspace) -> bool:
    """Whether `init` was run here. Everything works without it."""
    return hooks.is_installed(ws.repo) or bool(refspecs.present(ws.repo))


def problems(ws: Workspace) -> list[Problem]:
    """What is wrong with the hooks and the refspec that `init` set up. `repair` mends them."""
    repo = ws.repo
    if not is_set_up(ws):
        return []
    faults = [] if repo.bare else hooks.faults(repo) if hooks.is_installed(repo) else ["the hooks are gone"]
    if has_old_hooks := old_hooks.are_present(repo):
        faults = ["the hooks of git tdocs 0.1.0 can keep Git LFS and other tools from working"]
    present, wanted = refspecs.present(repo), refspecs.wanted(repo)
    faults += [f"'git fetch {remote}' does not bring notes" for remote, _ in wanted - present]
    faults += [f"remote '{remote}' has the outdated refspec {refspec}" for remote, refspec in sorted(present - wanted)]
    found = [Problem(fault, "run 'git tdocs init'") for fault in faults]
    if not has_old_hooks:
        found += _hooks_not_run(repo)
    for name, what, command in ((REINDEX_LOG, "reindex after a commit", "scan"), (PUSH_LOG, "auto-push", "push")):
        log = hooks.folder(repo) / name
        if log.exists() and (lines := decode(log.read_bytes()).strip().splitlines()):
            hint = f"try 'git tdocs {command}'; the log is {from_os(str(log))}"
            found.append(Problem(f"the last {what} failed: {lines[-1 if command == 'scan' else 0]}", hint, False))
    return found


def _hooks_not_run(repo: Repo) -> list[Problem]:
    """Hooks that the user may be counting on, and that only the user can bring back."""
    hint = "install that tool's hooks again, then delete the file"
    found = [Problem(f"git no longer runs another tool's hook, {path}", hint, False) for path in _stranded(repo)]
    if hooks.pushes_notes(repo) and (obstacle := hooks.obstacles(repo, True).get("auto-push")):
        unhooked = _unhooked("auto-push", obstacle)
        found.append(Problem(f"auto-push has no hook of its own: {unhooked.reason}", unhooked.hint, False))
    return found


def repair(ws: Workspace) -> None:
    """Does nothing in a clone that was never set up."""
    if is_set_up(ws):
        ws.repo.require_writable()
        _install(ws.repo, hooks.pushes_notes(ws.repo))


def _install(repo: Repo, auto_push: bool) -> None:
    if not repo.bare:
        with exclusively(repo.home, INSTALL_LOCK):
            old_hooks.retire(repo)
            old_hooks.remove_stand_ins(repo)
            hooks.install(repo, auto_push)
        for name in (REINDEX_LOG, PUSH_LOG):
            (hooks.folder(repo) / name).unlink(missing_ok=True)
    refspecs.install(repo)
