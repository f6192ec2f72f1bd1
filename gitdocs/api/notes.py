"""Reading notes: listing, searching and checking them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from gitdocs.api.cards import LIFECYCLE_ORDER, fold_cards, lifecycle_letter
from gitdocs.api.workspace import Workspace
from gitdocs.git import commits, refspecs, transport
from gitdocs.locate.values import Placement
from gitdocs.locate.view import is_note, related_subject
from gitdocs.model.errors import TdocsError, did_you_mean
from gitdocs.model.paths import is_under
from gitdocs.model.results import STATES, Note, Origin
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.version import Spot
from gitdocs.notes import remotes
from gitdocs.notes.catalog import CARD, CONFLICTED
from gitdocs.notes.fold import Entry


class Notes(Struct, frozen=True):
    notes: list[Note]


class Listing(Notes, frozen=True, omit_defaults=True):
    warnings: list[str] = []
    """Why the team may have notes that this answer lacks."""


class Filters(Struct, frozen=True):
    """A note must have every tag, and one of the values of each other field that has any."""

    states: Sequence[str] = ()
    tags: Sequence[str] = ()
    types: Sequence[str] = ()
    lifecycles: Sequence[str] = ()
    authors: Sequence[str] = ()


def list_notes(
    ws: Workspace, paths: Sequence[str] = (), filters: Filters | None = None, at: str | None = None
) -> Listing:
    """By lifecycle, then newest first. A note without a place counts as in the file where it was last."""
    snapshot = ws.snapshot(at)
    files = [ws.path(path) for path in paths]
    only_files = files and all(path and ws.repo.blob(snapshot, path) for path in files)
    placements = ws.placements.in_files(snapshot, files) if only_files else ws.placements.all(snapshot)
    under = ws.paths(paths, [snapshot], {placement.path for placement in placements.values()})
    entries = ws.catalog.entries([key for key, placement in placements.items() if is_under(placement.path, under)])
    notes = matching(present(ws, entries.values(), snapshot, placements), filters or Filters())
    return Listing(ranked(notes), warnings(ws))


def search(ws: Workspace, terms: Sequence[str], filters: Filters | None = None, at: str | None = None) -> Listing:
    """The notes that have every word, or every phrase that is in double quotes; the best matches first."""
    parts = " ".join(terms).split('"')
    words = [
        word for number, part in enumerate(parts) for word in ([part] if number % 2 else part.split()) if word.strip()
    ]
    if not words:
        raise TdocsError("there is nothing to search for", "give some words, or run 'git tdocs list'")
    hits = ws.catalog.search(words)
    notes = ranked(matching(by_id(ws, hits, ws.snapshot(at)), filters or Filters()))
    return Listing(sorted(notes, key=lambda note: (_lifecycle_rank(note), -hits.get(note.id, 0))), warnings(ws))


def check(ws: Workspace, since: str | None = None, at: str | None = None) -> Listing:
    """The notes that need attention; with `since`, only those that the work since that revision bears on."""
    snapshot = ws.snapshot(at)
    base = Snapshot(fork_point(ws, since, snapshot)) if since is not None else None
    placements = ws.placements.all(snapshot, but_fresh=True)
    doubtful = [key for key, placement in placements.items() if placement.state not in ("fresh", "elsewhere")]
    entries = ws.catalog.entries([*doubtful, *ws.catalog.flagged(CONFLICTED), *ws.catalog.flagged(CARD)])
    placements |= ws.placements.of(
        snapshot, [entry for entry in entries.values() if entry.id not in placements or entry.related]
    )
    notes = [note for note in present(ws, entries.values(), snapshot, placements) if note.needs_attention]
    if base:
        before = ws.placements.of(base, [entries[note.id] for note in notes])
        # Cards come into conflict when the work merges their targets.
        cards = [note.id for note in notes if note.text is None and note.conflicts]
        disputed = {note.id for note in by_id(ws, cards, base) if note.conflicts}
        notes = [
            note
            for note in notes
            if _differs(ws, before[note.id], placements[note.id]) or (note.id in cards and note.id not in disputed)
        ]
    unparsed = Counter(it.evidence[-1] for key, it in placements.items() if it.is_unparsed and is_note(key))
    unchecked = [f"Not checked: {count:,} of the notes, because {reason}" for reason, count in sorted(unparsed.items())]
    return Listing(sorted(notes, key=position), [*warnings(ws), *unchecked])


def warnings(ws: Workspace) -> list[str]:
    """Says so if the clone has not got the default remote's notes. Cloning does not bring them."""
    repo, remote = ws.repo, transport.default_remote(ws.repo)
    if ws.lacks_fetched_notes:
        return [f"The newest notes of {remote} cannot be read while it is out of reach; run 'git tdocs pull' later."]
    is_fetched = remote and transport.fetched(repo, remote) and refspecs.is_trusted(repo, remote)
    if not repo.remotes() or is_fetched:
        return []
    if any(remotes.was_pulled(repo, name) for name in ([remote] if remote else repo.remotes())):
        return []
    return [f"This clone has never pulled the notes of {remote or 'its remotes'}; run 'git tdocs pull'."]


def has_notes(ws: Workspace) -> bool:
    return bool(ws.catalog.starting_with(""))


def fork_point(ws: Workspace, revision: str, snapshot: Snapshot) -> str:
    """Where the snapshot's history left that of `revision`; the revision itself if a shallow clone does not show it."""
    commit = ws.repo.commit(revision)
    return (commits.merge_base(ws.repo, commit, snapshot.commit) if snapshot.commit else None) or commit


def _differs(ws: Workspace, before: Placement, after: Placement) -> bool:
    from gitdocs.history.log import words

    if before.state != after.state:
        return True
    return bool(before.spot and after.spot and "modified" in words(ws.index, before.spot, after.spot))


def by_id(ws: Workspace, ids: Collection[str], snapshot: Snapshot) -> list[Note]:
    """In the order given. A card comes folded with the others on its target."""
    entries = ws.catalog.entries(ids)
    ordered = [entries[note] for note in ids if note in entries]
    placements = ws.placements.of(snapshot, ordered)
    cards = {spot for entry in ordered if entry.is_card and (spot := placements[entry.id].spot)}
    if cards:
        beside = {
            key: p for key, p in ws.placements.in_files(snapshot, {s.path for s in cards}).items() if p.spot in cards
        }
        others = [entry for entry in ws.catalog.entries(beside.keys() - entries.keys()).values() if entry.is_card]
        ordered += others
        placements |= ws.placements.of(snapshot, others)
    return present(ws, ordered, snapshot, placements)


def present(
    ws: Workspace, entries: Iterable[Entry], snapshot: Snapshot, placements: Mapping[str, Placement]
) -> list[Note]:
    """Stored notes with their places. Cards that share a target come as one."""
    entries = [entry for entry in entries if entry.id in placements]
    unplaced = [entry for entry in entries if entry.related and related_subject(entry.id, 0) not in placements]
    placements = {**ws.placements.of(snapshot, unplaced), **placements} if unplaced else placements
    keys = [
        key
        for e in entries
        for key in (e.id, *(related_subject(e.id, n) for n in range(len(e.related))))
        if key in placements
    ]
    spots = list(dict.fromkeys(s for key in keys for s in (placements[key].spot, *placements[key].candidates) if s))
    places = dict(zip(spots, ws.places(spots, snapshot), strict=True))

    def related(entry: Entry) -> Iterable[str]:
        for number, link in enumerate(entry.related):
            placement = placements.get(related_subject(entry.id, number))
            yield places[placement.spot].target if placement and placement.spot else link.target

    groups: dict[Spot | str, list[Note]] = {}
    for entry in entries:
        placement, first = placements[entry.id], entry.anchors[-1]
        note = Note(
            id=entry.id,
            text=entry.text,
            tags=entry.tags,
            author=entry.author,
            created=entry.created,
            updated=entry.updated,
            private=entry.private,
            type=entry.type,
            lifecycle=entry.lifecycle,
            summary=entry.summary,
            todo=entry.todo,
            links=entry.links,
            related=tuple(dict.fromkeys(related(entry))) if entry.related else (),
            remarks=tuple((to, it.remark) for it, to in zip(entry.related, related(entry), strict=True) if it.remark),
            state=placement.state,
            place=places[placement.spot] if placement.spot else None,
            candidates=tuple(places[spot] for spot in placement.candidates),
            conflicts=entry.conflicts,
            origin=Origin(first.target, first.commit, first.blob),
            evidence=placement.evidence,
        )
        if entry.is_card and placement.spot:
            groups.setdefault(placement.spot, []).append(replace(note, state="fresh"))
        else:
            groups[entry.id] = [note]
    return [group[0] if len(group) == 1 else fold_cards(group) for group in groups.values()]


def matching(notes: list[Note], filters: Filters) -> list[Note]:
    states, types, stages, tags = map(_wanted, (filters.states, filters.types, filters.lifecycles, filters.tags))
    for state in sorted(states):
        if state not in STATES:
            raise TdocsError(
                f"unknown state '{state}'", did_you_mean(state, STATES, f"the states are {', '.join(STATES)}")
            )
    lifecycles = set(map(lifecycle_letter, stages))
    return [
        note
        for note in notes
        if (not states or note.state in states)
        and (not types or not types.isdisjoint(_wanted([note.type or ""])))
        and (not lifecycles or note.lifecycle in lifecycles)
        and (not tags or tags <= _wanted(note.tags))
        and (not filters.authors or any(author.casefold() in note.author.casefold() for author in filters.authors))
    ]


def _wanted(values: Iterable[str]) -> set[str]:
    """`a, b` is two values, and a tag can be typed as it is printed, after a `#`."""
    return {part.strip().lstrip("#").casefold() for value in values for part in value.split(",")}


def ranked(notes: list[Note]) -> list[Note]:
    return sorted(sorted(notes, key=lambda note: (note.updated, note.id), reverse=True), key=_lifecycle_rank)


def _lifecycle_rank(note: Note) -> int:
    return LIFECYCLE_ORDER.get(note.lifecycle, LIFECYCLE_ORDER[None])


def position(note: Note) -> tuple[object, ...]:
    """For reading order: by file and line, each container before what is in it, and its card first."""
    if note.place is None:
        return (1, note.origin.target, note.created, note.id)
    first, last = note.place.lines
    return (0, note.place.path, note.place.kind != "file", first, -last, note.text is not None, note.created, note.id)
