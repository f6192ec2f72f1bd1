"""The `.ctx` folder: the inbox, which its owner alone can read and git never sees, and the Markdown saved from it."""

import os
import re
from contextlib import AbstractContextManager, suppress
from glob import glob
from typing import BinaryIO

from gitdocs import disk
from gitdocs.git.repo import Repo
from gitdocs.git.worktree import is_ignored
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import encode, from_os

INBOX = ".ctx/inbox"
CONTEXTS = ".ctx/contexts"
MAX_RUN_BYTES = 2 << 30


def on_disk(repo: Repo, path: str) -> str:
    """Return the full path of one of our files, refusing any path that leads through a symbolic link.

    A repository can hold links, and none may lead our writes or deletions somewhere else.
    """
    full = repo.on_disk(path)
    if os.path.realpath(full) != os.path.normpath(full):
        raise TdocsError(f"{path} is a symbolic link, or lies behind one", "replace the link with what it points to")
    return full


def run_files(repo: Repo) -> list[str]:
    """Return the paths, from the repository's root, of the runs of every source."""
    return sorted(f"{INBOX}/{from_os(name)}" for name in glob("*/*.[jJ][sS][oO][nN]", root_dir=on_disk(repo, INBOX)))


def run_name(path: str) -> str:
    return path.rpartition("/")[2][: -len(".json")]


def read(repo: Repo, path: str) -> bytes:
    full = on_disk(repo, path)
    if not os.path.isfile(full):
        raise TdocsError(f"{path} is not a file", "move it out of the inbox")
    if os.path.getsize(full) > MAX_RUN_BYTES:
        raise TdocsError(f"{path} is larger than {MAX_RUN_BYTES >> 30} GiB, which is the limit", "capture fewer days")
    with open(full, "rb") as file:
        return file.read()


def prepare(repo: Repo) -> None:
    """Create the inbox, or restrict the permissions of one that the tool ctx left readable to others."""
    inbox = on_disk(repo, INBOX)
    os.makedirs(inbox, mode=0o700, exist_ok=True)
    os.chmod(inbox, 0o700)
    with suppress(FileExistsError), disk.create(on_disk(repo, f"{INBOX}/.gitignore"), private=True) as file:
        file.write(b"*\n")


def require_ignored(repo: Repo, path: str, hint: str) -> None:
    if not is_ignored(repo, path):
        raise TdocsError(f"{path} would not be private: git tracks it, or an ignore rule lets it through", hint)


def replacing(repo: Repo, path: str) -> AbstractContextManager[BinaryIO]:
    """Provide a file that replaces `path` if the block raises no error, and until then lies in the inbox."""
    prepare(repo)
    target = on_disk(repo, path)
    os.makedirs(os.path.dirname(target), mode=0o700 if path.startswith(INBOX) else 0o777, exist_ok=True)
    return disk.replacing(target, private=True, durable=True, within=repo.on_disk(INBOX))


def remove_leftovers(repo: Repo, before: float) -> None:
    """Delete the temporary files that killed commands left in the inbox before the time `before`."""
    inbox = on_disk(repo, INBOX)
    for name in glob(disk.TEMPORARY_PREFIX + "*", root_dir=inbox):
        with suppress(FileNotFoundError):
            if os.path.getmtime(os.path.join(inbox, name)) < before:
                os.unlink(os.path.join(inbox, name))


def exclusion_rule(path: str) -> bytes:
    """Return the line of `info/exclude` that hides exactly this file."""
    return b"/" + re.sub(rb"[\\*?\[ ]", rb"\\\g<0>", encode(path))


def exclusion_rules(repo: Repo) -> list[bytes]:
    with suppress(FileNotFoundError), open(os.path.join(repo.common_dir, "info", "exclude"), "rb") as file:
        return file.read().splitlines()
    return []


def set_excluded(repo: Repo, path: str, excluded: bool) -> bool:
    """Add or remove a file's line in `info/exclude`, which no commit carries. Return whether that was a change."""
    rule = exclusion_rule(path)
    os.makedirs(os.path.join(repo.common_dir, "info"), exist_ok=True)
    name = os.path.realpath(os.path.join(repo.common_dir, "info", "exclude"))
    with disk.exclusively(repo.home, "exclude"):
        lines = exclusion_rules(repo)
        if (rule in lines) == excluded:
            return False
        with disk.replacing(name) as file:
            file.writelines(line + b"\n" for line in [line for line in lines if line != rule] + [rule] * excluded)
    return True
