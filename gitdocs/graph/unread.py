"""The files of code from which the graph has no edges."""

import os

from gitdocs.graph.store import Graph
from gitdocs.index.index import Index
from gitdocs.model.snapshot import Snapshot
from gitdocs.syntax import registry
from gitdocs.syntax.references.extract import has_rules

_OTHER_CODE = frozenset(
    """
    .astro .bats .clj .cljs .coffee .cr .d .erb .feature .fs .groovy .ipynb .nim .ps1 .pyx .razor .robot .svelte .vb
    .vue
    """.split()  # noqa: SIM905
)
"""The extensions of code in languages that have no grammar here."""
_NO_EDGES = "no edges are read from its language"


def unread_files(index: Index, graph: Graph, snapshot: Snapshot) -> dict[str, str]:
    """The reason for each file, by path."""
    rows = graph.rows()
    # Prose has no grammar, and data is outlined only to a certain depth.
    code = {name for name, spec in registry.specs().items() if spec.grammar and spec.max_depth is None}
    absent = [
        path
        for path in index.repo.files(snapshot)
        if path not in rows and (registry.language_of(path) in code or os.path.splitext(path)[1] in _OTHER_CODE)
    ]
    found = {}
    if absent:
        in_scope, attributes = set(index.scope.included(absent)), index.scope.attributes(absent)
        for path, language in index.scope.languages(absent).items():
            if path not in in_scope:
                found[path] = "it is excluded"
            elif foreign := attributes[path].foreign:
                found[path] = f"it is {foreign}"
            else:
                found[path] = "it is outside the sparse checkout" if language and has_rules(language) else _NO_EDGES
    skipped = set(index.outlines.skipped_blobs())
    versions = index.outlines.versions((path, row.blob) for path, row in rows.items() if row.blob in skipped)
    return found | {
        it.path: it.outline.skipped for it in versions if it.outline.skipped and it.outline.language in code
    }
