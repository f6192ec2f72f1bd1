"""The text of `entities`."""

from collections.abc import Iterable

from gitdocs.features.changes.commands.entities import Entities, EntitiesCommand
from gitdocs.render.places import outline
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Entities, command: EntitiesCommand, ws: Workspace) -> Iterable[Line]:
    yield from outline(answer.entities)
    if not answer.entities:
        yield ["No entities. Such files take notes whole or by lines."]
    for each in answer.skipped:
        yield [("not parsed: ", "yellow"), each.path, (f" ({each.reason})", "dim")]
