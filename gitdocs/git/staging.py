"""What git's index knows and `git status` does not say. Listing the index is slow, so callers keep the answer."""

import os
import re

from msgspec import Struct

from gitdocs.git.hashing import Stamp, stamp_of
from gitdocs.git.repo import Repo
from gitdocs.model.text import decode

_UNCHECKED = re.compile(rb"\0([Shs]) (1[02]0\d{3} \w+) 0\t([^\0]+)")
_ATTRIBUTES_FILE = re.compile(rb"\0. \d+ (\w+) \d\t((?:[^\0]*/)?\.gitattributes)(?=\0)")


class Staging(Struct, frozen=True):
    stamp: Stamp | None = None
    """The stamp of the index file that this was read from."""
    assumed_unchanged: dict[str, str] = {}
    skipped: dict[str, str] = {}
    """The files marked assume-unchanged and skip-worktree, each with its mode and blob. Git never looks at them."""
    attribute_files: dict[str, str] = {}
    """The blob of each tracked `.gitattributes`."""


def read_staging(repo: Repo, known: Staging | None) -> Staging:
    """Read git's index, or return `known` itself if the index has not been written since that was read."""
    try:
        stamp = stamp_of(os.stat(repo.git.env.get("GIT_INDEX_FILE") or os.path.join(repo.git_dir, "index")))
    except FileNotFoundError:
        return Staging()
    if known and known.stamp == stamp:
        return known
    listing = b"\0" + repo.git.run("ls-files", "--stage", "-v", "--sparse", "-z")
    # In a sparse checkout, git itself takes the mark off a file that turns up.
    marks = (b"h",) if repo.enabled("core.sparsecheckout") else (b"h", b"S", b"s")
    marked = [
        (mark, decode(path), entry.decode()) for mark, entry, path in _UNCHECKED.findall(listing) if mark in marks
    ]
    attribute_files = _ATTRIBUTES_FILE.findall(listing) if b".gitattributes\0" in listing else []
    return Staging(
        stamp,
        assumed_unchanged={path: entry for mark, path, entry in marked if mark == b"h"},
        skipped={path: entry for mark, path, entry in marked if mark != b"h"},
        attribute_files={decode(path): blob.decode() for blob, path in attribute_files},
    )
