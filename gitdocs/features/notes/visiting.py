"""Reading another repository's notes beside our own, without storing them."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitdocs.git.transport import default_remote
from gitdocs.workspace.workspace import Workspace


@contextmanager
def visiting(ws: Workspace, source: str | None) -> Iterator[None]:
    """Within this block, every answer is what it would be after `pull` from a remote or URL."""
    if source is None:
        yield
        return
    from gitdocs.notes.strangers import offered

    catalog = ws.catalog()
    with offered(catalog, source, is_trusted=source == default_remote(ws.repo)) as offer:
        for record in offer.accepted:
            catalog.visitors.setdefault(record.note, []).append(record)
    try:
        yield
    finally:
        catalog.visitors.clear()
