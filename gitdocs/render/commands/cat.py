"""The text of `cat`."""

from collections.abc import Iterable

from gitdocs.features.citations.commands.cat import CatCommand, CitedContent
from gitdocs.model.text import source_lines
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: CitedContent, command: CatCommand, ws: Workspace) -> Iterable[Line]:
    return ([line] for line in source_lines(answer.data))


_LISTED = 5


def whereabouts(cited: CitedContent) -> Line:
    places = [
        place.target + (" (lines {}-{})".format(*place.lines) if place.name else "") for place in cited.now[:_LISTED]
    ]
    places += [f"{len(cited.now) - _LISTED:,} more"] * (len(cited.now) > _LISTED)
    was = f"; it was in {cited.path}" if cited.path else ""
    said = {
        "unchanged": f"unchanged, now at {', '.join(places)}",
        "changed": f"changed since, now at {', '.join(places)}",
        "gone": f"gone{was}",
        "elsewhere": f"not on this branch{was}",
    }
    return [f"{cited.reference}: {said[cited.state]}"]
