"""Paths from the repository's root, which is itself the empty path."""

from collections.abc import Iterable, Iterator


def is_under(path: str, folders: Iterable[str]) -> bool:
    """Return whether `path` is one of `folders` or inside one.

    Every path counts if there are no folders, or if one of them is the root.
    """
    return not folders or any(not folder or path == folder or path.startswith(folder + "/") for folder in folders)


def is_file_path(path: str) -> bool:
    """Return whether git could have a file at this path. A path from a record or a transcript may lead anywhere."""
    return "\0" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))


def ancestry(path: str) -> Iterator[str]:
    """Yield the path and the folders around it, innermost first, without the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]
