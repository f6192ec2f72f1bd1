"""Fetching and pushing the notes ref, through the git executable so that the user's credentials work."""

import os
import re
from typing import NamedTuple
from zlib import crc32

from gitdocs.git.process import Finished, lock_named_in, stale_lock_hint
from gitdocs.git.repo import Repo
from gitdocs.model.errors import TdocsError, did_you_mean
from gitdocs.model.text import decode, encode, to_os

NOTES_REF = "refs/notes/tdocs"
TRACKING_REFS = "refs/tdocs/remotes/"

_RACES = (
    "fetch first",
    "non-fast-forward",
    "cannot lock ref",
    "failed to update ref",
    "incorrect old value",
    "failed to lock",
    "already exists",
    "unable to update local ref",
    "could not remove reference",
    "could not delete reference",
    "transaction failed",
)


class MaybeRaced(TdocsError):
    """Git refused as it does when another command is moving the same ref."""


class Endpoint(NamedTuple):
    """One repository that a remote stands for. A remote with a push URL stands for more than one."""

    remote: str
    address: str
    """The remote's name, or one of its push URLs."""
    tracking_ref: str

    def tip(self, repo: Repo) -> str | None:
        """Return the commit that its notes were at when they were last fetched."""
        return repo.shared.id_of(self.tracking_ref + "^{commit}")

    @property
    def refspec(self) -> str:
        """A pattern, because an exact name would make `git fetch` fail while the remote has no notes."""
        return f"+{NOTES_REF}*:{self.tracking_ref}*"


def fetch_endpoint(remote: str) -> Endpoint:
    return Endpoint(remote, remote, f"{TRACKING_REFS}{remote}/tdocs")


def passing_endpoint(repo: Repo, source: str) -> Endpoint:
    """Return an endpoint for a remote or URL whose tracking ref serves this process alone."""
    if source not in repo.remotes() and not is_address(repo, source):
        choose_remote(repo, source)
    return Endpoint(without_password(source), source, f"refs/tdocs/passing/{os.getpid()}/tdocs")


def is_address(repo: Repo, source: str) -> bool:
    """Whether the user means a URL or a path, rather than a remote's name."""
    return source not in repo.remotes() and (":" in source or "/" in source or os.path.exists(to_os(source)))


def without_password(source: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", source)


def push_endpoints(repo: Repo, remote: str) -> list[Endpoint]:
    """Return where `git push` to this remote goes."""
    has_others = repo.settings(f"remote.{remote}.pushurl") or repo.settings(f"remote.{remote}.url")[1:]
    if not (has_others or repo.rewrites_pushes):
        return [fetch_endpoint(remote)]
    urls = repo.git.text("remote", "get-url", "--push", "--all", "--", remote).split("\n")
    return [Endpoint(remote, url, f"refs/tdocs/pushed/{crc32(encode(url)):08x}/tdocs") for url in urls]


def fetch_refspec(remote: str) -> str:
    return fetch_endpoint(remote).refspec


def overwrites_notes(refspec: str) -> bool:
    """Whether a fetch by this refspec replaces our notes ref."""
    before, star, after = refspec.partition(":")[2].partition("*")
    matches = NOTES_REF.startswith(before) and NOTES_REF.endswith(after) if star else before == NOTES_REF
    return refspec.startswith("+") and matches


def default_remote(repo: Repo) -> str | None:
    """Return the one remote whose notes are merged unasked: `tdocs.remote`, or else `origin`, or else the only one."""
    remotes = repo.remotes()
    return repo.setting("tdocs.remote") or (
        "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else None
    )


def main_branch(repo: Repo) -> tuple[str, str] | None:
    """Return the name and commit of the branch that the team merges into, as far as the clone can tell."""
    remote = default_remote(repo)
    names = [*(f"{remote}/{name}" for name in ("main", "master") if remote), "main", "master"]
    if remote and (head := repo.git.attempt("symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD").out):
        names.insert(0, decode(head).strip())
    return next(((name, tip) for name in names if (tip := repo.shared.id_of(name + "^{commit}"))), None)


def choose_remote(repo: Repo, name: str | None) -> str:
    remotes = repo.remotes()
    name = name or default_remote(repo)
    if not remotes:
        raise TdocsError(
            f"unknown remote '{name}'" if name else "this repository has no remote",
            "add one: git remote add origin URL",
        )
    listed = f"the remotes are {', '.join(remotes)}"
    if name is None:
        raise TdocsError(f"which remote holds the notes? {listed}", "name one, or run: git config tdocs.remote NAME")
    if name not in remotes:
        raise TdocsError(f"unknown remote '{name}'", did_you_mean(name, remotes, listed))
    return name


def fetched(repo: Repo, remote: str | None) -> str | None:
    """Return the commit that the remote's notes were at when they were last fetched."""
    return fetch_endpoint(remote).tip(repo) if remote else None


def fetch(repo: Repo, endpoint: Endpoint) -> None:
    """Bring the tracking ref up to date."""
    options = ("--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
    # With this limit the objects arrive as a pack, which git protects from a gc that is running meanwhile.
    settings: tuple[str, ...] = ("fetch.pruneTags=false", "fetch.unpackLimit=1")
    settings += (f"remote.{endpoint.remote}.pruneTags=false",) if endpoint.remote in repo.remotes() else ()
    done = repo.user_git.having(LANGUAGE="en").attempt(
        *(word for setting in settings for word in ("-c", setting)),
        *("fetch", *options, "--no-auto-maintenance", "--no-filter", "--", endpoint.address, endpoint.refspec),
    )
    _check(done, f"cannot fetch notes from '{endpoint.remote}'", repo)


def push(repo: Repo, endpoint: Endpoint, commit: str) -> None:
    """Push a commit of notes. It is never forced."""
    options = ("--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
    settings = ("-c", f"remote.{endpoint.remote}.mirror=false", "-c", "advice.pushUpdateRejected=false")
    done = repo.user_git.having(LANGUAGE="en").attempt(
        *settings, "push", *options, "--", endpoint.address, f"{commit}:{NOTES_REF}"
    )
    _check(done, f"cannot push notes to '{endpoint.remote}'", repo)


def _check(done: Finished, problem: str, repo: Repo) -> None:
    if not done.status:
        return
    refusals = [line.split("\t")[-1] for line in decode(done.out).splitlines() if line.startswith("!")]
    said = "\n".join([*refusals, done.reason])
    kind = MaybeRaced if any(sign in said for sign in _RACES) else TdocsError
    lock = lock_named_in(said)
    if lock and to_os(lock).startswith(repo.common_dir):
        raise kind(f"{problem}: a ref is locked", stale_lock_hint(lock))
    hint = "your notes are safe here; check the remote and try again"
    if "declined" in said:
        hint = "your notes are safe here; if the remote has a rule for commit messages, set tdocs.commitMessage"
    raise kind(f"{problem}: {said}", hint)


def fetch_missing(repo: Repo, tip: str) -> None:
    """In a partial clone, fetch the bodies of the notes at `tip` together rather than one by one."""
    if repo.is_partial:
        listed = repo.git.text("rev-list", "--objects", "--no-walk", "--missing=print", tip, "--").splitlines()
        repo.shared.need(line[1:] for line in listed if line.startswith("?"))
