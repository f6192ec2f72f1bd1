"""The live ref: a tree of small blobs that list a worktree's paths, with the blob id of each committed file.

`git push --mirror` carries this ref, so an uncommitted file is listed with zeros: its id could confirm a guess at it.
"""

import time

from msgspec import Struct

from gitdocs.git.changes import changes_between
from gitdocs.git.objects import Batch
from gitdocs.index import inventory
from gitdocs.index.index import Index
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.text import encode

LIVE_REFS = "refs/tdocs/live/"


class _Published(Struct):
    tree: str
    listed: Snapshot
    """The working tree as the ref lists it."""


def publish(index: Index, live: Snapshot) -> None:
    """Update the live ref from the inventory. The caller has refreshed that, and holds the indexing lock."""
    repo, objects = index.repo, index.repo.shared
    ref, name = LIVE_REFS + repo.worktree, f"published {repo.worktree}"
    listed = Snapshot(live.commit, {path: blob and objects.null for path, blob in live.overlay.items()})
    tip, last = objects.id_of(ref), index.cache.get(name, _Published)
    base = tip if last and last.tree == tip and index.repo.has_commit_of(last.listed) else None
    if last and base and last.listed == listed:
        return
    changed = (
        {inventory.shard_of(c.new_path) for c in changes_between(index.repo, last.listed, listed)}
        if last and base
        else None
    )

    batch = Batch(objects)
    # The time makes each update's pack a new one. Git's housekeeping may be deleting an older pack of the same name.
    title = f"# git tdocs: worktree {repo.worktree}, listed at {time.time():.6f}\n"
    edits: dict[str, str | None] = {"HEAD": batch.add("blob", encode(f"{title}{live.commit or objects.null}\n"))}
    for shard, files in inventory.in_shards(index, range(inventory.SHARDS) if changed is None else changed).items():
        lines = "".join(f"{listed.overlay.get(path, blob)}\t{_one_line(path)}\n" for path, blob in files)
        edits[f"files-{shard:02}"] = batch.add("blob", encode(lines)) if files else None
    tree = batch.tree(base, edits)
    with objects.protecting():
        batch.write()
        if objects.swap(ref, tip, tree, log=False):
            index.cache.set(name, _Published(tree, listed))


def _one_line(path: str) -> str:
    return path.replace("\\", "\\\\").replace("\n", "\\n")


def drop_departed(index: Index) -> None:
    """Delete the live refs of worktrees that were removed."""
    repo = index.repo
    present = repo.worktrees()
    if index.cache.get("worktrees", list[str]) == present:
        return
    for ref in repo.refs(LIVE_REFS):
        if (worktree := ref.removeprefix(LIVE_REFS)) not in present:
            repo.git.run("update-ref", "-d", ref)
            inventory.forget(index, worktree)
    index.cache.set("worktrees", present)
