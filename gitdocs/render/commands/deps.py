"""The text of `deps`."""

from collections.abc import Iterable
from itertools import groupby

from gitdocs.features.impact.commands.deps import Deps, DepsCommand
from gitdocs.render.impact import SITES_SHOWN, short_name, subject_of, summary_of
from gitdocs.render.places import local_name
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Deps, command: DepsCommand, ws: Workspace) -> Iterable[Line]:
    for (certain, depth), group in groupby(answer.entities, key=lambda it: (it.certain, it.certain and it.depth)):
        title = "Possible" if not certain else "Direct" if depth == 1 else f"Depth {depth}"
        yield [(title, "bold blue" if certain else "bold yellow")]
        for path, own in groupby(group, key=lambda it: it.path):
            yield ["  ", (path, "bold")]
            for it in own:
                lines = ", ".join(str(site.line) for site in it.sites[:SITES_SHOWN])
                source = "" if it.via == answer.targets[0].target else f"from {short_name(it.via)}, "
                yield ["    ", (f"{it.type:<10} ", "cyan"), local_name(it), (f"  {source}line {lines}", "dim")]
        yield []
    yield [(subject_of(answer.targets), "bold"), f" depends on {summary_of(answer.entities, 'entity', 'entities')}"]
