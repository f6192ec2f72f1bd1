"""The text of `export`."""

from collections.abc import Iterable

from gitdocs.features.exchange.commands.export import ExportCommand, Exported
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Exported, command: ExportCommand, ws: Workspace) -> Iterable[Line]:
    yield [f"Exported {counted(answer.notes, 'note')} on {counted(answer.files, 'file')} to {answer.folder}."]
    if answer.private:
        yield [f"With {counted(answer.private, 'private note')}: only you can read the files, and git ignores them."]
    if answer.private_left_out:
        yield [f"Left out {counted(answer.private_left_out, 'private note')}; --private includes them."]
