"""Live events as text: a screen that is drawn anew, or a log that grows."""

import time
from collections.abc import Iterator

from gitdocs.features.changes.comparing import Diff
from gitdocs.features.live.events import Completed, Opening
from gitdocs.model.affected import Affected
from gitdocs.model.results import Change, Note
from gitdocs.render import changes
from gitdocs.render.styled import Line, counted


class Board:
    """What the events so far add up to."""

    def __init__(self, opening: Opening) -> None:
        self._work: Opening | Completed = opening
        self._notes = {note.id: note for note in opening.notes}
        self._recent: list[str] = []
        self._newly_broken = opening.broken
        self._time = time.strftime("%H:%M:%S")

    def update(self, event: Completed, files: list[str]) -> None:
        known = {(it.target, it.via) for it in self._work.broken}
        self._newly_broken = [it for it in event.broken if (it.target, it.via) not in known]
        self._work, self._time = event, time.strftime("%H:%M:%S")
        self._notes |= {note.id: note for note in event.notes}
        for note in event.notes_removed:
            self._notes.pop(note, None)
        changed = {change.place.path for change in event.changes}
        self._recent = [path for path in dict.fromkeys([*files, *self._recent]) if path in changed]

    def screen(self, height: int) -> list[Line]:
        """The files saved last come first, since the end may be cut off."""
        rank = {path: number for number, path in enumerate(self._recent)}
        ordered = sorted(self._work.changes, key=lambda change: rank.get(change.place.path, len(rank)))
        *body, summary = self._diff(ordered, self._work.broken)
        touched = {note for change in ordered for note in change.notes}
        others = [note for note in self._notes.values() if note.needs_attention and note.id not in touched]
        more = f"{counted(len(others), 'other note')} to review: git tdocs check"
        foot = [summary, *self._reach(), *([[(more, "yellow")]] if others else [])]
        room = max(1, height - len(foot) - 3)
        if len(body) > room:
            body[room - 1 :] = [[(f"… {counted(len(body) - room + 1, 'more line')}", "dim")]]
        return [[*self._heading(), ("  Ctrl-C stops", "dim")], [], *body, *foot]

    def entry(self, files: list[str] | None) -> Iterator[Line]:
        """Describe what has just happened to these files and to notes or, with None, all that has changed."""
        yield self._heading()
        own = [change for change in self._work.changes if files is None or change.place.path in files]
        shown = {note for change in own for note in change.notes}
        if own or files is None:
            yield from self._diff(own, self._newly_broken)
        elif files:
            yield [f"{counted(len(files), 'file')} now as in HEAD."]
        if isinstance(self._work, Completed):
            yield from (_note_line(note) for note in self._work.notes if note.id not in shown)
            for note in self._work.notes_removed:
                yield [("note ", "dim"), (note[:8], "yellow"), " removed"]
        yield from self._reach()
        yield []

    def _heading(self) -> Line:
        work = self._work
        where = work.branch or (work.commit or "")[:8]
        took = f" in {work.duration_ms:.0f} ms" if isinstance(work, Completed) else ""
        return ["Watching ", (where, "bold cyan"), (f"  updated {self._time}{took}", "dim")]

    def _diff(self, own: list[Change], broken: list[Affected]) -> Iterator[Line]:
        ids = dict.fromkeys(note for change in own for note in change.notes)
        return changes.text(Diff(own, [self._notes[note] for note in ids if note in self._notes], broken))

    def _reach(self) -> Iterator[Line]:
        work = self._work
        if work.blast_radius_count or work.edges_added or work.edges_removed:
            yield [
                f"Blast radius: {counted(work.blast_radius_count, 'entity', 'entities')}; edges: ",
                (f"+{len(work.edges_added):,}", "green"),
                " ",
                (f"-{len(work.edges_removed):,}", "red"),
            ]


def _note_line(note: Note) -> Line:
    return [*changes.note_line(note), (f"  {note.target}", "dim")]
