"""Changes to notes, gathered and then written at once."""

from collections.abc import Callable, Iterable

from gitdocs.cache.database import Database
from gitdocs.git import drafts
from gitdocs.git.repo import Repo
from gitdocs.model.anchor import Anchor
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import timestamp
from gitdocs.notes import records, store, withholding
from gitdocs.notes.catalog import Catalog
from gitdocs.notes.fold import StoredNote, standing
from gitdocs.notes.records import ANCHOR, KEPT, MAX_TEXT_BYTES, REMOVED, Keyed, Record, Removal
from gitdocs.notes.store import Bodies, Visibility

_KEPT_LIMIT = 8 << 20
"""No copy is kept of a committed file with more bytes than this."""


def keep_annotated(repo: Repo, anchors: Iterable[Anchor]) -> None:
    """Copy annotated files to the private store. A note does not keep its blob from gc."""
    wanted = {anchor.blob: anchor.uncommitted for anchor in anchors if not repo.private.id_of(anchor.blob)}
    # The id of an imported anchor may name nothing, and a partial clone must not ask its remote about that.
    sizes = {blob: repo.objects.size(blob) for blob in wanted if repo.objects.has("blob", blob)}
    drafts.keep(repo, [blob for blob, size in sizes.items() if wanted[blob] or (size or 0) <= _KEPT_LIMIT])


class Transaction:
    """Nothing is stored before `commit`, and each store then gets one commit."""

    def __init__(self, catalog: Catalog, state: Database, identity: str, on_write: Callable[[], None]) -> None:
        self._catalog = catalog
        self._state = state
        self._on_write = on_write
        self._identity = identity
        self._author, seconds, _ = self._identity.rsplit(" ", 2)
        self._time = timestamp(int(seconds))
        self._pending: dict[bool, list[Keyed]] = {False: [], True: []}
        self._annotated: list[Anchor] = []
        self._made_private: set[str] = set()
        self.notes: dict[str, None] = {}
        """The ids of the notes touched, in order."""

    def create(
        self,
        anchor: Anchor,
        fields: dict[str, object],
        private: bool,
        *,
        id: str = "",
        author: str = "",
        time: str = "",
    ) -> str:
        """`id`, `author` and `time` are for notes that were first written somewhere else."""
        note = id or records.new_id()
        stamp = (author or self._author, time or self._time)
        self._add(private, anchor.blob, records.make(note, ANCHOR, anchor, *stamp, id=note))
        for field, value in fields.items():
            if value:
                self._add(private, anchor.blob, records.make(note, field, value, *stamp))
        return note

    @property
    def stamp(self) -> tuple[str, str]:
        """The author and the time of what is written now."""
        return self._author, self._time

    def adopt(self, key: str, record: Record, private: bool) -> None:
        """A record that is ready made, to be stored under the blob `key`."""
        self._add(private, key, record)

    def change(self, entry: StoredNote, fields: dict[str, object]) -> None:
        """Set fields, which settles their conflicts, and any with a removal."""
        known = self._catalog.records(entry.id)
        self.notes[entry.id] = None
        if any(conflict.field == REMOVED for conflict in entry.conflicts):
            fields = fields | {KEPT: True}
        for field, value in fields.items():
            self._supersede(entry, entry.home, field, value, known, REMOVED if field == KEPT else field)

    def anchor(self, entry: StoredNote, anchor: Anchor) -> None:
        self._supersede(entry, anchor.blob, ANCHOR, anchor, self._catalog.records(entry.id), ANCHOR)

    def restate(self, entry: StoredNote, field: str, value: object) -> None:
        """Put a value that means the same in place of a field's, in the name of that one's author."""
        known = [record for record in self._catalog.records(entry.id) if record.field == field]
        last = standing(known, field)[0]
        record = records.make(entry.id, field, value, last.author, last.time, records.ids_with_past(known))
        self._add(entry.private, value.blob if isinstance(value, Anchor) else entry.home, record)

    def make_private(self, note: str) -> None:
        """Move a note that no remote has had to the private store."""
        keyed = self._catalog.keyed(note)
        for key, record in (*keyed[Visibility.SHARED], *keyed[Visibility.WITHHELD]):
            self._add(True, key, record)
        self._made_private.add(note)

    def remove(self, note: str, purge: bool = False) -> None:
        known, private, home = self._catalog.stored(note)
        seen = () if purge else records.ids_with_past(record for record in known if record.field != ANCHOR)
        removal = records.make(note, REMOVED, Removal(purge), self._author, self._time, seen)
        for key in self._catalog.keys_of(note) if purge else [home]:
            self._add(private, key, removal)

    def _supersede(
        self, entry: StoredNote, key: str, field: str, value: object, known: list[Record], earlier: str
    ) -> None:
        ids = records.ids_with_past(record for record in known if record.field == earlier)
        self._add(entry.private, key, records.make(entry.id, field, value, self._author, self._time, ids))

    def _add(self, private: bool, key: str, record: Record) -> None:
        size = len(record.value.encode()) if isinstance(record.value, str) else len(record.line)
        if size > MAX_TEXT_BYTES:
            raise TdocsError(
                f"the note's {record.field} has {size:,} bytes, and the limit is {MAX_TEXT_BYTES:,}",
                "commit a long text as a file, and point to it from the note",
            )
        if records.parse(record.line) is None:  # It would be stored, and never seen again.
            raise TdocsError(f"the note's {record.field} cannot be stored as it is", "nothing was written")
        self._pending[private].append(Keyed(key, record))
        self.notes[record.note] = None
        if record.field == ANCHOR:
            self._annotated.append(record.value)
        elif record.field == "related":
            self._annotated += [link.anchor for link in record.value if link.anchor and link.anchor.uncommitted]

    def commit(self, message: str) -> None:
        """If this raises, nothing was written."""
        repo = self._catalog.repo
        repo.require_writable()
        private_ref, private = store.ref_of(repo, Visibility.PRIVATE), store.bodies_of(self._pending[True])
        with store.writing(repo):
            keep_annotated(repo, self._annotated)
            if private:
                private_ref.change(private, Bodies(), self._identity, message)
            try:
                shared, moved = self._pending[False], self._made_private
                withholding.write(self._catalog, self._state, shared, moved, self._identity, message, moved)
            except Exception:
                if private:
                    private_ref.change(Bodies(), private, self._identity, "Undo")
                raise
        self._on_write()
