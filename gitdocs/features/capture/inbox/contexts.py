"""Copies of the privately saved contexts, which outlast `git clean -x` and the removal of a worktree.

Each worktree has a folder of copies in the private store. While a context's file is in the worktree, that file is the
original and the copy follows it. A missing file is never brought back unasked, because a user may have deleted it.
"""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from gitdocs import disk
from gitdocs.features.capture.inbox import folder
from gitdocs.git.repo import Repo
from gitdocs.model.text import from_os, to_os


class Copy(NamedTuple):
    name: str
    """The file's name without `.md`."""
    worktree: str
    file: Path


def path_of(name: str) -> str:
    return f"{folder.CONTEXTS}/{name}.md"


def own_copy(repo: Repo, name: str) -> Path:
    """Return where this worktree's copy of a context is, or would be."""
    return Path(repo.local_dir, "contexts", to_os(repo.worktree), to_os(name) + ".md")


def copies(repo: Repo) -> list[Copy]:
    """Return the copies of all worktrees: first those of this one, then the others, newest first."""
    files = Path(repo.local_dir, "contexts").glob("*/*.md")
    found = [Copy(from_os(file.stem), from_os(file.parent.name), file) for file in files]
    return sorted(found, key=lambda copy: (copy.worktree != repo.worktree, -copy.file.stat().st_mtime_ns))


def replacing(repo: Repo, name: str) -> AbstractContextManager[BinaryIO]:
    """Provide a file that becomes this worktree's copy of a context if the block raises no error."""
    copy = own_copy(repo, name)
    copy.parent.mkdir(parents=True, exist_ok=True)
    return disk.replacing(str(copy), private=True, durable=True)


def private_files(repo: Repo) -> dict[str, Path]:
    """Return the private contexts in the worktree by name.

    They are the regular files that `save` hid and that git does not track.
    """
    excluded = folder.exclusion_rules(repo)
    files = {from_os(file.stem): file for file in Path(repo.on_disk(folder.CONTEXTS)).glob("*.md")}
    hidden = {
        name: file
        for name, file in files.items()
        if folder.exclusion_rule(path_of(name)) in excluded and file.is_file() and os.path.realpath(file) == str(file)
    }
    tracked = repo.git.fields("ls-files", "-z", "--", folder.CONTEXTS) if hidden else []
    return {name: file for name, file in hidden.items() if path_of(name) not in tracked}


def update_copies(repo: Repo) -> None:
    """Copy each private context that has no copy yet, or that was edited since it was copied."""
    for name, file in private_files(repo).items():
        text, copy = file.read_bytes(), own_copy(repo, name)
        if not copy.exists() or copy.read_bytes() != text:
            with replacing(repo, name) as out:
                out.write(text)


def release(repo: Repo, name: str, text: bytes) -> None:
    """Delete this worktree's copy of a context, and any copy with this text whose worktree is gone."""
    worktrees = repo.worktrees()
    for copy in copies(repo):
        if copy.name == name and (
            copy.worktree == repo.worktree or (copy.worktree not in worktrees and copy.file.read_bytes() == text)
        ):
            copy.file.unlink()
