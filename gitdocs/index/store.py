"""Outlines by blob: parsed once, however many paths, branches and worktrees hold the blob."""

import os
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec

from gitdocs.git import attributes, ignoring, worktree
from gitdocs.git.attributes import Attributes
from gitdocs.git.changes import changes
from gitdocs.git.hashing import Hashed, Stamp
from gitdocs.git.repo import Repo
from gitdocs.git.staging import Staging, read_staging
from gitdocs.git.uncommitted import READ_LIMIT
from gitdocs.model.outline import Outline
from gitdocs.model.paths import is_under
from gitdocs.model.recent import Recent
from gitdocs.model.snapshot import FileChange, Snapshot
from gitdocs.model.version import NO_GRAMMAR, Spot, Version
from gitdocs.sql import Database, open_cache, open_state
from gitdocs.syntax import registry

if TYPE_CHECKING:
    from gitdocs.match.items import Matching
    from gitdocs.syntax.pool import Job, Parsers

File = tuple[str, str]
"""A path and its blob."""
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much is done, and how much there is."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS outlines (
    blob TEXT, extractor TEXT, skipped TEXT, outline BLOB, refs BLOB, UNIQUE (blob, extractor));
CREATE INDEX IF NOT EXISTS skipped_outlines ON outlines (blob) WHERE skipped IS NOT NULL
"""
_STORE = "INSERT OR REPLACE INTO outlines VALUES (?, ?, ?, ?, ?)"
_ROWS_A_WRITE = 200
_FILES_A_ROUND = 1000
_MISHAPS = ("the parser ", "parsing it took ")
"""How the reasons begin that may lie with the machine rather than with the file."""
_FIRST_RETRY_SECONDS = 60
_LAST_RETRY_SECONDS = 7 * 24 * 3600
_SPARE_OUTLINES = 5000
"""Outlines of past versions that the cache keeps beyond twice the number of current files."""
_SPARE_DRAFTS = 100
"""Replaced drafts that keep their outlines, since a scan compares with what it last saw."""

_decode_outline = msgspec.msgpack.Decoder(Outline).decode


class Index:
    def __init__(self, repo: Repo, progress: Progress | None = None) -> None:
        self.repo = repo
        self.progress: Progress = progress or (lambda *_: None)
        self.parsed = 0
        """How many blobs have been parsed."""
        self.cache_in_memory = False
        self._attributes: dict[str, Attributes] = {}
        self._untracked_attributes: list[str] | None = None
        self._excluded: dict[str, bool] = {}
        self._versions: Recent[File, Version] = Recent(100_000, lambda version: len(version.entities) + 10)
        self.matched: Recent[str, tuple[object, Matching]] = Recent(20_000, lambda it: len(it[1].new) + 10)
        """By path: the versions in HEAD and in the working tree that were last matched, and the result."""
        self.changed_words: Recent[object, tuple[set[str], set[str]]] = Recent(
            300_000, lambda it: sum(map(len, it)) + 9
        )
        """By pair of blobs, for steps that overlap."""
        self._sources: Recent[str, bytes] = Recent(16 << 20, len)
        self._replaced: list[str] = []
        self._readers: list[Database] = []

    @cached_property
    def db(self) -> Database:
        """The cache."""
        return open_cache(self.repo.home, self.cache_in_memory).tables(_SCHEMA)

    @cached_property
    def state(self) -> Database:
        """What only this clone knows, and cannot work out again."""
        return open_state(self.repo.local_dir)

    @cached_property
    def _parsers(self) -> "Parsers":
        from gitdocs.syntax.pool import Parsers

        return Parsers()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One view of the cache on disk, through a connection of its own: SQLite lets nobody write from an old view."""
        readers = self._readers
        db = readers.pop() if readers else Database(self.db.path, durable=False)
        try:
            with db.transaction(write=False):
                yield db
        finally:
            if readers is self._readers:
                readers.append(db)
            else:
                db.close()

    def close(self, *parts: str) -> None:
        readers, self._readers = self._readers, []
        for db in readers:
            db.close()
        for part in parts or ("_parsers", "db", "state"):
            if part in self.__dict__:
                self.__dict__.pop(part).close()

    def is_replaced(self) -> bool:
        """Whether another process deleted or rebuilt a database that is open here."""
        return any(self.__dict__[part].is_replaced() for part in ("db", "state") if part in self.__dict__)

    def forget_settings(self) -> None:
        """For a long-lived process, when git's config or attributes may have changed."""
        self.repo.reload_settings()
        self._attributes.clear()
        self._excluded.clear()
        self._versions.clear()

    def forget(self, files: Iterable[File], current: Collection[str | None]) -> None:
        """Free the memory of drafts that later saves replaced and, unless they are `current` again, their outlines."""
        for file in files:
            self._versions.drop(file)
            self._sources.drop(file[1])
            self._replaced.append(file[1])
        if len(self._replaced) >= 2 * _SPARE_DRAFTS:
            old, self._replaced = self._replaced[:-_SPARE_DRAFTS], self._replaced[-_SPARE_DRAFTS:]
            self.db.among("DELETE FROM outlines WHERE blob IN ?*", list(set(old).difference(current, self._replaced)))

    def parse_key(self) -> str:
        """Changes with whatever, besides their content, decides how files are parsed: grammars and attributes."""
        # Installing or removing a grammar changes the folder that holds every package.
        packages = os.stat(os.path.dirname(msgspec.__path__[0])).st_mtime_ns
        if self._untracked_attributes is None:
            self._untracked_attributes = attributes.untracked_attribute_files(self.repo)
        return (
            f"{packages} {attributes.checksum(self.repo, self._staging().attribute_files, self._untracked_attributes)}"
        )

    def setup(self) -> str:
        """Changes with whatever, besides the commits themselves, changes what is found in a history."""
        about = [self.parse_key(), *self.repo.replacements]
        for name in ("shallow", "info/grafts"):
            with suppress(FileNotFoundError), open(os.path.join(self.repo.common_dir, name), "rb") as file:
                about.append(f"{crc32(file.read()):08x}")
        return " ".join(about)

    def _staging(self) -> Staging:
        name = f"staging {self.repo.worktree}"
        known = self.db.get(name, Staging)
        if (staging := read_staging(self.repo, known)) != known:
            self.db.set(name, staging)
        return staging

    def transaction(self) -> AbstractContextManager[None]:
        return self.db.transaction()

    def working_tree(self, previous: Snapshot | None = None, saved: Collection[str] = ()) -> Snapshot:
        name = f"hashed {self.repo.worktree}"
        before: Hashed = self.db.get(name, dict[str, tuple[Stamp, str]]) or {}
        hashed = dict(before)
        snapshot = worktree.working_tree(self.repo, self._staging(), hashed, previous, saved)
        self._untracked_attributes = list(filter(attributes.is_attributes_file, snapshot.overlay))
        if hashed != before:
            self.db.set(name, hashed)
        return snapshot

    def changes(self, old: Snapshot, new: Snapshot) -> list[FileChange]:
        return changes(self.repo, old, new)

    def attributes(self, paths: Collection[str]) -> dict[str, Attributes]:
        if unknown := {path for path in paths if path not in self._attributes}:
            self._attributes.update(attributes.attributes(self.repo, unknown))
        return {path: self._attributes[path] for path in paths}

    def languages(self, paths: Collection[str]) -> dict[str, str | None]:
        return {path: registry.language_of(path, about.language) for path, about in self.attributes(paths).items()}

    def in_scope(self, paths: Iterable[str]) -> list[str]:
        """Those inside `tdocs.scanRoot` and outside `tdocs.exclude`."""
        roots = [_folder(root) for root in self.repo.settings("tdocs.scanroot")]
        paths = [path for path in paths if is_under(path, roots)]
        if not (patterns := self.repo.settings("tdocs.exclude")):
            return paths
        if unknown := [path for path in paths if path not in self._excluded]:
            matched = ignoring.matching(self.repo, patterns, unknown)
            self._excluded.update((path, path in matched) for path in unknown)
        return [path for path in paths if not self._excluded[path]]

    def scope(self) -> list[str]:
        """Changes with whatever decides which paths are `indexed`, and in which language."""
        hidden = sorted(self.repo.hidden) if self.repo.is_partial else []
        sparse = [f"{crc32(msgspec.msgpack.encode(hidden)):08x}"] if hidden else []
        roots, patterns = map(self.repo.settings, ("tdocs.scanroot", "tdocs.exclude"))
        return [self.parse_key(), *roots, "", *patterns, *sparse]

    def indexed(self, paths: Iterable[str]) -> list[str]:
        """Those that are parsed in bulk: in scope, in a known language, and neither generated nor vendored."""
        paths = self.in_scope(paths)
        if self.repo.is_partial:  # Indexing must not download what a sparse checkout was made to leave out.
            paths = [path for path in paths if not self.repo.is_hidden(path)]
        return [
            path for path, language in self.languages(paths).items() if language and not self._attributes[path].foreign
        ]

    def sources(self, snapshot: Snapshot, under: Iterable[str] = ()) -> dict[str, str]:
        files = self.repo.files(snapshot, under)
        return {path: files[path] for path in sorted(self.indexed(files))}

    def read(self, blob: str) -> bytes:
        """A blob's text. One that is too large to look into reads as its id, which tells it from every other."""
        source = self._sources.get(blob)
        if source is None:
            if not self.is_readable(blob):
                return _stand_in(blob)  # It is not remembered, as the blob may yet be fetched.
            source = self._sources.put(blob, self.repo.objects.read(blob))
        return source

    def version(self, path: str, blob: str) -> Version:
        return self._versions.get((path, blob)) or self.versions([(path, blob)])[0]

    def versions(self, files: Iterable[File]) -> list[Version]:
        files = list(files)
        found = {file: version for file in files if (version := self._versions.get(file))}
        wanted = [file for file in dict.fromkeys(files) if file not in found]
        self.repo.objects.need(blob for _, blob in wanted)
        for file, data in zip(wanted, self._column("outline", wanted), strict=True):
            outline = _decode_outline(data) if data else NO_GRAMMAR
            found[file] = self._versions.put(file, Version(*file, outline, self.read))
        return [found[file] for file in files]

    def naming(self, files: dict[str, str], word: str) -> list[Version]:
        """Those of `files` that may have an entity with `word` in its name. The others are not parsed."""
        needle = word.encode()
        query = "SELECT blob, max(instr(outline, ?)) FROM outlines WHERE blob IN ?* GROUP BY blob"
        known = dict(self.db.among(query, list(files.values()), needle))
        self.repo.objects.need(blob for blob in files.values() if blob not in known)
        return self.versions(f for f in files.items() if (known[f[1]] if f[1] in known else needle in self.read(f[1])))

    def references(self, files: Iterable[File]) -> list[bytes]:
        """The unresolved references of each file, as the syntax layer packed them."""
        return self._column("refs", list(files))

    def parse_all(self, files: Sequence[File], references: bool = True) -> None:
        """Make sure that the cache has these files' outlines, and their references."""
        for start in range(0, len(files), _FILES_A_ROUND):
            self._column(
                "refs" if references else "outline", files[start : start + _FILES_A_ROUND], (start, len(files))
            )

    def content_hash(self, blob: str) -> str:
        """The SHA-256 of a blob of any size. It is empty where only the blob's id was kept."""
        from gitdocs.git.blobs import digests
        from gitdocs.match.hashes import content_hash

        source = self.read(blob)
        return content_hash(source) if source != _stand_in(blob) else dict(digests(self.repo, [blob])).get(blob, "")

    def is_intact(self, snapshot: Snapshot) -> bool:
        """Whether a snapshot that was stored earlier still has its commit. Its uncommitted files may be gone."""
        self.repo.objects.never_fetch(snapshot.overlay.values())
        return snapshot.commit is None or self.repo.objects.id_of(snapshot.commit) is not None

    def version_of(self, spot: Spot) -> Version:
        if spot.outline:
            return Version(spot.path, spot.blob, spot.outline, self.read, mended=True)
        return self.version(spot.path, spot.blob)

    def mended(self, version: Version, neighbour: Version) -> Version:
        """`version`, with the damage of a syntax error undone as far as a neighbouring version allows."""
        if not version.outline.damaged or version.mended or neighbour.outline.language != version.outline.language:
            return version
        from gitdocs.syntax.mend import mend

        outline = mend(neighbour.outline, neighbour.source, version.outline, version.source)
        return version if outline == version.outline else Version(version.path, version.blob, outline, self.read, True)

    def as_saved(self, snapshot: Snapshot, version: Version) -> Version:
        """An uncommitted version, which may be half-typed, mended with the committed one."""
        if version.outline.damaged and snapshot.commit and version.path in snapshot.overlay:
            committed = self.repo.objects.blob_at(snapshot.commit, version.path)
            return self.mended(version, self.version(version.path, committed)) if committed else version
        return version

    def version_in(self, snapshot: Snapshot, path: str) -> Version | None:
        blob = self.repo.blob(snapshot, path)
        return self.as_saved(snapshot, self.version(path, blob)) if blob else None

    def _column(self, column: str, files: Sequence[File], part: tuple[int, int] | None = None) -> list[bytes]:
        languages = self.languages([path for path, _ in files])
        links = self.repo.objects.links
        keys = [(blob, "" if blob in links else _extractor(languages[path])) for path, blob in files]
        query = f"SELECT blob, extractor, {column} FROM outlines WHERE blob IN ?* AND {column} IS NOT NULL"
        rows = self.db.among(query, [blob for blob, extractor in keys if extractor]) if keys else []
        found = {(blob, extractor): data for blob, extractor, data in rows}
        missing = {key: file for key, file in zip(keys, files, strict=True) if key[1] and key not in found}
        done, total = part or (0, len(missing))
        for key, outline, references in self._parse(missing, languages, column == "refs") if missing else ():
            found[key] = outline if column == "outline" else references
            self.progress("Indexing", done := done + 1, total)
        return [found.get(key, b"") for key in keys]

    def _parse(
        self, files: dict[tuple[str, str], File], languages: dict[str, str | None], references: bool
    ) -> Iterator[tuple[tuple[str, str], bytes, bytes | None]]:
        from gitdocs.syntax.pool import Job

        self.repo.objects.need(blob for _, blob in files.values())
        keys: deque[tuple[str, str]] = deque()
        unreadable = []

        def jobs() -> "Iterator[Job]":
            for key, (path, blob) in files.items():
                if (source := self.read(blob)) != _stand_in(blob):
                    keys.append(key)
                    yield Job(languages[path] or "", source, path, references)
                else:
                    unreadable.append(key)

        rows: list[tuple[object, ...]] = []
        with closing(self._parsers.parse(jobs())) as results:
            for parsed in results:
                self.parsed += 1
                key, outline = keys.popleft(), msgspec.msgpack.encode(parsed.outline)
                found = parsed.references or b"" if references else None
                rows.append((*key, parsed.outline.skipped or None, outline, found))
                if len(rows) == _ROWS_A_WRITE:
                    self._store(rows)
                yield key, outline, found
        for key in unreadable:
            path, blob = files[key]
            too_large = self.repo.objects.is_oversized(blob) or self.repo.objects.id_of(blob)
            reason = f"it is larger than {READ_LIMIT >> 20} MiB" if too_large else "this clone lacks it"
            outline = msgspec.msgpack.encode(Outline(languages[path] or "", skipped=reason))
            if too_large:
                rows.append((*key, reason, outline, b""))
            yield key, outline, b""
        self._store(rows)

    def _store(self, rows: list[tuple[object, ...]]) -> None:
        if rows:
            with self.transaction():
                self.db.executemany(_STORE, rows)
            rows.clear()

    def start_parser(self, language: str) -> None:
        """Pay now for starting a worker and loading a grammar."""
        from gitdocs.syntax.pool import Job

        list(self._parsers.parse([Job(language, b"\n", "", references=True)]))

    def expect(self, saved: str) -> None:
        """Begin on a file while git hashes it. Its outline comes first, and can be used while the rest is read."""
        if registry.language_of(saved) and (text := worktree.plain_text(self.repo, saved)) and self.indexed([saved]):
            from gitdocs.syntax.pool import Job

            language = self.languages([saved])[saved] or ""
            self._parsers.expect(Job(language, text, saved, references) for references in (False, True))

    def is_readable(self, blob: str) -> bool:
        """Whether the blob is here, and small enough to be read."""
        size = self.repo.objects.size(blob)
        return size is not None and size <= READ_LIMIT

    def mishaps_have_passed(self) -> bool:
        """Whether a file on which the parser crashed or ran out of time parses now. Ever more seldom, it is tried."""
        rows = self.db.execute("SELECT blob, extractor, skipped FROM outlines WHERE skipped IS NOT NULL").fetchall()
        mishaps = [(blob, extractor) for blob, extractor, reason in rows if reason.startswith(_MISHAPS)]
        if not mishaps:
            return False
        due, pause = self.db.get("retry", tuple[float, float]) or (None, _FIRST_RETRY_SECONDS / 10)
        if due is not None and time.time() < due:
            return False
        pause = min(10 * pause, _LAST_RETRY_SECONDS)
        self.db.set("retry", (time.time() + pause, pause))
        if due is None:
            return False
        from gitdocs.syntax.pool import Job

        here = [(blob, extractor) for blob, extractor in mishaps if self.repo.objects.id_of(blob)]
        jobs = (Job(extractor.split()[0], self.read(blob), "", True) for blob, extractor in here)
        with closing(self._parsers.parse(jobs)) as results:
            return any(not parsed.outline.skipped for parsed in results)

    def skipped_blobs(self) -> list[str]:
        return [blob for (blob,) in self.db.execute("SELECT blob FROM outlines WHERE skipped IS NOT NULL")]

    def trim(self, current: Callable[[], Collection[str]]) -> None:
        """Keep the cache bounded as history grows: drop the oldest outlines of blobs that are not `current`."""
        newest = self.db.execute("SELECT max(rowid) FROM outlines").fetchone()[0] or 0
        if newest - (self.db.get("trimmed", int) or 0) < _SPARE_OUTLINES // 2:
            return
        blobs = list(current())
        past = "SELECT rowid FROM outlines WHERE blob NOT IN ?* ORDER BY rowid DESC LIMIT -1 OFFSET"
        with self.transaction():
            self.db.among(f"DELETE FROM outlines WHERE rowid IN ({past} {len(blobs) + _SPARE_OUTLINES})", blobs)
            self.db.set("trimmed", newest)


def _stand_in(blob: str) -> bytes:
    return b"\0" + blob.encode()


def _extractor(language: str | None) -> str:
    return f"{language} {registry.extractor_version(language)}" if language else ""


def _folder(setting: str) -> str:
    return "/".join(part for part in setting.split("/") if part not in ("", "."))
