"""Reading and writing `.meta` files.

They look like YAML, but scripts write them: nothing is quoted, and a note runs to the next field.
"""

import re
from contextlib import suppress
from textwrap import dedent
from typing import NamedTuple

from gitdocs.features.exchange.folder import values
from gitdocs.features.exchange.folder.values import Value
from gitdocs.model.errors import TdocsError

FACTS = (
    "hash", "content_hash", "fm_hash", "normalized_hash", "semantic_hash", "current_path", "paths", "size", "lines",
    "created", "updated", "first_seen", "supersedes",
)  # fmt: skip
"""The fields of a `.meta` that describe the file itself, as opposed to what people wrote about it."""

_SINGLE = (*(fact for fact in FACTS if fact != "paths"), "type", "lifecycle")
_LISTS = ("tags", "todo", "links", "related", "paths", "notes", "sections")
_KNOWN = (*_SINGLE, *_LISTS, "note", "summary")

_FIELD = re.compile(r"""["']?([A-Za-z_][\w-]*)["']?[ \t]*:(.*)""", re.ASCII)
_PATH = re.compile(r"\s*(?:-\s+)?(path|seen)[ \t]*:(.*)", re.IGNORECASE)
_COMMENT = re.compile(r"(?<!\S)#(?!\S).*")
_HINT = "each line is 'field: value'"


class _Stanza(NamedTuple):
    """One field of a `.meta` file."""

    key: str
    line: int
    body: list[str]
    """The rest of the field's line, and the lines below it."""


def read(source: str) -> dict[str, Value]:
    stanzas: list[_Stanza] = []
    paths: list[Value] = []
    for number, line in enumerate(dedent(source).split("\n"), 1):
        last = stanzas[-1] if stanzas else None
        in_text = last is not None and last.key not in (*_SINGLE, "paths", "tags")
        in_block = last is not None and last.body[0].lstrip().startswith(("|", ">"))
        if line.startswith(("<<<<<<< ", ">>>>>>> ")):
            raise TdocsError(f"line {number}: a merge conflict is not resolved", "keep one side of it")
        if line[:1] in " \t-" and not in_block and (seen := _PATH.fullmatch(line)):
            # A move appends these to the end of the file, below any notes.
            paths += [_value(_Stanza("current_path", number, [seen[2]]))] if seen[1].lower() == "path" else []
        elif (field := _FIELD.fullmatch(line)) and _begins_a_field(field[1], field[2], in_text):
            stanzas.append(_Stanza(field[1].lower(), number, [field[2]]))
        elif last:
            last.body.append(line)
        elif _says_something(line):
            raise TdocsError(f"line {number}: '{line.strip()[:40]}' is no field", _HINT)
    given: dict[str, list[Value]] = {}
    for stanza in stanzas:
        given.setdefault(stanza.key, []).append(_value(stanza))
    found = {key: _joined(key, [value for value in each if value.data] or each[:1]) for key, each in given.items()}
    return found | {"paths": Value(1, [*values.items(found.get("paths", Value(1, ""))), *paths])}


def _begins_a_field(key: str, rest: str, in_text: bool) -> bool:
    """Return whether `key:` begins a field. In a note, `Warning: …` and `https://…` are lines of its text."""
    return key.lower() in _KNOWN or (not rest[:1].strip() and (key.islower() or not in_text))


def _says_something(line: str) -> bool:
    return line.strip() not in ("", "---", "...") and not line.lstrip().startswith("#")


def _value(stanza: _Stanza) -> Value:
    key, number, (first, *rest) = stanza
    first = first.strip()
    while rest and not _says_something(rest[-1]) and not (rest[-1].startswith(" ") and first.startswith(("|", ">"))):
        rest.pop()
    is_text = key not in (*_SINGLE, *_LISTS)
    below = [line for line in rest if _says_something(line)]
    if _looks_like_yaml(key, first, below):
        # Text that only looks like YAML, such as `"Fast" mode is slow`, is taken as it stands.
        with suppress(*([TdocsError] if key not in ("notes", "sections") else [])):
            return values.fields(values.load("\n".join([f"{key}: {first}", *rest, ""]), number), key)[key]
    if key in _SINGLE and below:
        line = number + 1 + rest.index(below[0])
        raise TdocsError(f"line {line}: '{below[0].strip()[:40]}' is no field", _HINT)
    if is_text:
        return Value(
            number, "\n".join([first, dedent("\n".join(rest))]).strip() if below or first not in ("~", "null") else ""
        )
    said = "\n".join([_COMMENT.sub("", first).strip(), *below]).strip()
    return Value(number, "" if said in ("~", "null") else said)


def _looks_like_yaml(key: str, first: str, below: list[str]) -> bool:
    """Return whether a field's value begins as a quoted text, a block or, in a list field, a list does."""
    if first.startswith(("'", '"', "|", ">")):
        return True
    has_bullets = not _COMMENT.sub("", first) and bool(below) and below[0].lstrip().startswith("-")
    return key in _LISTS and (has_bullets or first.startswith("["))


def _joined(key: str, given: list[Value]) -> Value:
    """Return the value of a field that may have been given several times."""
    first = given[0]
    other = next((value for value in given if value.data != first.data), None)
    if other is None:
        return first
    if key in _SINGLE:
        raise other.error(f"'{key}' is given twice, first on line {first.line}", "keep one of the two")
    if key in ("notes", "sections"):
        return Value(first.line, [item for value in given for item in values.items(value)])
    if key in _LISTS:
        return Value(first.line, [Value(value.line, item) for value in given for item in values.texts(value, key)])
    return Value(first.line, "\n\n".join(map(values.prose, given)))


def scalar(said: str) -> str:
    """Write a text as a value. It is left unquoted if it reads back the same, so that grep and sed work on it."""
    is_bare = said.isprintable() and said == said.strip() and not re.search(r"""\A[-'"|>\[{*&!%@`?]|#|:\s|:\Z""", said)
    if is_bare and said.lower() not in ("~", "null"):
        return said
    import yaml

    return yaml.safe_dump(said, default_style='"', allow_unicode=True, width=1 << 30).strip()
