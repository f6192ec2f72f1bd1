"""What this clone remembers of the remote that it shares notes with by default."""

import os
from zlib import crc32

from msgspec import Struct

from gitdocs.cache.database import Database
from gitdocs.git import commits, refspecs, transport
from gitdocs.git.repo import Repo
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import encode

_KEY = "default remote"


class _Synced(Struct, frozen=True):
    """The default remote, as it was when its notes were last merged."""

    url: str
    setting: str
    """The value of `tdocs.remote`."""
    tip: str | None


def _now(repo: Repo, remote: str, tip: str | None) -> _Synced:
    return _Synced(repo.setting(f"remote.{remote}.url"), repo.setting("tdocs.remote"), tip)


def remember(repo: Repo, state: Database, remote: str, tip: str | None, was_named: bool = False) -> None:
    """Record that the remote's notes were merged at `tip`. A stranger takes over only in a push that names it."""
    if remote == transport.default_remote(repo) and (was_named or not _is_stranger(repo, state, remote, tip)):
        state.set(_KEY, _now(repo, remote, tip))
    with open(_pulled_mark(repo, remote), "a"):
        pass


def remember_renamed(repo: Repo, state: Database) -> None:
    """Recover which repository was the default remote, if it was renamed before this clone had recorded any.

    Version 0.1.0 recorded none. A rename leaves the refspec with the remote, and the old name in the refspec.
    """
    for remote, refspec in refspecs.misplaced(repo) if state.get(_KEY, _Synced) is None else ():
        state.set(_KEY, _now(repo, remote, repo.shared.id_of(refspec.partition(":")[2].removesuffix("*"))))


def last_merged(repo: Repo, state: Database) -> str | None:
    """Return the commit of the default remote's notes that was merged last, if the clone still has it."""
    synced = state.get(_KEY, _Synced)
    return synced.tip if synced and synced.tip and repo.shared.id_of(synced.tip + "^{commit}") else None


def was_pulled(repo: Repo, remote: str) -> bool:
    return os.path.exists(_pulled_mark(repo, remote))


def _pulled_mark(repo: Repo, remote: str) -> str:
    """Return the path of an empty file that marks a pull. Unlike the clone's state, it opens on a full disk."""
    address = encode(repo.setting(f"remote.{remote}.url"))
    return os.path.join(repo.common_dir, "tdocs", f"pulled-{crc32(address):08x}")


def refuse_stranger(repo: Repo, state: Database, remote: str, tip: str | None) -> None:
    """Stop a push that names no remote, if the default has quietly become another repository, as after a rename."""
    if _is_stranger(repo, state, remote, tip):
        url = next(synced.url for synced in [state.get(_KEY, _Synced)] if synced)
        former = next((name for name in repo.remotes() if repo.setting(f"remote.{name}.url") == url), None)
        keeping = f"; to keep sharing with '{former}': git config tdocs.remote {former}" if former else ""
        raise TdocsError(
            f"'{remote}' is no longer the repository that this clone's notes came from, so nothing was sent",
            f"to publish all of them there: git tdocs push {remote}{keeping}",
        )


def _is_stranger(repo: Repo, state: Database, remote: str, tip: str | None) -> bool:
    """Whether the remote has a new address and lacks the notes of the old one, without the user having chosen it."""
    synced, now = state.get(_KEY, _Synced), _now(repo, remote, tip)
    if synced is None or synced.tip is None or synced.url == now.url or synced.setting != now.setting:
        return False
    return tip is None or commits.merge_base(repo, synced.tip, tip) is None
