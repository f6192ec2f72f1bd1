"""What the `git push` that runs our hook was asked to do. Git tells a hook neither its options nor of a dry run."""

import os
import re
import subprocess
from collections.abc import Iterator
from fnmatch import fnmatchcase

from gitdocs.git.repo import Repo
from gitdocs.git.transport import NOTES_REF

_OPTIONS_WITH_VALUE = ("-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env")


def may_send_notes(repo: Repo, remote: str) -> bool:
    """Return whether notes may go along with the push that runs our hook.

    They do not on a dry run or with `--no-verify`. Nor do they when the push itself carries the notes ref, since it
    would then find that ref moved and fail.
    """
    arguments = next((words for words in _git_ancestors() if "push" in words), [])
    if repo.enabled(f"remote.{remote}.mirror") or any(map(_is_dry_run_or_mirror, arguments)) or _skips_hooks(arguments):
        return False
    names = (NOTES_REF, NOTES_REF.removeprefix("refs/"))
    refspecs = [*arguments, *repo.settings(f"remote.{remote}.push")]
    return not any(fnmatchcase(name, refspec.lstrip("+").split(":")[-1]) for refspec in refspecs for name in names)


def is_run_by_push() -> bool:
    """Return whether the git that runs our hook is `git push`. Other commands update tracking refs too."""
    words = iter(next(_git_ancestors(), []))
    for word in words:
        if word in _OPTIONS_WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return word == "push"
    return False


def _skips_hooks(arguments: list[str]) -> bool:
    """Return whether `--no-verify` holds. Git takes it abbreviated, and a later `--verify` undoes it."""
    choices = [argument for argument in arguments if re.fullmatch("--(no-)?veri(fy?)?", argument)]
    return bool(choices) and choices[-1].startswith("--no-")


def _is_dry_run_or_mirror(argument: str) -> bool:
    """Return whether an argument means `--dry-run` or `--mirror`.

    Git takes long options abbreviated, and short ones bundled.
    """
    is_abbreviation = len(argument) > 2 and any(option.startswith(argument) for option in ("--dry-run", "--mirror"))
    return is_abbreviation or bool(re.match("-[46dfquv]*n", argument))


def _git_ancestors() -> Iterator[list[str]]:
    """Yield the arguments of each git among this process's ancestors, nearest first.

    An alias runs as a child process that has the expanded arguments.
    """
    pid = os.getppid()
    while pid:
        pid, words = _process(pid)
        program = os.path.basename(words[0]) if words else ""
        if program in ("git", "git-push"):
            yield words[1:] if program == "git" else ["push", *words[1:]]


def _process(pid: int) -> tuple[int, list[str]]:
    """Return a process's parent and command line. The parent is 0 if the system will not say."""
    try:
        if os.path.isdir("/proc/self"):
            with open(f"/proc/{pid}/stat", "rb") as stat, open(f"/proc/{pid}/cmdline", "rb") as command:
                return int(stat.read().rpartition(b")")[2].split()[1]), os.fsdecode(command.read()).split("\0")
        asked = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(pid)]
        parent, *words = os.fsdecode(subprocess.check_output(asked)).split()
        return int(parent), words
    except (OSError, subprocess.CalledProcessError):
        return 0, []
