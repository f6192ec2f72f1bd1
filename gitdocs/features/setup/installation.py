"""Installing the hooks and the fetch refspec, and checking that they work."""

from msgspec import Struct

from gitdocs.disk import exclusively
from gitdocs.git import hooks, old_hooks, refspecs
from gitdocs.git.hooks import Job
from gitdocs.git.repo import Repo
from gitdocs.model.text import decode, from_os
from gitdocs.workspace.workspace import Workspace

_WITHOUT_HOOK: dict[Job, str] = {
    "reindex": "every command catches up by itself, so answers stay current",
    "auto-push": "run 'git tdocs push', or add this to your pre-push hook: git tdocs hook pre-push \"$1\" || true",
}


class Unhooked(Struct, frozen=True):
    """A job that gets no hook, because one would be in the way of the user's own hooks or of another tool's."""

    job: Job
    reason: str
    hint: str


class SetupProblem(Struct, frozen=True):
    message: str
    hint: str
    repairable: bool = True


def unhooked_job(job: Job, obstacle: str) -> Unhooked:
    return Unhooked(job, f"{obstacle}, and git before 2.54 cannot share a hook", _WITHOUT_HOOK[job])


def stranded_hooks(repo: Repo) -> list[str]:
    return [from_os(str(path)) for path in old_hooks.stranded(repo)]


def is_set_up(ws: Workspace) -> bool:
    """Return whether `init` was run here. Everything works without it."""
    return hooks.is_installed(ws.repo) or bool(refspecs.present(ws.repo))


def setup_problems(ws: Workspace) -> list[SetupProblem]:
    """Return what is wrong with the hooks and the refspec that `init` set up. `repair` puts most of it right."""
    repo = ws.repo
    if not is_set_up(ws):
        return []
    faults = [] if repo.bare else hooks.faults(repo) if hooks.is_installed(repo) else ["the hooks are gone"]
    if has_old_hooks := old_hooks.are_present(repo):
        faults = ["the hooks of git tdocs 0.1.0 can keep Git LFS and other tools from working"]
    present, wanted = refspecs.present(repo), refspecs.wanted(repo)
    faults += [f"'git fetch {remote}' does not bring notes" for remote, _ in wanted - present]
    faults += [f"remote '{remote}' has the outdated refspec {refspec}" for remote, refspec in sorted(present - wanted)]
    found = [SetupProblem(fault, "run 'git tdocs init'") for fault in faults]
    if not has_old_hooks:
        found += _hooks_not_run(repo)
    for name, what, command in ((REINDEX_LOG, "reindex after a commit", "scan"), (PUSH_LOG, "auto-push", "push")):
        log = hooks.folder(repo) / name
        if log.exists() and (lines := decode(log.read_bytes()).strip().splitlines()):
            hint = f"try 'git tdocs {command}'; the log is {from_os(str(log))}"
            found.append(SetupProblem(f"the last {what} failed: {lines[-1 if command == 'scan' else 0]}", hint, False))
    return found


def _hooks_not_run(repo: Repo) -> list[SetupProblem]:
    """Report the hooks that the user may be counting on, and that only the user can bring back."""
    hint = "install that tool's hooks again, then delete the file"
    found = [
        SetupProblem(f"git no longer runs another tool's hook, {path}", hint, False) for path in stranded_hooks(repo)
    ]
    if hooks.pushes_notes(repo) and (obstacle := hooks.obstacles(repo, True).get("auto-push")):
        unhooked = unhooked_job("auto-push", obstacle)
        found.append(SetupProblem(f"auto-push has no hook of its own: {unhooked.reason}", unhooked.hint, False))
    return found


def repair(ws: Workspace) -> None:
    """Install the hooks and the refspec again. This does nothing in a clone that was never set up."""
    if is_set_up(ws):
        ws.repo.require_writable()
        install(ws.repo, hooks.pushes_notes(ws.repo))


def install(repo: Repo, auto_push: bool) -> None:
    if not repo.bare:
        with exclusively(repo.home, INSTALL_LOCK):
            old_hooks.retire(repo)
            old_hooks.remove_stand_ins(repo)
            hooks.install(repo, auto_push)
        for name in (REINDEX_LOG, PUSH_LOG):
            (hooks.folder(repo) / name).unlink(missing_ok=True)
    refspecs.install(repo)


REINDEX_LOG = "reindex.log"
PUSH_LOG = "push.log"
WORKER_LOCK = "worker"
INSTALL_LOCK = "hooks"
