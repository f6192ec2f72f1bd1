"""The text of `uninstall`."""

from collections.abc import Iterable

from gitdocs.features.setup.commands.uninstall import UninstallCommand, Uninstalled
from gitdocs.render.setup import stranded
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Uninstalled, command: UninstallCommand, ws: Workspace) -> Iterable[Line]:
    parts = ["the hooks"] * answer.hooks + ["the fetch refspec"] * bool(answer.refspecs)
    parts += [counted(len(answer.refs), "ref")] * bool(answer.refs)
    yield [f"Uninstalled {', '.join(parts)}{' and ' * bool(parts)}the cache. Your notes are kept."]
    yield from stranded(answer.stranded)
