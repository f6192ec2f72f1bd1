"""The text of `pull`."""

from collections.abc import Iterable

from gitdocs.features.notes.commands.pull import PullCommand
from gitdocs.features.notes.sharing import Shared
from gitdocs.render import events
from gitdocs.render.places import author_name
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Shared, command: PullCommand, ws: Workspace) -> Iterable[Line]:
    verb = "Would receive" if answer.dry_run else "Received"
    yield [
        f"{verb} {counted(answer.received, 'note')}" if answer.received else "No new notes",
        f" from {answer.remote}.",
    ]
    if answer.events is not None:
        yield from events.listed(answer.events)
    else:
        for author, count in answer.authors.items():
            yield ["  ", (author_name(author), "bold"), f" wrote or changed {count:,}"]
        yield [("'git tdocs activity' lists the changes.", "dim")]
    if answer.refused:
        yield [("These would take notes from the team's branches, so they need --allow-removals:", "yellow")]
        yield from events.listed(answer.refused)
