"""Graphs as text, DOT and Mermaid. Guesses are dashed."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from gitdocs.features.impact.commands.graph import GraphCommand, ShownGraph
from gitdocs.features.impact.edges import ShownEdge
from gitdocs.model.results import Place
from gitdocs.render.places import local_name
from gitdocs.render.styled import Line, counted, visible
from gitdocs.workspace.workspace import Workspace


def text(answer: ShownGraph, command: GraphCommand, ws: Workspace) -> Iterable[Line]:
    return {"text": _as_text, "dot": _as_dot, "mermaid": _as_mermaid}[command.format](answer)


def _said(link: ShownEdge) -> str:
    return link.type + (f" ({link.count})" if link.count > 1 else "")


def _links(links: list[ShownEdge], indent: str = "") -> Iterator[Line]:
    for source, group in groupby(links, key=lambda link: link.source):
        yield [indent, (source, "bold")]
        for link in sorted(group, key=lambda link: (not link.certain, link.type)):
            doubt = ("" if link.certain else "  possible", "yellow")
            yield [
                indent,
                (f"  {link.type:<10} ", "cyan"),
                link.target,
                (f" ({link.count})" * (link.count > 1), "dim"),
                doubt,
            ]


def _as_text(graph: ShownGraph) -> Iterator[Line]:
    if graph.cycles is None:
        yield from _links(graph.edges)
        yield from [[]] * bool(graph.edges)
        possible = sum(not link.certain for link in graph.edges)
        edges = counted(len(graph.edges) - possible, "edge") + f", and {possible:,} possible" * bool(possible)
        yield [f"{counted(len(graph.entities), 'node')}, {edges}"]
        return
    number_of = {target: number for number, group in enumerate(graph.cycles) for target in group}
    ordered = sorted(graph.edges, key=lambda link: number_of[link.source])
    for number, links in groupby(ordered, key=lambda link: number_of[link.source]):
        yield [(f"Cycle {number + 1}", "bold blue"), f": {counted(len(graph.cycles[number]), 'node')}"]
        yield from [*_links(list(links), "  "), []]
    yield [counted(len(graph.cycles), "cycle") if graph.cycles else "No cycles."]


def _clusters(graph: ShownGraph) -> Iterator[tuple[str | None, list[tuple[Place, str]]]]:
    """Group entities by their files, each with its label. Files and folders stand alone."""
    for path, places in groupby(graph.entities, key=lambda it: None if it.kind in ("file", "folder") else it.path):
        yield path, [(place, local_name(place) if path else place.target) for place in places]


def _as_dot(graph: ShownGraph) -> Iterator[Line]:
    def quoted(words: str) -> str:
        return '"' + visible(words).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    yield from (["digraph {"], ["  rankdir=LR;"], ["  node [shape=box];"])
    for number, (path, places) in enumerate(_clusters(graph)):
        nodes = [f"{quoted(place.target)} [label={quoted(label)}];" for place, label in places]
        if path:
            nodes = [f"subgraph cluster_{number} {{", f"  label={quoted(path)};", *(f"  {it}" for it in nodes), "}"]
        yield from ([f"  {line}"] for line in nodes)
    for link in graph.edges:
        style = "" if link.certain else ", style=dashed"
        yield [f"  {quoted(link.source)} -> {quoted(link.target)} [label={quoted(_said(link))}{style}];"]
    yield ["}"]


def _as_mermaid(graph: ShownGraph) -> Iterator[Line]:
    def quoted(words: str) -> str:
        # Mermaid reads HTML and Markdown in labels, so all but the plainest characters go by number.
        return '"' + re.sub(r"[^\w ./()-]|(?<![^\W_])_|_(?![^\W_])", lambda it: f"#{ord(it[0])};", visible(words)) + '"'

    ids = {place.target: f"n{number}" for number, place in enumerate(graph.entities)}
    yield ["flowchart LR"]
    for number, (path, places) in enumerate(_clusters(graph)):
        nodes = [f"{ids[place.target]}[{quoted(label)}]" for place, label in places]
        if path:
            nodes = [f"subgraph f{number}[{quoted(path)}]", *(f"  {it}" for it in nodes), "end"]
        yield from ([f"  {line}"] for line in nodes)
    for link in graph.edges:
        yield [f"  {ids[link.source]} {'-->' if link.certain else '-.->'}|{quoted(_said(link))}| {ids[link.target]}"]
