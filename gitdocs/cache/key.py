"""The one key that says what a cached answer is current for, apart from the snapshot that it is about."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b

from gitdocs.cache.database import Database
from gitdocs.git.repo import Repo
from gitdocs.syntax import registry


def cache_key(repo: Repo, db: Database, language_attributes: int) -> str:
    """Return a digest of everything outside the commits that can change an answer.

    `language_attributes` is the checksum of the attribute files that can give a path its language.
    """
    parts = (
        _grammars(db),
        language_attributes,
        repo.settings("tdocs.scanroot"),
        repo.settings("tdocs.exclude"),
        sorted(repo.hidden) if repo.is_partial else [],  # A partial clone does not index what is not checked out.
        repo.replacements,
        [_content(os.path.join(repo.common_dir, name)) for name in ("shallow", "info/grafts")],
    )
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def _content(path: str) -> bytes:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read()
    return b""


def _grammars(db: Database) -> list[str]:
    """Return the version of each language's extractor. That is slow, so it is kept until anything is installed."""
    known = db.get("grammars", tuple[list[int], list[str]])
    if known is None or known[0] != _installation_times():
        known = _installation_times(), [registry.extractor_version(language) for language in registry.specs()]
        db.set("grammars", known)
    return known[1]


@cache
def _installation_times() -> list[int]:
    """Return times that change whenever a package is installed or removed, or an extractor is edited in place."""
    packages = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    return [*(os.stat(folder).st_mtime_ns for folder in packages), _last_edit(os.path.dirname(registry.__file__))]


def _last_edit(folder: str) -> int:
    with os.scandir(folder) as entries:
        sources = (entry for entry in entries if entry.name != "__pycache__")
        return max((_last_edit(each.path) if each.is_dir() else each.stat().st_mtime_ns for each in sources), default=0)
