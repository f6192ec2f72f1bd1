"""The text of `import`."""

from collections import Counter
from collections.abc import Iterable

from gitdocs.features.exchange.commands.import_ import ImportCommand, Imported
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Imported, command: ImportCommand, ws: Workspace) -> Iterable[Line]:
    known = f"; {answer.unchanged:,} imported before" if answer.unchanged else ""
    if not answer.notes:
        yield [f"Nothing new in {answer.folder}{known}."]
        return
    updated = f", and updated {answer.updated:,}" if answer.updated else ""
    yield [f"Imported {counted(answer.added, 'note')} from {answer.folder}{updated}{known}."]
    states = Counter[str](note.state for note in answer.notes if note.state != "fresh")
    states.update("in conflict" for note in answer.notes if note.conflicts)
    if states:
        said = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
        yield [f"Of these: {said}. See them with 'git tdocs {'list' if 'elsewhere' in states else 'check'}'."]
