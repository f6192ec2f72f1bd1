"""What the page asks for besides the commands. These answers are its own, and may change with it."""

from collections.abc import Callable
from typing import NamedTuple

from gitdocs.features.changes.comparing import between, sides
from gitdocs.features.command import Command, Words
from gitdocs.features.notes.card_changes import CardChanges, editable
from gitdocs.features.notes.cards import versions_in_conflict
from gitdocs.features.notes.commands.edit import edit_card
from gitdocs.model.results import Change, Place
from gitdocs.model.text import source_lines
from gitdocs.render import changes
from gitdocs.web import browse, highlight, markup
from gitdocs.workspace.workspace import Workspace

_MAX_LINES = 100_000
_MAX_MARKDOWN = 2_000_000


class Later(NamedTuple):
    """Slow work that needs no workspace, and so is done after it is free for the next save."""

    finish: Callable[[], object]


class Overview(Command, frozen=True):
    def run(self, ws: Workspace) -> object:
        return browse.overview(ws)


class Files(Command, frozen=True):
    def run(self, ws: Workspace) -> object:
        return {"files": sorted(ws.repo.files(ws.snapshot()))}


class File(Command, frozen=True):
    path: str

    def run(self, ws: Workspace) -> object:
        return browse.file(ws, self.path)


class Lines(Command, frozen=True):
    path: str
    blob: str

    def run(self, ws: Workspace) -> object:
        source = browse.text(ws, self.blob)
        if source is None or source.count(b"\n") > _MAX_LINES:
            return {"lines": [], "omitted": f"It is binary, or has more than {_MAX_LINES:,} lines."}
        return Later(lambda: {"lines": highlight.of_file(self.path, source_lines(source))})


class Document(Command, frozen=True):
    path: str
    blob: str

    def run(self, ws: Workspace) -> object:
        source = browse.text(ws, self.blob)
        if source is None or len(source) > _MAX_MARKDOWN:
            return {"html": None}
        return Later(lambda: {"html": markup.document("\n".join(source_lines(source)), self.path)})


class Markup(Command, frozen=True):
    texts: Words

    def run(self, ws: Workspace) -> object:
        return Later(lambda: {"html": list(map(markup.note, self.texts))})


class Changes(Command, frozen=True):
    """A diff by file, worded as on the terminal, with the blobs that its patches come from."""

    against: str | None = None

    def run(self, ws: Workspace) -> object:
        old, new = sides(ws, [self.against] if self.against else [])
        diff = between(ws, old, new, patch=True)

        def row(change: Change) -> dict[str, object]:
            def blob(place: Place | None, is_new: bool) -> str | None:
                return ws.repo.blob(new if is_new else old, place.path) if place else None

            return {
                "change": change,
                "wording": changes.wording(changes.DiffRow(change, [])),
                "blobs": [blob(change.before, False), blob(change.after, True)],
            }

        files = [
            {"path": path, "exists": bool(ws.repo.blob(new, path)), "rows": [row(each.change) for each in rows]}
            for path, rows in changes.blocks(diff.changes, fold=False)
        ]
        return {"files": files, "tally": changes.tally(diff.changes), "broken": diff.broken}


class Editable(Command, frozen=True):
    id: str

    def run(self, ws: Workspace) -> object:
        note = editable(ws, self.id)
        return {"note": note, "versions": versions_in_conflict(note) if note.conflicts else []}


class EditCard(Command, frozen=True):
    writes = True

    id: str
    type: str
    lifecycle: str
    summary: str
    tags: Words
    todo: Words
    links: Words

    def run(self, ws: Workspace) -> object:
        card = CardChanges(self.type, self.lifecycle, self.summary, self.tags, self.todo, self.links, replace=True)
        return edit_card(ws, self.id, card)


COMMANDS = {
    command.__name__.lower(): command
    for command in (Overview, Files, File, Lines, Document, Markup, Changes, Editable, EditCard)
}
