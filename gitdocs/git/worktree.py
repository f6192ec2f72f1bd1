"""Snapshots of the working tree and the index. Git is asked, so filters and sparse checkouts come out right."""

import os
import stat
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from gitdocs.git.changes import ABSENT, LINK, NO_FILE, SUBMODULE
from gitdocs.git.hashing import Hashed, hash_files
from gitdocs.git.modes import described
from gitdocs.git.objects import FILE_MODE
from gitdocs.git.process import Git
from gitdocs.git.repo import Repo
from gitdocs.git.staging import Staging
from gitdocs.model.paths import is_under
from gitdocs.model.snapshot import Snapshot

T = TypeVar("T")
_PLAIN_BYTES = 1 << 20


def working_tree(
    repo: Repo, staging: Staging, hashed: Hashed, previous: Snapshot | None = None, saved: Collection[str] = ()
) -> Snapshot:
    """Take a snapshot of the working tree, with untracked files and without ignored ones, and update `hashed`.

    A caller that knows that only the paths `saved` changed since `previous` spares git from looking at the others.
    """
    only = saved if previous and "" not in saved else ()
    repo.forget_hidden()
    status = (previous and _still_edited(repo, previous, only, hashed)) or _status(repo, only)
    if previous and previous.commit != status.commit:
        return working_tree(repo, staging, hashed)
    _add_unchecked(repo, status, staging, only)
    overlay = status.staged | hash_files(repo, status.unstaged, hashed) | dict.fromkeys(status.deleted)
    for path in [path for path in hashed if path not in status.unstaged and is_under(path, only)]:
        del hashed[path]
    overlay = {path: blob for path, blob in overlay.items() if blob != status.committed.get(path)}
    modes = status.modes
    if previous and only:
        overlay |= _outside(previous.overlay, only)
        modes |= _outside(previous.modes, only)
    on_disk = repo.objects.on_disk
    repo.objects.on_disk = {blob: on_disk[blob] for blob in overlay.values() if blob in on_disk}
    return Snapshot(status.commit, overlay, live=True, branch=status.branch, modes=modes)


def _outside(by_path: dict[str, T], paths: Collection[str]) -> dict[str, T]:
    """Return the entries whose paths are not among `paths` or inside them."""
    return {path: value for path, value in by_path.items() if not is_under(path, paths)}


def staged(repo: Repo) -> Snapshot:
    status = _status(repo, (), on_disk=False)
    return Snapshot(status.commit, status.staged, branch=status.branch, modes=status.modes)


def is_ignored(repo: Repo, path: str) -> bool:
    return not repo.user_git.attempt("check-ignore", "-q", "--", "./" + path).status


def tracks_files_in(folder: str) -> bool:
    """Return whether any repository, this one or another, tracks files in a folder."""
    outside = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return bool(Git(folder, outside).attempt("ls-files", "-z").out)


class _Status(Struct):
    """What `git status` reported."""

    commit: str | None = None
    branch: str | None = None
    committed: dict[str, str] = {}
    staged: dict[str, str | None] = {}
    """The blobs that the changed paths have in HEAD (`committed`) and in the index (`staged`)."""
    unstaged: dict[str, str | None] = {}
    """The paths that must be read from disk, each with its mode and blob in the index."""
    deleted: list[str] = []
    modes: dict[str, tuple[str | None, str | None]] = {}


def _status(repo: Repo, only: Iterable[str], on_disk: bool = True) -> _Status:
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=dirty")
    status = _Status()
    for entry in repo.git.fields("status", *options, f"--untracked-files={'all' if on_disk else 'no'}", "--", *only):
        if entry.startswith("1 "):
            _note_change(repo, status, entry, on_disk)
        elif entry.startswith("u "):
            path = entry.split(" ", 10)[10]
            status.unstaged[path] = None
            if status.commit and (blob := repo.objects.blob_at(status.commit, path)):
                status.committed[path] = blob
                status.unstaged[path] = f"100644 {blob}"
        elif entry.startswith("? ") and not entry.endswith("/"):
            status.unstaged[entry[2:]] = None
        elif entry.startswith("# branch.oid ") and not entry.endswith(")"):
            status.commit = entry.split(" ")[2]
        elif entry.startswith("# branch.head ") and entry != "# branch.head (detached)":
            status.branch = entry.split(" ")[2]
    return status


def _add_unchecked(repo: Repo, status: _Status, staging: Staging, only: Collection[str]) -> None:
    """Add the files that git was told not to look at. Lines and names must mean what the user sees on disk."""
    skipped = {path: entry for path, entry in staging.skipped.items() if os.path.lexists(repo.on_disk(path))}
    for path, entry in (staging.assumed_unchanged | skipped).items():
        if is_under(path, only):
            status.unstaged[path] = entry
            if path not in status.staged and status.commit and (blob := repo.objects.blob_at(status.commit, path)):
                status.committed[path] = blob


def _still_edited(repo: Repo, previous: Snapshot, saved: Collection[str], hashed: Hashed) -> _Status | None:
    """Return the status of the saved files without running `git status`, or None if git must be asked.

    This works for plain files that git has already reported as edited, and most saves are of those.
    """
    status = _Status(previous.commit, previous.branch)
    for path in saved:
        if path not in hashed or path in previous.modes or not _is_plain(repo, path):
            return None
        committed = repo.objects.entry_at(previous.commit, path) if previous.commit else None
        if committed and (committed[0] != FILE_MODE or os.access(repo.on_disk(path), os.X_OK)):
            return None
        status.unstaged[path] = None
        status.committed |= {path: committed[1].hex()} if committed else {}
    return status if saved and repo.head() == previous.commit else None


def _is_plain(repo: Repo, path: str) -> bool:
    return plain_text(repo, path) is not None


def plain_text(repo: Repo, path: str) -> bytes | None:
    """Return the content of a small regular file without carriage returns, and None for any other file.

    The blob of such a file does not depend on what git's index has.
    """
    with suppress(OSError):
        about = os.lstat(repo.on_disk(path))
        if stat.S_ISREG(about.st_mode) and about.st_size <= _PLAIN_BYTES:
            with open(repo.on_disk(path), "rb") as file:
                return None if b"\r" in (text := file.read()) else text
    return None


def _note_change(repo: Repo, status: _Status, entry: str, on_disk: bool) -> None:
    _, letters, _, head_mode, index_mode, disk_mode, head_blob, index_blob, path = entry.split(" ", 8)
    if head_mode not in NO_FILE:
        status.committed[path] = head_blob
    if letters[0] != ".":
        status.staged[path] = None if index_mode in NO_FILE else index_blob
    if index_mode == LINK:
        repo.objects.links.add(index_blob)
    mode, name = index_mode, index_blob
    if on_disk and letters[1] != ".":
        mode = disk_mode
        # The file is deleted even if its path can be opened through a link that replaced its folder.
        if mode in NO_FILE:
            status.deleted.append(path)
        else:
            status.unstaged[path] = None if index_mode in NO_FILE else f"{index_mode} {index_blob}"
        if mode == SUBMODULE:
            name = _checked_out(repo, path) or name
    if SUBMODULE in (head_mode, mode) or (head_mode != mode and ABSENT not in (head_mode, mode)):
        status.modes[path] = described(head_mode, head_blob), described(mode, name)


def _checked_out(repo: Repo, submodule: str) -> str:
    inside = repo.private.git.having(GIT_DIR=os.path.join(repo.on_disk(submodule), ".git"))
    return inside.attempt("rev-parse", "--verify", "--quiet", "HEAD").out.decode().strip()
