"""Finding what a folder's notes were written on: by content, old versions included, and then by path."""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from gitdocs.features.exchange.folder.documents import Document, FolderNote
from gitdocs.follow import anchors
from gitdocs.history import journal
from gitdocs.history.versions import Content, Versions
from gitdocs.match.hashes import SHORT, content_hash
from gitdocs.model.anchor import Anchor
from gitdocs.model.errors import TdocsError
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.text import from_os, to_os
from gitdocs.model.version import Spot, Version
from gitdocs.notes.records import RelatedTarget
from gitdocs.workspace import targets
from gitdocs.workspace.paths import as_argument
from gitdocs.workspace.selectors import entities_named
from gitdocs.workspace.workspace import Workspace

_RELATED = re.compile(r"(?:(?:hash:)?([0-9a-fA-F]{6,64})(?::\s+|\s+|\Z))?(.*?)(?: \(([^()]*)\))?", re.DOTALL)
_LONGEST_PATH = 4096


class Source(NamedTuple):
    """The file that an imported document is about, with its content if the repository has or had it."""

    sha256: str
    path: str
    content: Content | None = None
    is_exact: bool = False
    """True if the content is exactly the version that the folder names."""


class SourceFinder:
    def __init__(self, ws: Workspace, folder: str, documents: Sequence[Document], from_root: bool) -> None:
        self._ws = ws
        self._versions = Versions(ws.index, ws.snapshot())
        self._documents = documents
        self._sources: dict[str, Source] = {}
        self._base = ""
        around = from_os(os.path.relpath(os.path.dirname(os.path.realpath(folder)), ws.repo.root))
        if not from_root and around.split("/")[0] not in (".", ".."):
            # Paths start at the directory that holds the folder, unless it was only put there.
            self._base = max((around, ""), key=self._files_found)

    def _files_found(self, base: str) -> int:
        return sum(self._inside(path, base) in self._versions.files for it in self._documents for path in it.paths[:1])

    def _inside(self, written: str, base: str) -> str | None:
        """Return a path from the repository's root, or None if it leads outside.

        Such a path is never opened: git is asked for its content.
        """
        if "\0" in written or len(written) > _LONGEST_PATH:
            return None
        if os.path.isabs(written):
            path = from_os(os.path.relpath(to_os(written), self._ws.repo.root))
        else:
            path = posixpath.normpath(posixpath.join(base, written))
        if "\\" in written and path not in self._versions.files:
            return self._inside(written.replace("\\", "/"), base)
        return None if path.split("/")[0] in (".", "..") else path

    def of(self, document: Document) -> Source:
        if document.source not in self._sources:
            self._sources[document.source] = self._find(document.sha256, document.paths)
        return self._sources[document.source]

    def _find(self, sha256: str, written: Sequence[str]) -> Source:
        paths = [path for each in written if (path := self._inside(each, self._base))]
        name = next(reversed(re.findall(r"[^/\\\0]*[^/\\\0.][^/\\\0]*", written[0][-255:]) if written else []), "")
        source = Source(sha256, paths[0] if paths else name or f"hash-{sha256[:SHORT]}")
        if sha256 and (content := self._by_content(sha256[:SHORT], paths, source.path)):
            return source._replace(content=content, is_exact=True)
        # An earlier path of the file may since have been taken by another file.
        paths = paths[:1] + [path for path in paths[1:] if path not in self._claimed]
        snapshot, files = self._versions.snapshot, self._versions.files
        for path in paths:
            if content := Content(Spot(path, files[path]), snapshot) if path in files else self._versions.last_at(path):
                unix = self._ws.index.blobs.read(content.spot.blob).replace(b"\r\n", b"\n")
                forms = (unix, unix.replace(b"\n", b"\r\n"))
                return source._replace(
                    content=content, is_exact=any(content_hash(it).startswith(sha256) for it in forms)
                )
        return source

    @cached_property
    def _claimed(self) -> set[str | None]:
        return {self._inside(path, self._base) for document in self._documents for path in document.paths[:1]}

    def _by_content(self, prefix: str, paths: list[str], otherwise: str) -> Content | None:
        versions = self._versions
        blobs = sorted(versions.current_digests(prefix) or versions.past_digests(prefix, len(prefix) < SHORT))
        current = [content for blob in blobs for content in versions.current(blob)]
        if found := _at_one_of(paths, current):
            return found
        # The file may have been edited while a copy of it was not.
        committed = [content for blob in blobs for content in versions.committed(blob)]
        if found := _at_one_of(paths, committed):
            return found
        holders = current or committed or self._scanned.get(prefix, [])
        if len(holders) > 1 and len(blobs) == 1:
            # No history has it at this path, so the copies are all its candidates.
            return Content(Spot(otherwise, blobs[0]), Snapshot(None))
        # Fewer digits than usual could fit some unrelated file by chance.
        return holders[0] if len(holders) == 1 and (len(prefix) >= SHORT or not self._has_any(paths)) else None

    def _has_any(self, paths: list[str]) -> bool:
        return any(path in self._versions.files for path in paths)

    @cached_property
    def _scanned(self) -> dict[str, list[Content]]:
        """Return the uncommitted versions that scans saw, by the start of their SHA-256."""
        branch = self._versions.snapshot.branch
        return {
            seen.sha256[:SHORT]: [Content(Spot(path, blob), Snapshot(seen.base, {path: blob}, branch=branch))]
            for seen in journal.with_hash(self._ws.index, "")
            for path, blob in [(seen.change.new_path, seen.change.new_blob)]
            if seen.sha256 and blob and self._ws.repo.objects.id_of(blob)
        }

    def anchor(self, source: Source, note: FolderNote | None = None) -> Anchor:
        unplaced = self._unplaced(source, note)
        if source.content is None:
            return unplaced
        file, snapshot = source.content
        spot = _part(self._ws.index.outlines.version(file.path, file.blob), note, source.is_exact) if note else file
        if spot is None:
            return self._unplaced(source._replace(path=file.path), note)
        found = anchors.make(self._ws.index, spot, snapshot)
        # The note was written for other content than this, so it is stale until someone confirms it.
        return found if source.is_exact else replace(found, basis=unplaced)

    def _unplaced(self, source: Source, note: FolderNote | None) -> Anchor:
        """Return an anchor for a target that could not be found in the repository."""
        heading, entity, lines = (note.heading, note.entity, note.lines) if note else ("", "", None)
        return Anchor(
            target=source.path + (note.selector if note else ""),
            path=source.path,
            blob=self._ws.repo.objects.hash("unplaced", f"{source.sha256} {source.path}".encode()),
            sha256=source.sha256,
            kind="section" if heading else "function" if entity else "range" if lines else "file",
            name=heading or entity or None,
            lines=lines or (0, 0),
            fingerprint="",
            plain=True,
            unplaced=True,
        )

    def link(self, written: str) -> RelatedTarget:
        """Parse a link such as `abc456: AUTH.md (depends on this)`, of which any part may be missing, or any target."""
        parts = _RELATED.fullmatch(written)
        assert parts is not None
        prefix, target, remark = (parts[1] or "").lower(), parts[2].strip(), parts[3] or ""
        if re.search(r"::|#|:\d", target):
            try:
                spot = targets.resolve(
                    self._ws, as_argument(self._ws.repo, posixpath.join(self._base, target)), self._ws.snapshot()
                )
            except TdocsError:
                return RelatedTarget(target, None, remark)
            anchor = anchors.make(self._ws.index, spot, self._ws.snapshot())
            return RelatedTarget(anchor.target, anchor, remark)
        named = [it for it in self._by_prefix.get(prefix[:6], ()) if it.sha256.startswith(prefix)]
        source = self.of(named[0]) if len(named) == 1 else self._find(prefix * (len(prefix) >= SHORT), [target])
        if source.content is None:
            return RelatedTarget(target or f"hash:{prefix}", None, remark)
        anchor = anchors.make(self._ws.index, *source.content)
        return RelatedTarget(anchor.target, anchor, remark)

    @cached_property
    def _by_prefix(self) -> dict[str, list[Document]]:
        found: dict[str, list[Document]] = {}
        for document in filter(lambda it: it.sha256, self._documents):
            found.setdefault(document.sha256[:6], []).append(document)
        return found


def _at_one_of(paths: list[str], contents: list[Content]) -> Content | None:
    return next((content for path in paths for content in contents if content.spot.path == path), None)


def _part(version: Version, note: FolderNote, is_exact: bool) -> Spot | None:
    """Return the spot that a note is on, or None if the version lacks it.

    Line numbers count only in the exact version that they were written for.
    """
    lines = note.lines if is_exact else None
    if name := note.heading or note.entity:
        found = entities_named(version, name)
        if len(found) > 1 and lines:
            found = [entity for entity in found if entity.first <= lines[0] <= entity.last][-1:]
        if len(found) == 1:
            return version.spot(found[0])
    elif note.lines is None:
        return version.spot()
    if lines is None or lines[0] > version.line_count:
        return None
    return version.spot(lines=(lines[0], min(lines[1], version.line_count)))
