"""Finding the records that plain git took out of the notes ref, wherever this clone still has them."""

from collections.abc import Iterator
from itertools import pairwise

from gitdocs.cache.database import Database
from gitdocs.git import damage, transport
from gitdocs.git.objects import OWN_UPDATE
from gitdocs.git.repo import Repo
from gitdocs.git.transport import NOTES_REF
from gitdocs.notes import outbox, records, remotes, store
from gitdocs.notes.catalog import Catalog
from gitdocs.notes.fold import outdated
from gitdocs.notes.records import Keyed


def missing(catalog: Catalog, state: Database, from_history: bool) -> list[Keyed]:
    """Return the lost records with their blobs. What a push left out or a purge erased is not lost."""
    repo, objects = catalog.repo, catalog.repo.shared
    tip = objects.id_of(NOTES_REF)
    catalog.refresh()
    copies = outbox.bodies(state)
    fetched = remotes.last_merged(repo, state)
    for earlier, later in [*([(fetched, tip)] if fetched else []), *(_foreign_steps(repo) if from_history else ())]:
        transport.fetch_missing(repo, earlier)
        for key in store.differing(objects, earlier, later):
            copies.setdefault(key, set()).update(store.lines_at(objects, earlier, key))
    by_note: dict[str, list[Keyed]] = {}
    for key, lines in copies.items():
        for record in records.parse_all(lines - store.lines_at(objects, tip, key)):
            by_note.setdefault(record.note, []).append(Keyed(key, record))
    found = []
    for note, gone in by_note.items():
        known = [record for _, record in gone]
        known += catalog.shared_records(note, but={record.line for record in known})
        dead = {record.line for record in outdated(known)}
        found += [keyed for keyed in gone if keyed.record.line not in dead]
    return found


def _foreign_steps(repo: Repo) -> Iterator[tuple[str, str | None]]:
    """Return the notes before and after each commit, and each move of the ref, that we did not make."""
    objects = repo.shared
    log = [
        entry for entry in damage.reflog(objects, repo.common_dir, NOTES_REF) if objects.id_of(entry[0] + "^{commit}")
    ]
    tip = objects.id_of(NOTES_REF)
    steps: list[tuple[str, str | None]] = [(log[0][0], tip)] if log and log[0][0] != tip else []
    steps += [(earlier, later) for (later, said), (earlier, _) in pairwise(log) if said != OWN_UPDATE]
    tips = "".join(f"{name}\n" for name in [*filter(None, [tip]), *(name for name, _ in log)])
    listing = ("rev-list", "--stdin", "--no-commit-header", "--format=%H %P%x01%s")
    for line in objects.git.text(*listing, input=tips.encode()).split("\n") if tips else ():
        names, _, subject = line.partition("\x01")
        if not subject.startswith(store.OWN_SUBJECT):
            commit, *parents = names.split()
            steps += [(parent, commit) for parent in parents]
    return (step for step in dict.fromkeys(steps) if all(damage.is_whole(objects, name) for name in step if name))
