"""Writing a `.tdocs` folder. `config.json` lists what was written, so that nobody else's file is ever replaced."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256

from gitdocs import disk
from gitdocs.features.exchange.folder import stanzas
from gitdocs.features.exchange.folder.read import KINDS, MAX_FILE_BYTES, read_json, read_text, tags_in
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os

GENERATOR = "git-tdocs"
CONFIG = "config.json"

_OWN_NAME = re.compile(rf"db/[0-9a-f-]+\.(?:{'|'.join(KINDS)})|index\.json|paths\.json|history\.log|\.gitignore")


def meta(fields: Mapping[str, object], paths: Iterable[tuple[str, str]]) -> str:
    lines = [f"{key}: {stanzas.scalar(str(value))}".rstrip() for key, value in fields.items()]
    lines += ["paths:", *(f"  - path: {stanzas.scalar(path)}\n    seen: {seen}" for path, seen in paths)]
    return "".join(line + "\n" for line in lines)


def tags(given: Sequence[str]) -> str:
    """Return the text of a `.tags` file, with one tag on each line.

    A tag that would not read back from there is only in the `.meta` file.
    """
    return "".join(tag + "\n" for tag in given if tag.isprintable() and tags_in(tag) == (tag,))


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def settings_of(folder: str) -> dict[str, object]:
    """Return the settings in a folder's `config.json`. They are empty unless an export wrote the folder."""
    config = read_json(folder, CONFIG)
    return config if config.get("generator") == GENERATOR else {}


def write(folder: str, files: Mapping[str, str], settings: Mapping[str, object], force: bool, private: bool) -> int:
    """Write the files, and return how many files of an earlier export were removed.

    Everything is checked before anything is written.
    """
    for path in (folder, os.path.join(folder, "db")):
        if os.path.lexists(path) and (not os.path.isdir(path) or (path != folder and os.path.islink(path))):
            raise TdocsError(f"'{from_os(path)}' is no folder", "export to a new or empty folder")
    for name, text in files.items():
        if len(text.encode()) > MAX_FILE_BYTES:
            raise TdocsError(f"{name} would be larger than {MAX_FILE_BYTES >> 20} MiB, which is the limit")
    earlier, wanted = _earlier(folder), {name: _digest(text) for name, text in files.items()}
    present = {
        name: _digest(read_text(path))
        for name in sorted(earlier.keys() | files.keys())
        if os.path.lexists(path := os.path.join(folder, name))
    }
    for name, digest in present.items():
        if name not in earlier:
            raise _foreign(folder, name)
        if not force and digest not in (*earlier[name].split(), wanted.get(name)):
            raise TdocsError(
                f"{from_os(os.path.join(folder, name))} was edited since it was exported",
                f"take the edits in with 'git tdocs import {from_os(folder)}'; then, or to drop them, use --force",
            )

    def record(digests: Mapping[str, str]) -> None:
        config = {"version": "1.0", "generator": GENERATOR, **settings, "files": dict(sorted(digests.items()))}
        _replace(os.path.join(folder, CONFIG), as_json(config), private)

    os.makedirs(os.path.join(folder, "db"), exist_ok=True)
    # Both versions count as ours meanwhile, so an export that is cut short can be run again.
    record({name: f"{present.get(name, '')} {wanted.get(name, '')}" for name in present.keys() | wanted.keys()})
    for name in sorted(files):  # The sort puts .gitignore first.
        if present.get(name) != wanted[name] or private:
            _replace(os.path.join(folder, name), files[name], private)
    stale = sorted(present.keys() - files.keys(), reverse=True)
    for name in stale:
        os.unlink(os.path.join(folder, name))
    record(wanted)
    return len(stale)


def _earlier(folder: str) -> dict[str, str]:
    """Return the files of the last export, each with its digests."""
    if not os.path.lexists(os.path.join(folder, CONFIG)):
        return {}
    if not (settings := settings_of(folder)):
        raise _foreign(folder, CONFIG)
    listed = settings.get("files")
    return {
        name: str(digests)
        for name, digests in (listed.items() if isinstance(listed, dict) else ())
        if _OWN_NAME.fullmatch(name)
    }


def _foreign(folder: str, name: str) -> TdocsError:
    return TdocsError(
        f"{from_os(os.path.join(folder, name))} was not written by an export, and is not overwritten",
        "export to a new or empty folder",
    )


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _replace(path: str, text: str, private: bool) -> None:
    with disk.replacing(path, private=private) as file:
        file.write(text.encode())
