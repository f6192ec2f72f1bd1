"""Reading a `.tdocs` folder, all of it before anything is done with it."""

import json
import os
import re
import stat
from collections.abc import Callable

from msgspec.structs import replace

from gitdocs.features.exchange.folder import documents, stanzas, values
from gitdocs.features.exchange.folder.dates import moment
from gitdocs.features.exchange.folder.documents import Document, FieldValue, FolderNote
from gitdocs.features.exchange.folder.values import Value, naming
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os, user_text
from gitdocs.notes import records
from gitdocs.notes.records import Record

MAX_FILE_BYTES = 128 << 20
MAX_FOLDER_BYTES = 1 << 30
MAX_FILES = 1_000_000

KINDS = ("meta", "tags", "notes", "records")
_HASH = re.compile(r"[0-9a-f]{6,64}")


def locate(path: str) -> str:
    """Return the `.tdocs` folder that the user means. They may also name the folder that holds it."""
    for folder in (path, os.path.join(path, ".tdocs")):
        if os.path.isdir(os.path.join(folder, "db")) and (folder != path or not _holds_one(path)):
            return folder
    if not os.path.isdir(path):
        raise TdocsError(f"there is no folder '{from_os(path)}'", "name a .tdocs folder")
    if os.path.isfile(os.path.join(path, "index.json")):
        return path  # Git keeps no empty db/.
    raise TdocsError(f"'{from_os(path)}' is no .tdocs folder: it has no db/", "name the folder that holds db/*.meta")


def _holds_one(path: str) -> bool:
    return os.path.isdir(os.path.join(path, ".tdocs", "db"))


def read_text(path: str) -> str:
    """Read a plain file.

    A link is refused: in a folder that came with a clone, it could bring any file of this machine into a note.
    """
    about = os.lstat(path)
    if not stat.S_ISREG(about.st_mode):
        raise TdocsError(f"{from_os(path)} is a link or otherwise no plain file", "put the file itself there")
    if about.st_size > MAX_FILE_BYTES:
        raise TdocsError(f"{from_os(path)} is larger than {MAX_FILE_BYTES >> 20} MiB, which is the limit", "split it")
    with open(path, "rb") as file:
        return user_text(file.read(), from_os(path))


def read_json(folder: str, name: str) -> dict[str, object]:
    """Read a JSON object from a file of the folder. It is empty if the file is missing or blank."""
    path = os.path.join(folder, name)
    source = read_text(path) if os.path.lexists(path) else ""
    with naming(from_os(path)):
        try:
            found = json.loads(source, parse_int=str, parse_float=str) if source.strip() else {}
        except json.JSONDecodeError as error:
            raise TdocsError(f"line {error.lineno}: not JSON: {error.msg}", "mend the file, or delete it") from None
        except RecursionError:
            found = None
        if not isinstance(found, dict):
            raise TdocsError("line 1: this is no JSON object", "mend the file, or delete it")
    return found


def read(folder: str, progress: Callable[[str, int, int], None]) -> list[Document]:
    indexed, groups = _indexed_paths(folder), _groups(os.path.join(folder, "db"))
    found = []
    for done, (name, files) in enumerate(sorted(groups.items()), 1):
        found.append(_Reader(name, files).document(indexed))
        progress("Reading", done, len(groups))
    return found


def _indexed_paths(folder: str) -> dict[str, list[str]]:
    """Map each hash to the paths that `index.json` and `paths.json` give for it."""
    index, reverse = read_json(folder, "index.json"), read_json(folder, "paths.json")
    version = str(index.get("version") or "1")
    if version.split(".")[0] != "1":
        source = from_os(os.path.join(folder, "index.json"))
        raise TdocsError(f"{source}: the format has version {version[:20]}", "only version 1 can be read")

    def table(value: object) -> dict[str, object]:
        return value if isinstance(value, dict) else {}

    pairs: list[tuple[object, object]] = [
        (table(it).get("path"), key) for key, it in table(index.get("by_hash")).items()
    ]
    pairs += [*table(index.get("by_path")).items(), *table(reverse.get("by_path", reverse)).items()]
    found: dict[str, list[str]] = {}
    for path, key in pairs:
        if isinstance(path, str) and isinstance(key, str):
            found.setdefault(key.strip().lower(), []).append(path.encode(errors="replace").decode())
    return found


def _groups(db: str) -> dict[str, dict[str, str]]:
    """Return the paths of the files in `db/`, by their name without the extension and then by the extension."""
    if os.path.islink(db):
        raise TdocsError(f"{from_os(db)} is a link", "name the folder that really holds db/")
    found: dict[str, dict[str, str]] = {}
    size = 0
    for count, name in enumerate(sorted(os.listdir(db)) if os.path.isdir(db) else (), 1):
        stem, _, kind = from_os(name).lower().rpartition(".")
        if kind not in KINDS or not stem or stem.startswith("."):
            continue
        path = os.path.join(db, name)
        if (other := found.setdefault(stem, {}).setdefault(kind, path)) != path:
            raise TdocsError(f"{from_os(path)} and {from_os(other)} differ only in letter case", "keep one of the two")
        size += os.lstat(path).st_size
        if size > MAX_FOLDER_BYTES or count > MAX_FILES:
            limit = f"{MAX_FILES:,} files or {MAX_FOLDER_BYTES >> 30} GiB"
            raise TdocsError(f"{from_os(db)} holds more than {limit}, which is the limit", "split it")
    return found


def tags_in(source: str) -> tuple[str, ...]:
    """Return the tags of a `.tags` file, which has one on each line or commas between them."""
    lines = (line for line in source.split("\n") if not line.lstrip().startswith("# "))
    return tuple(documents.said("tags", Value(1, "\n".join(lines))))


class _Reader:
    """Reads the files in `db/` that share one name into a document."""

    def __init__(self, name: str, files: dict[str, str]) -> None:
        self._name = name
        self._files = files
        self._source = from_os(files.get("meta") or next(iter(files.values())))
        self._facts: dict[str, str] = {}
        self._paths: list[str] = []
        self._fields: dict[str, FieldValue] = {}
        self._sources: dict[str, str] = {}
        self._ids: tuple[str, ...] = ()
        self._private = False
        self._notes: list[FolderNote] = []

    def document(self, indexed: dict[str, list[str]]) -> Document:
        if "records" in self._files and "notes" not in self._files:
            raise TdocsError(f"{from_os(self._files['records'])} has no .notes file beside it", "export it again")
        for kind in ("meta", "notes"):
            if path := self._files.get(kind):
                source = read_text(path)
                with naming(from_os(path)):
                    if kind == "meta" and not source.strip():
                        raise TdocsError("line 1: the file is empty", "restore it, or delete it")
                    given = stanzas.read(source) if kind == "meta" else values.fields(values.load(source), "the file")
                    for key, value in given.items():
                        self._take(key, value, from_os(path))
        if (path := self._files.get("tags")) and (tags := tags_in(read_text(path))):
            self._set("tags", tags, from_os(path))
        facts, name = self._facts, self._name.partition("-")[0]
        short = facts.get("hash") or facts.get("content_hash") or (name if _HASH.fullmatch(name) else "")
        full = facts.get("content_hash", "")
        paths = list(dict.fromkeys(filter(None, [facts.get("current_path"), *indexed.get(short, ()), *self._paths])))
        if not short and not paths:
            raise TdocsError(f"{self._source}, line 1: there is neither a hash nor a path", "add 'current_path: …'")
        private = self._private
        return Document(
            source=self._source,
            sha256=full if full.startswith(short) else short,
            paths=paths,
            created=facts.get("created") or facts.get("first_seen", ""),
            updated=facts.get("updated", ""),
            supersedes=facts.get("supersedes", ""),
            card=FolderNote(
                source=self._source, fields=self._fields, sources=self._sources, ids=self._ids, private=private
            ),
            notes=[replace(note, private=True) for note in self._notes] if private else self._notes,
            records=self._records(),
        )

    def _take(self, key: str, value: Value, file: str) -> None:
        source, name = f"{file}, line {value.line}", documents.field_name(key)
        if key in stanzas.FACTS:
            self._fact(key, value)
        elif key == "cards":
            self._ids = documents.ids(value)
        elif key == "private":
            self._private |= documents.flag(value)
        elif key in ("notes", "sections"):
            self._notes += [documents.entry(item, file) for item in values.items(value)]
        elif name == "text":
            self._note(values.prose(value), source)
        elif name:
            self._set(name, documents.said(name, value), source)
        elif prose := values.prose(value):
            # The tool that made the folder lets its users name notes as they like.
            self._note(
                f"{key}:\n{prose}" if "\n" in prose or isinstance(value.data, list) else f"{key}: {prose}", source
            )

    def _fact(self, key: str, value: Value) -> None:
        if key == "paths":
            found = (item.data.get("path") if isinstance(item.data, dict) else item for item in values.items(value))
            self._paths += [values.text(item, key) for item in found if item]
        elif key in ("created", "updated", "first_seen"):
            self._facts.setdefault(key, moment(value, key))
        elif key in ("hash", "content_hash"):
            said = values.text(value, key).strip().lower()
            if said and not _HASH.fullmatch(said):
                raise value.error(f"'{said[:70]}' is no hash", "a hash has 6 to 64 hex digits")
            self._facts[key] = self._facts.get(key) or said
        elif key in ("current_path", "supersedes"):
            self._facts.setdefault(key, values.text(value, key))

    def _note(self, text: str, source: str) -> None:
        if text:
            self._notes.append(FolderNote(source=source, fields={"text": text}, sources={"text": source}))

    def _set(self, name: str, value: FieldValue, source: str) -> None:
        earlier = self._fields.get(name)
        if isinstance(earlier, tuple) and isinstance(value, tuple):
            value = tuple(dict.fromkeys(earlier + value))
        elif earlier and value and earlier != value:
            if name != "summary":
                raise TdocsError(f"'{name}' differs from that in {self._sources[name]}", "keep one of the two")
            value = f"{earlier}\n\n{value}"
        self._fields[name], self._sources[name] = value or earlier or value, source

    def _records(self) -> dict[str, list[Record]]:
        found: dict[str, list[Record]] = {}
        path = self._files.get("records")
        for number, line in enumerate(read_text(path).split("\n") if path else (), 1):
            if not line.strip():
                continue
            if (record := records.parse(line.strip().encode())) is None:
                raise TdocsError(
                    f"{from_os(path or '')}, line {number}: this is no record that this version can read",
                    "export it again; edits belong in the .notes file",
                )
            found.setdefault(record.note, []).append(record)
        return found
