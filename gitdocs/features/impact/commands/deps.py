"""What an entity or file depends on."""

from typing import Annotated

from msgspec import Struct

from gitdocs.features.command import At, Command, Count, Group, Target, option
from gitdocs.graph import reach
from gitdocs.model.affected import Affected
from gitdocs.model.results import Place
from gitdocs.workspace.nodes import (
    as_affected,
    nodes_in,
    open_graph,
    spots_of,
)
from gitdocs.workspace.places import places_of
from gitdocs.workspace.workspace import Workspace


class Deps(Struct, frozen=True):
    targets: list[Place]
    entities: list[Affected]


class DepsCommand(Command, frozen=True):
    """Show what an entity or file calls, uses, imports, implements and extends.

    \b
    Example:
      git tdocs deps Flask.wsgi_app --depth 2
    """

    group = Group.CODE

    target: Target
    depth: Annotated[Count, option("--depth N", "Steps to follow: 1 by default, 0 for all.")] = 1
    at: At = None

    def run(self, ws: Workspace) -> Deps:
        snapshot = ws.snapshot(self.at)
        spots = spots_of(ws, [self.target], snapshot)
        with open_graph(ws, snapshot) as entities:
            found = reach.dependencies(entities, dict.fromkeys(nodes_in(entities, spots[0])), self.depth or None)
            return Deps(places_of(ws, spots, snapshot), as_affected(ws, entities, found, snapshot))
