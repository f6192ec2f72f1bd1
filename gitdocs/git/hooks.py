"""Installing our hooks where they are in no other tool's way, and taking them out again.

Our scripts lie in `<common git dir>/tdocs/hooks`. Git is led to them in one of two ways:

- `config`: git 2.54 runs hooks that its config names, beside any hook files.
- `files`: an older git runs one file for each hook. Git LFS, lefthook, husky and pre-commit each expect to own the
  usual names and `core.hooksPath`, so we use two names that they leave alone, and only if those are free.

A job that neither way can serve gets no hook.
"""

import os
import re
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Literal

from gitdocs import disk
from gitdocs.git.process import quoted
from gitdocs.git.repo import Repo
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os

Method = Literal["config", "files"]
Job = Literal["reindex", "auto-push"]

_EVENTS: dict[Method, dict[Job, tuple[str, ...]]] = {
    "config": {"reindex": ("post-commit", "post-checkout", "post-merge", "post-rewrite"), "auto-push": ("pre-push",)},
    "files": {"reindex": ("post-index-change",), "auto-push": ("reference-transaction",)},
}
_SOURCE = Path(__file__).parent.parent / "hooks"
_SCRIPTS = ("run", "filter")
_INCLUDE = "tdocs/hooks/config"
_SHEBANG = b"#!/bin/sh\n"
_CALL = b"""\
# Made by 'git tdocs init'. 'git tdocs uninstall' takes it out again.
[ ! -f "${0%/*}/../tdocs/hooks/filter" ] || (. "${0%/*}/../tdocs/hooks/filter") || :
"""
"""What follows the first line in a hook file of ours. The file is recognised by this text."""


def folder(repo: Repo) -> Path:
    return Path(repo.common_dir, "tdocs", "hooks")


def default_folder(repo: Repo) -> Path:
    """Return the folder in which git looks for hook files unless `core.hooksPath` is set."""
    return Path(repo.common_dir, "hooks")


def users_folder(repo: Repo) -> Path:
    """Return the folder in which git looks for the user's hook files."""
    paths = _hooks_paths(repo)
    return Path(repo.root, paths[-1] or "/") if paths else default_folder(repo)


def _hooks_paths(repo: Repo) -> list[str]:
    """Return the user's values of `core.hooksPath`. Version 0.1.0 added one of its own, which is left out."""
    listed = repo.git.attempt("config", "-z", "--type=path", "--get-all", "core.hooksPath").out
    return [path for path in os.fsdecode(listed).split("\0")[:-1] if not path.endswith("/tdocs/hooks/forward")]


def is_installed(repo: Repo) -> bool:
    """Return whether our scripts are in place, whether or not any hook makes git run them."""
    return (folder(repo) / "run").exists()


def is_current(repo: Repo) -> bool:
    """Return whether the installed scripts are those of this version."""
    return all(read(folder(repo) / name) == (_SOURCE / name).read_bytes() for name in _SCRIPTS)


def pushes_notes(repo: Repo) -> bool:
    """Return whether the user has asked for `git push` to send notes."""
    return (folder(repo) / "auto-push").exists()


def choose_method(repo: Repo) -> Method:
    return "config" if tuple(map(int, re.findall(r"\d+", repo.git.text("version"))[:2])) >= (2, 54) else "files"


def _jobs(auto_push: bool) -> list[Job]:
    return ["reindex", "auto-push"] if auto_push else ["reindex"]


def obstacles(repo: Repo, auto_push: bool) -> dict[Job, str]:
    """Return the jobs that can have no hook in this clone, each with the reason."""
    if choose_method(repo) == "config":
        return {}
    return {job: reason for job in _jobs(auto_push) if (reason := _obstacle_to_file(repo, job))}


def _obstacle_to_file(repo: Repo, job: Job) -> str | None:
    (name,) = _EVENTS["files"][job]
    hook = default_folder(repo) / name
    if _hooks_paths(repo):
        return "core.hooksPath is set"
    if hook.parent.is_symlink():
        return "the hooks folder is a link"
    if os.path.lexists(hook) and _CALL not in read(hook):
        return f"there is already a {name} hook"
    return None


def events(repo: Repo, auto_push: bool) -> list[str]:
    """Return the hooks that `install` sets up in this clone."""
    by_job, blocked = _EVENTS[choose_method(repo)], obstacles(repo, auto_push)
    return [event for job in _jobs(auto_push) if job not in blocked for event in by_job[job]]


def install(repo: Repo, auto_push: bool) -> None:
    ours = folder(repo)
    (ours / "queue").mkdir(parents=True, exist_ok=True)
    for name in _SCRIPTS:
        write(ours / name, (_SOURCE / name).read_bytes(), 0o755)
    write(ours / "tool", os.fsencode(_tool()) + b"\n", 0o644)
    if auto_push:
        (ours / "auto-push").touch()
    else:
        (ours / "auto-push").unlink(missing_ok=True)

    if choose_method(repo) == "config":
        _include(repo, "".join(map(_configured_hook, events(repo, auto_push))))
        _set_files(repo, [])
    else:
        stop_including(repo)
        _set_files(repo, events(repo, auto_push))


def uninstall(repo: Repo) -> None:
    stop_including(repo)
    _set_files(repo, [])
    ours = folder(repo)
    shutil.rmtree(ours / "queue", ignore_errors=True)
    # A subfolder may hold another tool's hooks: see old_hooks.py.
    for path in ours.glob("*"):
        if path.is_file():
            path.unlink(missing_ok=True)
    with suppress(OSError):
        ours.rmdir()


def faults(repo: Repo) -> list[str]:
    """Describe whatever keeps the installed hooks from working. Installing again repairs all of it."""
    ours, found = folder(repo), []
    if not (ours / "queue").is_dir() or not is_current(repo):
        found.append("the hooks are from another version of git tdocs")
    tool = os.fsdecode(read(ours / "tool")).removesuffix("\n")
    if not os.access(tool, os.X_OK):
        found.append(f"the hooks call {from_os(tool)}, which is gone")
    blocked = obstacles(repo, pushes_notes(repo))
    if missing := [job for job in _jobs(pushes_notes(repo)) if job not in blocked and not _is_hooked(repo, job)]:
        found.append(f"git does not run the git tdocs hook for {' and '.join(missing)}")
    return found


def _is_hooked(repo: Repo, job: Job) -> bool:
    """Return whether git runs a hook of ours for the job. Hook files go on working after an upgrade of git."""
    in_config = all(repo.settings(f"hook.tdocs-{event}.event") for event in _EVENTS["config"][job])
    if in_config and choose_method(repo) == "config":
        return True
    (name,) = _EVENTS["files"][job]
    return not _obstacle_to_file(repo, job) and os.access(default_folder(repo) / name, os.X_OK)


def _tool() -> str:
    """Return the path of this installation's `git-tdocs` executable."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    beside = [os.path.dirname(sys.executable), *(sysconfig.get_path("scripts", scheme) for scheme in schemes)]
    found = shutil.which("git-tdocs", path=os.pathsep.join([*beside, *os.get_exec_path()]))
    if not found:
        raise TdocsError("the hooks need the git-tdocs executable, which is not installed", "run ./install.sh")
    return os.path.abspath(found)


def hook_files(repo: Repo) -> list[Path]:
    """Return the plain files in the repository's own hooks folder, which is the only one that we write to."""
    hooks = default_folder(repo)
    return [] if hooks.is_symlink() else [path for path in hooks.glob("*") if path.is_file() and not path.is_symlink()]


def _set_files(repo: Repo, wanted: list[str]) -> None:
    """Write the hook files `wanted`, and remove our others, whatever they have been renamed to."""
    hooks, made = default_folder(repo), folder(repo) / "made-hooks-folder"
    if wanted and not hooks.exists():
        hooks.mkdir()
        made.touch()
    for name in wanted:
        write(hooks / name, read(hooks / name) or _SHEBANG + _CALL, 0o755)
    for hook in hook_files(repo):
        script = read(hook)
        if hook.name in wanted or _CALL not in script:
            continue
        if script == _SHEBANG + _CALL:
            hook.unlink()
        else:
            write(hook, script.replace(_CALL, b""))  # The user has added commands, which stay.
    if made.exists() and not any(hooks.glob("*")):
        shutil.rmtree(hooks, ignore_errors=True)
        made.unlink()


def _configured_hook(event: str) -> str:
    command = f'sh "$(git rev-parse --git-common-dir)/tdocs/hooks/run" {event}'
    return f'[hook "tdocs-{event}"]\n\tevent = {event}\n\tcommand = {quoted(command)}\n'


def _include(repo: Repo, settings: str) -> None:
    """Write settings to a file that git's config includes.

    Git skips an included file that is missing, so deleting our folder undoes the settings too.
    """
    write(Path(repo.common_dir, _INCLUDE), os.fsencode(settings), 0o644)
    if _INCLUDE not in repo.settings("include.path"):
        repo.git.run("config", "--local", "--add", "include.path", _INCLUDE)
    repo.reload_settings()


def stop_including(repo: Repo) -> None:
    """Take our config file out of the repository's config."""
    if _INCLUDE in repo.settings("include.path"):
        repo.git.run("config", "--local", "--unset-all", "--fixed-value", "include.path", _INCLUDE)
        # Git leaves the emptied section behind if a comment comes before it.
        config = read(Path(repo.common_dir, "config"))
        if config.endswith(b"[include]\n") and config.lower().count(b"[include]") == 1:
            repo.git.run("config", "--local", "--remove-section", "include")
        repo.reload_settings()


def read(path: Path) -> bytes:
    """Return a file's content, or nothing if there is no such file."""
    return path.read_bytes() if path.is_file() else b""


def write(path: Path, content: bytes, mode: int | None = None) -> None:
    """Replace a file in one step, since git may be running it. Without `mode` it keeps the one that it has."""
    mode = path.stat().st_mode & 0o7777 if mode is None else mode
    if read(path) != content or path.stat().st_mode & 0o7777 != mode:
        with disk.replacing(str(path)) as file:
            file.write(content)
            os.fchmod(file.fileno(), mode)
