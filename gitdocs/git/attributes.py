"""What `.gitattributes` says about a file's language and origin."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from gitdocs.git.repo import Repo, user_file
from gitdocs.model.text import encode, to_os

_UNSET = ("unspecified", "unset", "false")


class Attributes(NamedTuple):
    language: str | None = None
    foreign: str | None = None
    """`generated` or `vendored` if the file is marked as such, and otherwise None."""


_PLAIN = Attributes()


def values_of(repo: Repo, paths: Collection[str], names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return, for each path, the values of those of the named attributes that are set."""
    fields = repo.git.fields("check-attr", "-z", "--stdin", *names, input=encode("".join(p + "\0" for p in paths)))
    found: dict[str, dict[str, str]] = {path: {} for path in paths}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if value not in _UNSET:
            found[path][name] = value
    return found


def attributes(repo: Repo, paths: Collection[str]) -> dict[str, Attributes]:
    found = values_of(repo, paths, ("linguist-language", "linguist-generated", "linguist-vendored"))
    return {
        path: Attributes(
            values.get("linguist-language"),
            "generated" if "linguist-generated" in values else "vendored" if "linguist-vendored" in values else None,
        )
        if values
        else _PLAIN
        for path, values in found.items()
    }


def is_attributes_file(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitattributes"


def untracked_attribute_files(repo: Repo) -> list[str]:
    pattern = ":(glob)**/.gitattributes"
    git = repo.git.having(GIT_LITERAL_PATHSPECS="0")
    return [] if repo.bare else git.fields("ls-files", "-z", "--others", "--exclude-standard", "--", pattern)


class Checksums(NamedTuple):
    conversion: int
    """This changes with whatever decides how git converts a file when it stores it."""
    language: int
    """This changes with whatever can give a path its language, or mark it as generated or vendored."""


def checksums(repo: Repo, tracked: Mapping[str, str], untracked: Iterable[str]) -> Checksums:
    """Return checksums of every attribute file that git reads.

    `tracked` has the blob of each `.gitattributes` in the index, which git reads where the file is missing on disk.
    """
    inside = sorted({".gitattributes", *tracked, *untracked})
    users = os.path.expanduser(to_os(repo.setting("core.attributesfile"))) or user_file("attributes")
    outside = [os.path.join(repo.common_dir, "info", "attributes"), users, "/etc/gitattributes"]
    texts = []
    for path in (*inside, *outside):
        try:
            with open(repo.on_disk(path), "rb") as file:
                texts.append(b"%s\0%s\0" % (encode(path), file.read()))
        except OSError:
            if path in tracked:
                texts.append(b"%s\0%s\0" % (encode(path), repo.objects.read(tracked[path])))
    everything = b"".join(texts)
    conversion = crc32(everything + encode(repo.setting("core.autocrlf")))
    return Checksums(conversion, crc32(everything) if b"linguist-" in everything else 0)
