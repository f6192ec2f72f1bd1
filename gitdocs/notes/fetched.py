"""Whether a plain `git fetch` has brought notes. Every read asks, so this is kept apart from the code that merges."""

from gitdocs.git import refspecs, transport
from gitdocs.notes.catalog import Catalog

MERGED = "merged"
"""In the cache: the fetched commit of notes that was merged last."""


def unmerged(catalog: Catalog) -> tuple[str, str] | None:
    """Return the default remote and the commit of its notes, if that has yet to be merged and can be."""
    repo, remote = catalog.repo, transport.default_remote(catalog.repo)
    theirs = transport.fetched(repo, remote) if remote and refspecs.is_trusted(repo, remote) else None
    is_new = theirs != catalog.db.get(MERGED, str) and repo.is_writable
    return (remote, theirs) if remote and theirs and is_new else None
