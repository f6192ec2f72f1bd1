"""What `init` and `uninstall` say."""

from collections.abc import Iterator

from gitdocs.api.setup import Removed, Setup
from gitdocs.render.styled import Line, counted

_METHODS = {"config": "named in this clone's config", "files": "in {}"}


def init(answer: Setup) -> Iterator[Line]:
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
    yield from _stranded(answer.stranded)


def uninstall(answer: Removed) -> Iterator[Line]:
    parts = ["the hooks"] * answer.hooks + ["the fetch refspec"] * bool(answer.refspecs)
    parts += [counted(len(answer.refs), "ref")] * bool(answer.refs)
    yield [f"Removed {', '.join(parts)}{' and ' * bool(parts)}the cache. Your notes are kept."]
    yield from _stranded(answer.stranded)


def _stranded(paths: list[str]) -> Iterator[Line]:
    for path in paths:
        yield [("Not run any more: ", "bold"), path]
    if paths:
        yield ["Another tool put these hooks there, and yours have the same names. Install that tool's hooks again."]
