"""Small projects as text: `>>> path` starts a file, and `--- edges` lists what the graph must hold."""

import os

from gitdocs.graph.edges import GUESSES, edges_of
from gitdocs.graph.update import current
from gitdocs.model.references import EDGE_TYPES

FOLDER = os.path.join(os.path.dirname(__file__), "cases")
NAMES = sorted(name.removesuffix(".txt") for name in os.listdir(FOLDER))


def load(name):
    with open(os.path.join(FOLDER, f"{name}.txt")) as file:
        project, _, edges = file.read().partition("--- edges\n")
    return dict(part.split("\n", 1) for part in project.split(">>> ")[1:]), edges.splitlines()


def stored_edges(index, snapshot):
    """Each with its lines."""
    with current(index, snapshot) as graph:
        edges = [edge for path in graph.files() for edge in edges_of(path, graph.links(path))]
        return {(*edge[:4], tuple(graph.lines(edge))) for edge in edges}


def described(index, snapshot):
    """A line for each entity and type of edge. `?` marks what is not certain; a bare name is a guess."""
    targets = {}
    for source, target, kind, certain, _ in stored_edges(index, snapshot):
        name = target.label.replace(" ", ".").rpartition(".")[2] if target.path == GUESSES else _short(target)
        targets.setdefault(f"{_short(source)} {EDGE_TYPES[kind]}", set()).add(name if certain else f"{name}?")
    return [f"{source} {' '.join(sorted(names))}" for source, names in sorted(targets.items())]


def _short(node):
    return f"{os.path.basename(node.path)}:{node.label}".rstrip(":")
