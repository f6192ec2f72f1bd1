"""Reading YAML as people type it.

Every value is text, so `no` and `1234567e8901` stay as they are, and every value knows its line.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import starmap
from typing import Any, NamedTuple

from gitdocs.model.errors import TdocsError

_NOTHING = ("", "~", "null", "Null", "NULL")
_DEEPEST = 8
_BREAK = re.compile("[\n\x85\u2028\u2029]")
_NOT_A_COMMENT = re.compile(r"[ \t]+#[^\s#](?:(?!\s#\s).)*")
_BULLET = re.compile(r"\A[-*](?:\s+|\Z)")
_QUOTE_IT = "put the value in quotes, or write it indented below 'field: |'"


class Value(NamedTuple):
    line: int
    data: "str | list[Value] | dict[str, Value]"

    def error(self, message: str, hint: str = "") -> TdocsError:
        return TdocsError(f"line {self.line}: {message}", hint)


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Say in any error which file it is about."""
    try:
        yield
    except TdocsError as error:
        raise TdocsError(
            f"{source}{', ' if error.message.startswith('line ') else ': '}{error.message}", error.hint
        ) from None


def load(source: str, first_line: int = 1) -> Value:
    import yaml

    # YAML allows no tab at the start of a line, so taking one for a step of indentation misreads nothing.
    source = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)
    events = yaml.parse(source, yaml.CBaseLoader)
    try:
        documents = [value for value in _Builder(events, source, first_line).values(0) if value.data]
    except yaml.MarkedYAMLError as error:
        # The parser often notices only at the next field, or at the end, that something was left open.
        opened = (
            error.context_mark if (error.context or "").startswith(("while scanning", "while parsing a flow")) else None
        )
        mark = opened or error.problem_mark
        line = first_line + (mark.line if mark else 0)
        if ":\xa0" in "".join(source.split("\n")[line - first_line :][:1]):
            raise TdocsError(f"line {line}: a no-break space follows the colon", "type a plain space") from None
        raise TdocsError(f"line {line}: {error.problem}", f"check the indentation, or {_QUOTE_IT}") from None
    except yaml.YAMLError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(source)
        line = first_line + source.count("\n", 0, found.start() if found else 0)
        raise TdocsError(f"line {line}: YAML allows no control characters", "remove it") from None
    if len(documents) > 1:
        raise documents[1].error("a second YAML document begins", "remove the '---' above it")
    return documents[0] if documents else Value(first_line, "")


class _Builder:
    def __init__(self, events: Iterator[Any], source: str, first_line: int) -> None:
        self._events = events
        self._lines = _BREAK.split(source)
        self._first_line = first_line

    def values(self, depth: int) -> Iterator[Value]:
        """Yield the values up to the end of the enclosing list or mapping."""
        for event in self._events:
            kind, here = type(event).__name__, Value(self._first_line + event.start_mark.line, "")
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                raise here.error("YAML takes a value that starts with *, & or ! for markup", _QUOTE_IT)
            if depth > _DEEPEST:
                raise here.error(f"the values are nested more than {_DEEPEST} deep", _QUOTE_IT)
            if kind == "ScalarEvent":
                yield Value(here.line, self._scalar(event))
            elif kind == "SequenceStartEvent":
                yield Value(here.line, list(self.values(depth + 1)))
            elif kind == "MappingStartEvent":
                yield Value(here.line, self._mapping(depth + 1))
            elif kind in ("SequenceEndEvent", "MappingEndEvent"):
                return

    def _scalar(self, event: Any) -> str:
        value: str = event.value
        if event.style:
            return value
        # YAML would silently drop the end of `Fixes #12`. Here a comment needs a space after its `#`.
        end = event.end_mark
        rest = _NOT_A_COMMENT.match(self._lines[end.line], end.column) if end.line < len(self._lines) else None
        return (value + rest[0]).strip() if rest else "" if value in _NOTHING else value

    def _mapping(self, depth: int) -> dict[str, Value]:
        found: dict[str, Value] = {}
        parts = self.values(depth)
        for key in parts:
            if not isinstance(key.data, str):
                raise key.error("a field's name must be plain text", _QUOTE_IT)
            if key.data.lower() in found or key.data in found:
                raise key.error(f"'{key.data}' is given twice", "keep one of the two")
            found[key.data] = Value(key.line, next(parts).data)
        return found


def fields(value: Value, what: str) -> dict[str, Value]:
    """Return the fields of a mapping by their names in lower case. `what` names the mapping in errors."""
    if value.data and not isinstance(value.data, dict):
        raise value.error(f"{what} must be made of 'field: value' lines", "a note goes indented under 'note: |'")
    found: dict[str, Value] = {}
    for key, item in value.data.items() if isinstance(value.data, dict) else ():
        if found.setdefault(key.strip().lower(), item) is not item:
            raise item.error(f"'{key}' is given twice", "keep one of the two")
    return found


def text(value: Value, field: str) -> str:
    if isinstance(value.data, str):
        return value.data
    if isinstance(value.data, dict) and len(value.data) == 1:
        # YAML reads the list item `Ask: why` as a mapping.
        ((key, item),) = value.data.items()
        return f"{key}: {text(item, field)}".rstrip()
    if value.data:
        raise value.error(f"'{field}' must be a text", _QUOTE_IT)
    return ""


def items(value: Value) -> list[Value]:
    return value.data if isinstance(value.data, list) else [value] if value.data else []


def texts(value: Value, field: str) -> list[str]:
    """Return the items of a list, or of a text that has one item on each line."""
    if isinstance(value.data, str):
        found = [_BULLET.sub("", line.strip()) for line in value.data.split("\n")]
    else:
        found = [text(item, field).strip() for item in items(value)]
    return list(filter(None, found))


def prose(value: Value) -> str:
    """Return any value as a text, with nothing left out."""
    if isinstance(value.data, str):
        return value.data.strip()
    if isinstance(value.data, list):
        return "\n".join(f"- {prose(item)}" for item in value.data)
    return "\n".join(f"{key}: {prose(item)}" for key, item in value.data.items())


def dump(value: object) -> str:
    """Write a value as YAML that `load` reads back.

    A text of several lines is set as a block, and a tuple on one line.
    """
    import yaml

    def node(item: object) -> yaml.Node:
        tag = "tag:yaml.org,2002:"
        if isinstance(item, dict):
            return yaml.MappingNode(
                tag + "map", [(node(key), node(each)) for key, each in item.items()], flow_style=False
            )
        if isinstance(item, list | tuple):
            return yaml.SequenceNode(tag + "seq", list(map(node, item)), flow_style=isinstance(item, tuple))
        if isinstance(item, int):
            return yaml.ScalarNode(tag + type(item).__name__, str(item).lower())
        said = str(item)
        is_plain = said.replace("\n", "").isprintable()
        return yaml.ScalarNode(tag + "str", said, style='"' if not is_plain else "|" if "\n" in said else None)

    def serialized(item: object) -> str:
        written: str = yaml.serialize(node(item), Dumper=yaml.CSafeDumper, allow_unicode=True, width=1 << 30)
        return written.removesuffix("...\n")

    def field(key: str, item: object) -> str:
        # The library sets a list flush with its key. Lines pasted from the docs' examples need it indented.
        first, _, rest = serialized({key: item}).partition("\n")
        return f"{first}\n{re.sub('(?m)^(?=.)', '  ', rest) if isinstance(item, list) else rest}"

    return "".join(starmap(field, value.items())) if isinstance(value, dict) and value else serialized(value)
