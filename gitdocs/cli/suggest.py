"""What could be meant by the beginning of an argument, for completion in a shell. Each has a short description."""

import os
import re

from gitdocs.features.changes.commands.entities import EntitiesCommand
from gitdocs.model.text import from_os, to_os
from gitdocs.workspace.workspace import Workspace

Suggestions = dict[str, str]

_MAX_NOTES = 200
_SHORT_ID = 8


def paths(typed: str) -> Suggestions:
    folder, name = os.path.split(typed)
    if not os.path.isdir(to_os(folder) or "."):
        return {}
    with os.scandir(to_os(folder) or ".") as listed:
        found = [from_os(entry.name) + "/" * entry.is_dir() for entry in listed]
    shown = (each for each in found if each.startswith(name) and (name or not each.startswith(".")))
    return {os.path.join(folder, each): "" for each in sorted(shown)}


def targets(ws: Workspace, typed: str) -> Suggestions:
    """Suggest files and, once one is named in full, what is in it."""
    file = next((typed[: cut.start()] for cut in re.finditer("[:#]|$", typed) if _is_file(typed[: cut.start()])), None)
    found = paths(typed)
    if file is not None:
        inside = EntitiesCommand((file,)).run(ws).entities
        return found | {file + place.target.removeprefix(place.path): place.kind for place in inside}
    if len(found) == 1 and _is_file(only := next(iter(found))):
        # With a second choice the shell adds no space after the file's name.
        return targets(ws, only)
    return found


def _is_file(path: str) -> bool:
    return os.path.isfile(to_os(path))


def notes(ws: Workspace, typed: str) -> Suggestions:
    entries = ws.catalog().notes(ws.catalog().starting_with(typed, limit=_MAX_NOTES))
    texts = {
        note[: max(_SHORT_ID, len(typed))]: entry.text or entry.summary or "card" for note, entry in entries.items()
    }
    return {note: text.partition("\n")[0][:60] for note, text in texts.items()}


def revisions(ws: Workspace, typed: str) -> Suggestions:
    start = typed[: typed.rfind("..") + 2] if ".." in typed else ""
    refs = (ref for kind in ("heads", "remotes", "tags") for ref in ws.repo.refs(f"refs/{kind}/"))
    return {start + name: "" for name in ["HEAD", *(ref.split("/", 2)[2] for ref in refs)]}
