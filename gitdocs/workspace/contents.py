"""`hash:` targets: content by its hash, wherever and whenever the repository had it."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from msgspec import msgpack

from gitdocs.cache.answers import Answers
from gitdocs.follow import anchors
from gitdocs.follow.values import Placement
from gitdocs.git import drafts
from gitdocs.history import journal
from gitdocs.history.versions import Content, Versions
from gitdocs.match.hashes import SHORT
from gitdocs.model.errors import TdocsError
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot
from gitdocs.workspace.selectors import line_range
from gitdocs.workspace.workspace import Workspace

_REFERENCE = re.compile(r"hash:([0-9a-f]{6,64})(?::L?(\d{1,9})(?:-L?(\d{1,9}))?)?(?:\s.*)?", re.I | re.A | re.S)
_FOLLOWED = 12
"""Of the files that once had one content, only this many are followed to the present."""


class HashReference(NamedTuple):
    prefix: str
    lines: tuple[int, int] | None = None

    def __str__(self) -> str:
        first, last = self.lines or (0, 0)
        return f"hash:{self.prefix}" + ("" if not self.lines else f":{first}" if first == last else f":{first}-{last}")


class NotKept(TdocsError):
    """A scan saw the content, but it was never committed, annotated or cited, so there is no copy of it."""

    def __init__(self, prefix: str, seen: journal.Observation) -> None:
        super().__init__(
            f"hash:{prefix} was an uncommitted version of {seen.change.new_path}, and no copy of it was kept",
            "'git tdocs cite' keeps an uncommitted version",
        )
        self.seen = seen


def parse(text: str) -> HashReference:
    """Parse a `hash:` reference. It may be followed by the rest of a line that `cite` printed."""
    parts = _REFERENCE.fullmatch(text.strip())
    if parts is None:
        raise TdocsError(
            f"'{text}' is no hash reference", "write hash: and at least 6 hex digits, as 'git tdocs cite' prints them"
        )
    return HashReference(parts[1].lower(), (int(parts[2]), int(parts[3] or parts[2])) if parts[2] else None)


def reference_to(blob: str, lines: tuple[int, int] | None) -> str:
    return str(HashReference(blob[:SHORT], lines))


def keep(ws: Workspace, spots: Iterable[Spot], snapshot: Snapshot) -> set[str]:
    """Copy cited uncommitted content to the private store, so that it can be read later. Return its blobs."""
    changed = {spot.blob: spot.path for spot in spots if spot.path in snapshot.overlay}
    committed = set(ws.repo.files(Snapshot(snapshot.commit)).values()) if changed else set()
    new = {blob: path for blob, path in changed.items() if blob not in committed}
    if new and ws.repo.is_writable:
        drafts.keep(ws.repo, new)
        digests = Versions(ws.index, snapshot).digests(new)
        rows = [(blob, digests.get(blob), path, snapshot.commit) for blob, path in new.items()]
        ws.index.state.executemany("INSERT OR REPLACE INTO cited VALUES (?, ?, ?, ?)", rows)
    return set(new)


def cited(ws: Workspace) -> set[str]:
    """Return the uncommitted blobs that were kept for a citation."""
    return {blob for (blob,) in ws.index.state.execute("SELECT blob FROM cited")}


def resolve(ws: Workspace, text: str, snapshot: Snapshot) -> Spot:
    """Return the place in the snapshot to which a `hash:` reference leads."""
    reference = parse(text)
    try:
        _, holders = find(ws, reference.prefix, Versions(ws.index, snapshot))
    except NotKept as error:
        if reference.lines or not (holders := _later_version(ws, error.seen, snapshot)):
            raise
    if lines := reference.lines:
        holders = [
            Content(line_range(ws.index.outlines.version(s.path, s.blob), *lines), where) for s, where in holders
        ]
    spots = spots_of(current_placements(ws, holders, snapshot))
    if len(spots) > 1:
        raise TdocsError(f"several files have {reference}", f"name one of {', '.join(s.path for s in spots[:12])}")
    if not spots:
        was = f" was in {holders[0].spot.path}, and" if holders else ""
        raise TdocsError(f"{reference}{was} is in no file here", f"'git tdocs cat {reference}' prints it")
    return spots[0]


def _later_version(ws: Workspace, seen: journal.Observation, snapshot: Snapshot) -> list[Content]:
    """Return the first later version of a scanned file that can still be read."""
    change = seen.change
    for later in journal.since(ws.index, seen):
        change = later.change
        if change.new_blob and ws.repo.blob(snapshot, change.new_path) == change.new_blob:
            break
        if change.new_blob and ws.repo.objects.id_of(change.new_blob):
            scanned = Snapshot(later.base, {change.new_path: change.new_blob}, branch=snapshot.branch)
            return [Content(Spot(change.new_path, change.new_blob), scanned)]
    blob = ws.repo.blob(snapshot, change.new_path) if change.new_blob else None
    return [Content(Spot(change.new_path, blob), snapshot)] if blob else []


def current_placements(ws: Workspace, holders: list[Content], snapshot: Snapshot) -> list[Placement]:
    """Return where the content of these files is in the snapshot."""
    standing = [Placement("fresh", spot.path, 0, spot) for spot, where in holders if where == snapshot]
    return standing or [_followed(ws, holder, snapshot) for holder in holders[:_FOLLOWED]]


def _followed(ws: Workspace, holder: Content, snapshot: Snapshot) -> Placement:
    """Follow content to the snapshot. That takes a walk through history, so it is cached for this snapshot."""
    key = f"{ws.index.cache_key()} {sha256(msgpack.encode(snapshot)).hexdigest()}"
    answers = Answers(ws.index.cache, "followed content", key, Placement)
    return answers.get(holder) or answers.put(
        ws.placements().of_anchor(snapshot, anchors.make(ws.index, *holder)), holder
    )


def spots_of(placements: Iterable[Placement]) -> list[Spot]:
    found = (spot for p in placements for spot in (p.candidates if p.state == "ambiguous" else [p.spot]))
    return list(dict.fromkeys(filter(None, found)))


def find(ws: Workspace, prefix: str, versions: Versions) -> tuple[str, list[Content]]:
    """Return the blob that a hash names, and the files that have it or, failing that, last had it.

    There may be no such file if the blob is on no branch.
    """
    remembered = _remembered(ws, prefix, versions.snapshot)
    found = next(filter(None, _blobs(ws, prefix, versions, set(remembered))), set())
    if not found and (scanned := journal.with_hash(ws.index, prefix)):
        raise NotKept(prefix, scanned[-1])
    if not found:
        raise TdocsError(
            f"no file has or had the hash {prefix}",
            "it may be uncommitted, or in commits that this clone lacks; try 'git fetch'",
        )
    if len(found) > 1:
        raise TdocsError(f"several contents have a hash that starts with {prefix}", "give more digits")
    blob = found.pop()
    return blob, versions.current(blob) or versions.committed(blob) or remembered.get(blob, [])


def _blobs(ws: Workspace, prefix: str, versions: Versions, remembered: set[str]) -> Iterator[set[str]]:
    """Yield the sets of blobs that a prefix can mean, starting with the snapshot's own files.

    A prefix of twelve digits is taken to be unique, which spares most of the work.
    """
    is_unique = len(prefix) >= SHORT
    if is_unique:
        yield versions.current_ids(prefix)
        yield remembered
        yield {blob for blob in [ws.repo.objects.id_of(prefix + "^{blob}")] if blob and blob.startswith(prefix)}
    yield versions.current_ids(prefix) | versions.current_digests(prefix)
    if is_unique:
        yield versions.past_ids(prefix)
    yield remembered | versions.past_ids(prefix) | versions.past_digests(prefix, thoroughly=not is_unique)


def _remembered(ws: Workspace, prefix: str, snapshot: Snapshot) -> dict[str, list[Content]]:
    """Return the versions that were scanned, annotated or cited here, which need not be in any commit."""
    seen = [(o.change.new_blob, o.change.new_path, o.base) for o in journal.with_hash(ws.index, prefix)]
    seen += [
        (anchor.blob, anchor.path, anchor.commit)
        for entry in ws.catalog().written_on_content(prefix).values()
        for anchor in entry.anchors
        if anchor.sha256.startswith(prefix) or anchor.blob.startswith(prefix)
    ]
    query = "SELECT blob, path, base FROM cited WHERE ?2 IN (substr(sha256, 1, ?1), substr(blob, 1, ?1))"
    seen += ws.index.state.execute(query, (len(prefix), prefix))
    return {
        blob: [Content(Spot(path, blob), Snapshot(base, {path: blob}, branch=snapshot.branch))]
        for blob, path, base in seen
        if blob and ws.repo.objects.has("blob", blob)
    }
