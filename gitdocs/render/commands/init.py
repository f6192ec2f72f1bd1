"""The text of `init`."""

from collections.abc import Iterable

from gitdocs.features.setup.commands.init import InitCommand, Setup
from gitdocs.render.setup import stranded
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace

_METHODS = {"config": "named in this clone's config", "files": "in {}"}


def text(answer: Setup, command: InitCommand, ws: Workspace) -> Iterable[Line]:
    yield [("Would set up:" if answer.dry_run else "Set up:", "bold")]
    if answer.method:
        yield ["  hooks  ", ", ".join(answer.hooks), (f" ({_METHODS[answer.method].format(answer.beside)})", "dim")]
    unhooked = {entry.job: entry for entry in answer.unhooked}
    if entry := unhooked.get("reindex"):
        yield ["         " if answer.method else "  hooks  ", f"none for reindexing: {entry.reason}"]
        yield ["         ", (entry.hint, "dim")]
    if answer.remote:
        yield ["  fetch  ", f"'git pull' and 'git fetch' bring notes from {answer.remote}"]
    else:
        hint = " (run this again once origin, or the remote in tdocs.remote, has branches to fetch)"
        yield ["  fetch  ", "only 'git tdocs pull' brings notes", (hint, "dim")]
    if entry := unhooked.get("auto-push"):
        yield ["  push   ", ("'git push' does not send notes", "bold"), f": {entry.reason}"]
        yield ["         ", entry.hint]
    elif answer.auto_push:
        yield ["  push   ", f"'git push' to {answer.remote or 'the notes remote'} sends notes too"]
    elif answer.remote:
        yield ["  push   ", "'git tdocs push' sends notes", (" (--auto-push leaves that to 'git push')", "dim")]
    if answer.pull_error:
        first, *rest = answer.pull_error.split("\n")
        yield ["  notes  ", ("not pulled", "bold"), f": {first}"]
        yield from (["         ", line] for line in [*filter(None, rest), "run 'git tdocs pull' later"])
    elif answer.received is not None:
        yield ["  notes  ", f"{answer.received:,} received" if answer.received else "none new"]
    if not answer.dry_run:
        yield ["  index  ", f"{counted(answer.parsed, 'file')} parsed" if answer.parsed else "up to date"]
    yield from stranded(answer.stranded)
