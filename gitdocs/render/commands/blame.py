"""The text of `blame`."""

from collections.abc import Iterable

from gitdocs.features.changes.commands.blame import Blame, BlameCommand, Blamed
from gitdocs.render.places import author_name, outline
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Blame, command: BlameCommand, ws: Workspace) -> Iterable[Line]:
    width = min(20, max((len(author_name(entity.author)) for entity in answer.entities), default=0))

    def lead(entity: Blamed) -> Line:
        return [
            ((entity.commit or "-" * 8)[:8], "yellow"),
            f" {entity.date[:10]} {author_name(entity.author)[:width]:<{width}}  ",
        ]

    return outline(answer.entities, lead)
