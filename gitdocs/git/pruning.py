"""Deleting objects from the private store.

`git prune` cannot do it: the copies of annotated and cited files are reached by no ref, and must stay.
"""

import os
from collections.abc import Collection
from glob import escape, glob

from gitdocs import disk
from gitdocs.git.repo import Repo


def prune_private_store(repo: Repo, also: Collection[str]) -> None:
    """Delete every earlier version of the notes, and the blobs in `also`.

    The caller must keep other writers of notes out.
    """
    git, folder = repo.private.git, os.path.join(repo.local_dir, "objects")
    git.run("reflog", "expire", "--expire=all", "--expire-unreachable=all", "--all")
    packs = glob(f"{escape(folder)}/pack/pack-*")
    listing = git.text("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)")
    kinds = dict(line.split() for line in listing.splitlines())
    roots = "".join(f"{name}\n" for name, kind in kinds.items() if kind != "blob")
    walk = ("rev-list", "--objects", "--no-object-names", "--missing=allow-any")
    of_notes = git.text(*walk, "--stdin", input=roots.encode()).split() if roots else []
    doomed = {*of_notes, *also}.difference(git.text(*walk, "--all").split())

    def loose_path(name: str) -> str:
        return os.path.join(folder, name[:2], name[2:])

    if packs:
        staying = "".join(f"{name}\n" for name in kinds if name not in doomed and not os.path.exists(loose_path(name)))
        made = git.text("-c", "core.fsync=objects", "pack-objects", "-q", f"{folder}/pack/pack", input=staying.encode())
        for path in packs:
            if not any(name in path for name in made.split()):
                disk.remove(path)
    for name in doomed:
        disk.remove(loose_path(name))
    repo.close()
