"""Copies of uncommitted files in the private store. Only notes and citations need one."""

import os
from collections.abc import Collection

from gitdocs import disk
from gitdocs.git.objects import Batch
from gitdocs.git.repo import Repo


def keep(repo: Repo, blobs: Collection[str]) -> None:
    """Copy blobs to the private store permanently, where `git gc` cannot delete them."""
    batch = Batch(repo.private)
    for blob in blobs:
        if repo.private.id_of(blob):
            continue
        if repo.objects.is_oversized(blob):
            _keep_large_file(repo, repo.objects.on_disk[blob].path, blob)
        elif found := repo.objects.get(blob):
            batch.add("blob", found.data)
    batch.write()


def _keep_large_file(repo: Repo, path: str, blob: str) -> None:
    git = repo.git.having(GIT_OBJECT_DIRECTORY=os.path.join(repo.local_dir, "objects"))
    # Git's filters apply unless the file was committed with CRLF.
    for options in ((), ("--no-filters",)):
        if git.text("-c", "core.safecrlf=false", "hash-object", "-w", *options, "--", path) == blob:
            return


def set_drafts(repo: Repo, blobs: Collection[str]) -> None:
    """Make `blobs` the only drafts: the copies that are kept until the next scan, so that it can compare with them."""
    for folder, _, names in os.walk(repo.drafts_dir):
        for name in names:
            path = os.path.join(folder, name)
            if os.path.basename(folder) + name not in blobs:
                disk.remove(path)
    batch = Batch(repo.objects)
    for blob in blobs:
        if repo.objects.is_unstored(blob) and not repo.objects.stored.id_of(blob):
            batch.add("blob", repo.objects.read(blob))
    batch.write()
