"""Tidying the texts and tags that users type."""

from collections.abc import Iterable

from gitdocs.model.errors import TdocsError


def clean_text(text: str) -> str:
    text = text.replace("\r\n", "\n").strip("\n").rstrip()
    if not text:
        raise TdocsError("the note is empty", "give it some text")
    return text


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """`a, b` is two tags, and a tag can be typed as it is printed, after a `#`."""
    parts = (part.strip().lstrip("#").strip() for given in tags for part in given.split(","))
    return tuple(dict.fromkeys(filter(None, parts)))
