"""Locating imports that name a file by the end of its path, as `#include` and `require` do."""

import posixpath
from collections.abc import Iterable

from gitdocs.model.references import Files, IndexEntry, Space, Symbols


def file_name(path: str, symbols: Symbols) -> Iterable[IndexEntry]:
    """Yield the index entry by which `by_suffix` finds a file."""
    yield f"file:{posixpath.basename(path)}", path


def by_suffix(files: Files, path: str, spec: str) -> list[Space]:
    """Locate `spec` relative to the importing file, or else as the only file whose path ends with it."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), spec))
    if beside != path and files.exists(beside):
        return [(beside, "")]
    matches = [other for other in files.find(f"file:{posixpath.basename(spec)}") if f"/{other}".endswith(f"/{spec}")]
    return [(matches[0], "")] if len(matches) == 1 and matches[0] != path else []
