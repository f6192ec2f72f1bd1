"""The text of `pull`."""

from collections import Counter
from collections.abc import Iterable

from gitdocs.features.notes.commands.pull import PullCommand
from gitdocs.features.notes.sharing import Shared
from gitdocs.render import events
from gitdocs.render.places import author_name
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace

_LISTED = 20


def text(answer: Shared, command: PullCommand, ws: Workspace) -> Iterable[Line]:
    verb, arrived = "Would receive" if answer.dry_run else "Received", answer.events or []
    yield [
        f"{verb} {counted(answer.received, 'note')}" if answer.received else "No new notes",
        f" from {answer.remote}.",
    ]
    if len(arrived) <= _LISTED or answer.dry_run:
        yield from events.listed(arrived)
    else:
        by_author: dict[str, Counter[str]] = {}
        for event in arrived:
            by_author.setdefault(event.author, Counter())[events.VERBS[event.event]] += 1
        for author, counts in by_author.items():
            yield ["  ", (author_name(author), "bold"), " ", ", ".join(f"{did} {n:,}" for did, n in counts.items())]
        yield [("'git tdocs activity' lists the changes.", "dim")]
    if answer.refused:
        yield [("These would take notes from every branch, so they need --allow-removals:", "yellow")]
        yield from events.listed(answer.refused)
