"""The work that the hooks ask for: reindexing in the background, and sending notes along with a push."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from gitdocs.disk import exclusively
from gitdocs.features.notes.commands.push import PushCommand
from gitdocs.features.notes.sharing import Shared
from gitdocs.features.setup.commands.scan import ScanCommand
from gitdocs.features.setup.installation import INSTALL_LOCK, PUSH_LOG, WORKER_LOCK
from gitdocs.git import hooks, old_hooks, transport
from gitdocs.git.pushing import is_run_by_push, may_send_notes
from gitdocs.git.repo import Repo
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os
from gitdocs.workspace.recovery import with_recovery
from gitdocs.workspace.workspace import Workspace

_QUIET_SECONDS = 0.1
"""A rebase fires hooks faster than this, so it is scanned once, at its end."""
_MAX_DELAY_SECONDS = 30
_MAX_GIT_SECONDS = 600
"""How long a request waits for the git that made it, which may be showing an editor."""


def work(folder: Path) -> None:
    """Scan each worktree that hooks/run has queued, until none is left. Standard error is the log."""
    pid_file, queue = folder / "worker.pid", folder / "queue"
    # The folder goes when the user uninstalls, or deletes the repository.
    with suppress(FileNotFoundError), exclusively(str(folder), WORKER_LOCK):
        while True:
            _wait_for_quiet(queue)
            queued = _requests(queue)
            requests = {path: worktree for path, worktree in queued.items() if not _awaits_git(path)}
            if queued and not requests:
                pid_file.write_text(f"{os.getpid()}\n")  # The hooks take an old pid file for a dead worker's.
                time.sleep(_QUIET_SECONDS)
                continue
            for path in requests:
                path.unlink()
            for root, git_dir in dict.fromkeys(requests.values()):
                _scan(root, git_dir)
            # The pid file goes before the queue is read again: a hook that still saw it had queued its request before.
            pid_file.unlink(missing_ok=True)
            if not _requests(queue):
                return
            pid_file.write_text(f"{os.getpid()}\n")


def _wait_for_quiet(queue: Path) -> None:
    deadline = time.monotonic() + _MAX_DELAY_SECONDS
    while abs(time.time() - queue.stat().st_mtime) < _QUIET_SECONDS and time.monotonic() < deadline:
        time.sleep(_QUIET_SECONDS / 4)


def _requests(queue: Path) -> dict[Path, tuple[str, str]]:
    """Return the worktree's root and GIT_DIR of each queued request.

    One that is still being written is left for later.
    """
    fields = {path: os.fsdecode(path.read_bytes()).split("\0") for path in queue.iterdir()}
    return {path: (found[0], found[1]) for path, found in fields.items() if len(found) == 3}


def _awaits_git(request: Path) -> bool:
    """Return whether the request's name ends in the pid of a git that is still running."""
    pid = request.name.partition("-")[2]
    if not pid or time.time() - request.stat().st_mtime > _MAX_GIT_SECONDS:
        return False
    try:
        os.kill(int(pid), 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _scan(root: str, git_dir: str) -> None:
    if not os.path.isdir(root):
        return
    # A working tree need not lead to its repository: think of dotfiles kept with `git --git-dir`.
    location = {"GIT_DIR": git_dir, "GIT_WORK_TREE": root} if git_dir else {}
    os.environ.update(location)
    try:
        with Workspace(root) as ws:
            _upgrade_hooks(ws.repo)
            with_recovery(ws, lambda: ScanCommand().run(ws))
    except Exception as error:
        if os.path.isdir(root):
            reason = error.message if isinstance(error, TdocsError) else repr(error)
            print(f"{from_os(root)}: {reason}", file=sys.stderr, flush=True)
    finally:
        for name in location:
            del os.environ[name]


def _upgrade_hooks(repo: Repo) -> None:
    """Replace an earlier version's hooks. Where that would stop another tool's hook, `init` has to do it."""
    with exclusively(repo.home, INSTALL_LOCK):
        if (old_hooks.are_present(repo) or not hooks.is_current(repo)) and not old_hooks.stranded(repo):
            old_hooks.retire(repo)
            hooks.install(repo, hooks.pushes_notes(repo))


def push_after(ws: Workspace, tracking_ref: str) -> Shared | None:
    """Send the notes if it was `git push` that updated this ref, and the ref tracks the remote that holds them."""
    remote = transport.default_remote(ws.repo)
    if remote and tracking_ref.startswith(f"refs/remotes/{remote}/") and is_run_by_push():
        return push_along(ws, remote)
    return None


def push_along(ws: Workspace, remote: str) -> Shared | None:
    """Send the notes if auto-push is on, and `git push` is really sending code to the remote that holds them."""
    repo = ws.repo
    if not hooks.pushes_notes(repo) or remote != transport.default_remote(repo) or not may_send_notes(repo, remote):
        return None
    log = hooks.folder(repo) / PUSH_LOG
    try:
        shared = with_recovery(ws, lambda: PushCommand().run(ws))
    except TdocsError as error:
        log.write_text(error.message, encoding="utf-8")
        raise TdocsError(
            f"the notes were not sent: {error.message}", "your push is not affected; try 'git tdocs push'"
        ) from None
    log.unlink(missing_ok=True)
    return shared
