"""The registry of commands, which the command line, HTTP and MCP all run.

A command is registered by having a file in a feature's `commands` folder. `inbox_save.py` holds `InboxSaveCommand`.
"""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from gitdocs.features.command import Command, Spelling, Style
from gitdocs.model.errors import TdocsError, did_you_mean

Table = Mapping[str, type[Command]]

_FEATURES = os.path.join(os.path.dirname(__file__), "features")


class Argument(NamedTuple):
    """One field of a command, as its annotations declare it."""

    field: str
    name: str
    """Its name in JSON."""
    default: object
    description: str | None
    spelling: Spelling | None
    """None if the command line does not take it."""
    item_type: object
    is_list: bool
    minimum: float | None

    @property
    def is_required(self) -> bool:
        return self.default is msgspec.NODEFAULT


@cache
def _modules() -> dict[str, str]:
    """Find the commands without importing them, so that the command line pays only for the one that it runs."""
    return {
        file.removesuffix(".py").rstrip("_"): f"gitdocs.features.{feature}.commands.{file.removesuffix('.py')}"
        for feature in sorted(os.listdir(_FEATURES))
        if os.path.isdir(folder := os.path.join(_FEATURES, feature, "commands"))
        for file in sorted(os.listdir(folder))
        if file.endswith(".py") and not file.startswith("_")
    }


def names() -> list[str]:
    return sorted(_modules())


def load(name: str) -> type[Command]:
    command: type[Command] = getattr(import_module(_modules()[name]), name.title().replace("_", "") + "Command")
    return command


def over_http() -> Table:
    return {name: command for name in names() if (command := load(name)).over_http}


@cache
def arguments_of(command: type[Command]) -> list[Argument]:
    found = []
    for field in msgspec.structs.fields(command):
        item_type, is_list, metas = _unwrap(field.type)
        description = next((meta.description for meta in metas if meta.description), None)
        spelling = next((meta.extra["spelling"] for meta in metas if meta.extra), None)
        minimum = next((meta.ge for meta in metas if meta.ge is not None), None)
        about = (field.default, description, spelling, item_type, is_list, minimum)
        found.append(Argument(field.name, field.encode_name, *about))
    return found


def _unwrap(hint: object) -> tuple[object, bool, list[Meta]]:
    """Return the type of a value or of a list's items, whether it is a list, and all that annotates it."""
    is_list, metas = False, []
    while (origin := get_origin(hint)) in (Annotated, Union, UnionType, tuple):
        hint, *rest = get_args(hint)
        metas += rest if origin is Annotated else []
        is_list = is_list or origin is tuple
    return hint, is_list, metas


def _served(command: type[Command]) -> dict[str, Argument]:
    return {each.name: each for each in arguments_of(command) if not (each.spelling and each.spelling.terminal_only)}


def schema(command: type[Command]) -> dict[str, Any]:
    """Return the arguments that servers take as JSON Schema. Its description is the first paragraph of the help."""
    whole = msgspec.json.schema_components([command])[1][command.__name__]
    properties = {name: whole["properties"][name] for name in _served(command)}
    return {**whole, "properties": properties, "description": (command.__doc__ or "").split("\n\n")[0]}


def prepare(name: str, given: Iterable[tuple[str, object]], table: Table) -> Command:
    """Check a server's request, which is the pairs of a JSON object or of a URL's query.

    A list may be given as its one item or by repeating its name, a number or a flag as text, and a flag with no value.
    """
    if name not in table:
        raise TdocsError(f"unknown command '{name}'", did_you_mean(name, table, f"the commands are {', '.join(table)}"))
    known = _served(table[name])
    usage = f"its arguments are {', '.join(known)}" if known else "it takes no arguments"
    values: dict[str, Any] = {}
    for key, value in given:
        if value is None:
            continue
        argument = _meant_by(key, known)
        if argument is None:
            raise TdocsError(f"{name} has no argument '{key}'", did_you_mean(key, known, usage))
        if argument.is_list:
            values.setdefault(argument.name, []).extend(value if isinstance(value, list | tuple) else [value])
        elif argument.name in values:
            raise TdocsError(f"{name} takes '{argument.name}' only once")
        else:
            values[argument.name] = True if argument.item_type is bool and value == "" else value
    try:
        return msgspec.convert(values, table[name], strict=False)
    except msgspec.ValidationError as error:
        raise TdocsError(f"{name}: {error}".replace("`$.", "`"), usage) from None


def _meant_by(key: str, known: Mapping[str, Argument]) -> Argument | None:
    """A name may be singular or plural. Where no argument is called `target`, that word means the main subject."""
    if name := next((name for name in (key, key + "s", key.removesuffix("s")) if name in known), None):
        return known[name]
    styles = (Style.AFTER_DASHES, Style.POSITIONAL) if key == "target" else ()
    subjects = (each for style in styles for each in known.values() if each.spelling and each.spelling.style is style)
    return next(subjects, None)
