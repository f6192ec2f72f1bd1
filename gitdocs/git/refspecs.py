"""The fetch refspec that makes a plain `git fetch` bring notes."""

import os
from zlib import crc32

from gitdocs import disk
from gitdocs.git import transport
from gitdocs.git.repo import Repo
from gitdocs.model.text import encode

Refspecs = set[tuple[str, str]]
"""Pairs of a remote and one of its refspecs."""


def fetching_remote(repo: Repo) -> str | None:
    """Return the remote that should have the refspec.

    One with no refspec fetches its HEAD, and a first would end that.
    """
    remote = transport.default_remote(repo)
    return remote if remote in repo.remotes() and repo.settings(f"remote.{remote}.fetch") else None


def wanted(repo: Repo) -> Refspecs:
    remote = fetching_remote(repo)
    return {(remote, transport.fetch_refspec(remote))} if remote else set()


def present(repo: Repo) -> Refspecs:
    listed = ((remote, refspec) for remote in repo.remotes() for refspec in repo.settings(f"remote.{remote}.fetch"))
    return {(remote, refspec) for remote, refspec in listed if f":{transport.TRACKING_REFS}" in refspec}


def misplaced(repo: Repo) -> Refspecs:
    """Return those that fetch into another remote's tracking ref. `git remote rename` leaves the old name in them."""
    return {(remote, refspec) for remote, refspec in present(repo) if refspec != transport.fetch_refspec(remote)}


def is_trusted(repo: Repo, remote: str) -> bool:
    """Whether the remote's tracking ref holds its own notes, and not those of a remote that had its name before."""
    own = transport.fetch_refspec(remote)
    writers = [name for name, refspec in present(repo) if refspec == own]
    # A refspec that we added and that is gone went with a remote that was renamed, and then removed.
    return writers == [remote] or not (writers or os.path.exists(_mark(repo, remote)))


def _mark(repo: Repo, remote: str) -> str:
    return os.path.join(repo.common_dir, "tdocs", f"refspec-{crc32(encode(remote)):08x}")


def install(repo: Repo) -> None:
    """Give the default remote the refspec, and take it from all others."""
    before, after = present(repo), wanted(repo)
    # What is in these tracking refs may have come from another remote than the one that they are named after.
    for _, refspec in misplaced(repo) | {(name, refspec) for name, refspec in after if not is_trusted(repo, name)}:
        repo.git.run("update-ref", "-d", refspec.partition(":")[2].removesuffix("*"))
    remove(repo, before - after)
    for remote, refspec in after - before:
        repo.git.run("config", "--local", "--add", f"remote.{remote}.fetch", refspec)
    for remote, _ in after:
        with open(_mark(repo, remote), "a"):
            pass
    repo.reload_settings()


def remove(repo: Repo, refspecs: Refspecs) -> None:
    for remote, refspec in refspecs:
        repo.git.run("config", "--local", "--unset-all", "--fixed-value", f"remote.{remote}.fetch", refspec)
        disk.remove(_mark(repo, remote))
    repo.reload_settings()
