"""The text of `check`."""

import os
from collections.abc import Iterable, Iterator

from gitdocs.features.notes.commands.check import CheckCommand
from gitdocs.features.notes.presenting import Listing
from gitdocs.render.notes import advice, all_clear, gist, listing
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Listing, command: CheckCommand, ws: Workspace) -> Iterable[Line]:
    on_github = command.format is None and os.environ.get("GITHUB_ACTIONS") == "true"
    if (on_github or command.format == "github") and (answer.notes or answer.warnings):
        # Nothing else is printed, since a line of a note could pass for a workflow command.
        return _github_annotations(answer)
    return listing(answer, all_clear(ws), with_advice=True)


def _github_annotations(answer: Listing) -> Iterator[Line]:
    """Yield workflow commands, which GitHub Actions shows beside the lines of a pull request."""
    yield from (["::warning::" + _escaped(warning, "%\r\n")] for warning in answer.warnings)
    for note in answer.notes:
        place = note.place or next(iter(note.candidates), None)
        title = f"{'Conflicting' if note.conflicts else note.state.capitalize()} note {note.id[:8]}"
        where = {"file": place.path, "line": str(place.lines[0]), "endLine": str(place.lines[1])} if place else {}
        properties = ",".join(
            name + "=" + _escaped(value, "%\r\n:,") for name, value in (where | {"title": title}).items()
        )
        target = note.target
        yield [f"::error {properties}::" + _escaped(f"{target}: {gist(note)}\n{advice(note)}", "%\r\n")]


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(char): f"%{ord(char):02X}" for char in special})
