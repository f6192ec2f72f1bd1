"""What a kill or a power cut can leave: stale locks, empty objects, and refs that lead nowhere."""

import os
import time
from contextlib import suppress

from gitdocs import disk
from gitdocs.git.objects import Objects
from gitdocs.git.repo import Repo
from gitdocs.git.transport import NOTES_REF

_OUR_LOCKS_SECONDS = 3
"""A lock on one ref is held for milliseconds."""
_COMMON_LOCKS_SECONDS = 60
"""Git's own housekeeping can hold a lock on all refs for a while."""


def stale_locks(repo: Repo) -> list[str]:
    """Return the lock files that dead processes left.

    A recent lock on one of our refs is watched until it is old enough to tell.
    """
    ours = [os.path.join(repo.common_dir, NOTES_REF + ".lock")]
    refs = (*_files(repo.common_dir, "refs/tdocs"), *_files(repo.local_dir, "refs"))
    ours += [path for path in refs if path.endswith(".lock")]
    common = [os.path.join(repo.common_dir, name) for name in ("packed-refs.lock", "reftable/tables.list.lock")]
    before = {path: made for path in ours + common if (made := _made(path)) is not None}
    if young := [before[path] for path in ours if path in before]:
        time.sleep(min(_OUR_LOCKS_SECONDS, max(0, max(young) + _OUR_LOCKS_SECONDS - time.time())))
    old = time.time() - _COMMON_LOCKS_SECONDS
    return [path for path, made in before.items() if _made(path) == made and (path in ours or made < old)]


def _made(path: str) -> float | None:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return None


def _files(git_dir: str, under: str) -> list[str]:
    return [os.path.join(folder, name) for folder, _, names in os.walk(os.path.join(git_dir, under)) for name in names]


def empty_objects(repo: Repo) -> list[str]:
    """Return the empty files that a power cut can leave of loose objects.

    Git takes such a file for the object, and never writes that again.
    """
    files = (path for git_dir in (repo.common_dir, repo.local_dir) for path in _files(git_dir, "objects"))
    found = []
    for path in files:
        with suppress(FileNotFoundError):
            if len("".join(path.split("/")[-2:])) == len(repo.shared.null) and not os.path.getsize(path):
                found.append(path)
    return found


def is_broken(objects: Objects, git_dir: str, ref: str) -> bool:
    """Return whether the ref exists, and names something other than a commit or tree that is all here."""
    named = objects.git.attempt("rev-parse", "--verify", "--quiet", ref).out.decode().strip()
    return not is_whole(objects, named) if named else os.path.isfile(os.path.join(git_dir, ref))


def is_whole(objects: Objects, name: str) -> bool:
    listing = ("rev-list", "--objects", "--no-walk", "--quiet", "--missing=allow-promisor", name + "^{tree}", "--")
    return not objects.git.attempt(*listing).status


def derived_refs(repo: Repo) -> list[str]:
    """Return the live and tracking refs, which a scan or a fetch makes anew.

    Git does not list those that are broken.
    """
    loose = (os.path.relpath(path, repo.common_dir) for path in _files(repo.common_dir, "refs/tdocs"))
    return sorted({*repo.refs("refs/tdocs/"), *(ref for ref in loose if not ref.endswith(".lock"))})


def reflog(objects: Objects, git_dir: str, ref: str) -> list[tuple[str, str]]:
    """Return what the ref has pointed to, newest first, each with the message of its update."""
    with suppress(FileNotFoundError), open(os.path.join(git_dir, "logs", ref), errors="replace") as file:
        # Git refuses to show the log of a broken ref.
        entries = (line.rstrip("\n").partition("\t") for line in reversed(file.readlines()))
        return [(ids[1], said) for about, _, said in entries if len(ids := about.split()) > 1]
    listed = objects.git.attempt("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--").out
    return [
        (line[: len(objects.null)], line[len(objects.null) + 1 :]) for line in listed.decode("latin-1").split("\n")[:-1]
    ]


def reset(objects: Objects, git_dir: str, ref: str, to: str | None) -> None:
    """Move or delete a ref that is broken, which git may refuse to touch."""
    disk.remove(os.path.join(git_dir, ref))
    objects.git.run("update-ref", *((ref, to) if to else ("-d", ref)))
    objects.close()
