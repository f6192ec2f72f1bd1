"""The changes that no blob shows: of a file's mode, and of the commit that a submodule is at."""

from typing import NamedTuple

from gitdocs.git.changes import ABSENT, SUBMODULE, raw_changes
from gitdocs.git.repo import Repo
from gitdocs.model.snapshot import Snapshot

_AT_COMMIT = "Subproject commit "


class ModeChange(NamedTuple):
    """A change of mode or submodule. Each side is as `described` gives it, or None where a submodule is absent."""

    path: str
    old: str | None
    new: str | None


def described(mode: str, name: str) -> str | None:
    """Describe a file's mode, or a submodule's commit, in the words of `git diff`."""
    return None if mode == ABSENT else _AT_COMMIT + name if mode == SUBMODULE else f"mode {mode}"


def mode_changes(repo: Repo, old: Snapshot, new: Snapshot) -> list[ModeChange]:
    sides: dict[str, tuple[str | None, str | None]] = {}
    for about, path in raw_changes(repo.shared, old.commit, new.commit):
        old_mode, new_mode, old_id, new_id, _ = about.strip(":").split()
        sides[path] = described(old_mode, old_id), described(new_mode, new_id)
    for path, (committed, now) in new.modes.items():
        sides[path] = sides.get(path, (committed,))[0], now
    for path, (committed, then) in old.modes.items():
        sides[path] = then, sides.get(path, (None, committed))[1]
    found = []
    for path, (before, after) in sorted(item for item in sides.items() if item[1][0] != item[1][1]):
        submodule = [side if side and side.startswith(_AT_COMMIT) else None for side in (before, after)]
        if any(submodule):
            found.append(ModeChange(path, *submodule))
        elif before and after and repo.blob(old, path) and repo.blob(new, path):
            found.append(ModeChange(path, before, after))
    return found
