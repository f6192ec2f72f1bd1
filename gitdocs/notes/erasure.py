"""After a purge: taking what is left of a note out of the private store's history and objects."""

from collections.abc import Collection

from gitdocs.git.pruning import prune_private_store
from gitdocs.git.repo import Repo, own_identity
from gitdocs.notes import store
from gitdocs.notes.store import Bodies, Visibility


def erase_history(repo: Repo, copies: Collection[str]) -> None:
    """Leave the private store with its present notes alone, and without these `copies` of annotated files."""
    with store.writing(repo):
        for visibility in (Visibility.PRIVATE, Visibility.WITHHELD):
            ref = store.ref_of(repo, visibility)
            if ref.tip():
                ref.rewrite(Bodies(), Bodies(), None, own_identity(), "Purge notes")
        prune_private_store(repo, copies)
