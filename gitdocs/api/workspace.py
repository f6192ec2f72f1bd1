"""One repository, opened. It holds what a command has read, until `refresh`."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Self

from gitdocs.git.repo import Repo, own_identity
from gitdocs.index.store import Index, Progress
from gitdocs.model.address import address
from gitdocs.model.errors import TdocsError, did_you_mean
from gitdocs.model.paths import ancestry
from gitdocs.model.results import Place
from gitdocs.model.snapshot import Snapshot
from gitdocs.model.text import from_os, to_os
from gitdocs.model.version import NO_GRAMMAR, Spot, Version

if TYPE_CHECKING:
    from gitdocs.history.keys import Keys
    from gitdocs.locate.view import Placements
    from gitdocs.notes.catalog import Catalog
    from gitdocs.notes.draft import Draft


class Workspace:
    """Not for several threads at once."""

    def __init__(
        self, cwd: str = ".", progress: Progress | None = None, with_keys: bool = True, with_private: bool = True
    ) -> None:
        """Text output shows no keys, and without `with_keys` none are looked up or given.

        Without `with_private`, every command answers as if this clone had no private notes.
        """
        self.with_private = with_private
        self.lacks_fetched_notes = False
        """A plain fetch brought only the list of the notes to this partial clone, and the remote is out of reach."""
        self.repo = Repo(cwd)
        self.index = Index(self.repo, progress)
        self.with_keys = with_keys
        self.writes = 0
        """How often the user's words were stored, which is work that must not be repeated."""
        self._live: Snapshot | None = None
        self._previous: Snapshot | None = None
        self._saved: set[str] = set()
        self._keys: Keys | None = None
        self._has_merged = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.index.close()
        self.repo.close()

    def reopen(self) -> None:
        """Let go of the databases, and of all that was read from them."""
        self.index.close("db", "state")
        self.index.cache_in_memory = False
        self.index.forget_settings()
        self._keys, self._has_merged = None, False
        for part in ("unmerged_catalog", "_placements"):
            self.__dict__.pop(part, None)

    def refresh(self, saved: Collection[str] | None = None) -> None:
        """Look at the repository anew, as a long-lived process must for each request.

        A caller that watches the files can name the paths `saved` since the last call, if neither git's index, HEAD,
        config, ignore rules nor attributes changed meanwhile. Only those are then looked at.
        """
        if self.index.is_replaced():
            self.reopen()
        self._has_merged = False
        if saved is None:
            self.index.forget_settings()
            self._live, self._previous, self._saved = None, None, set()
        elif saved:
            self._live, self._previous = None, self._live or self._previous
            self._saved.update(saved)

    @property
    def live(self) -> Snapshot:
        """The working tree, or HEAD in a bare repository."""
        if self._live is None:
            self._live = (
                Snapshot(self.repo.head()) if self.repo.bare else self.index.working_tree(self._previous, self._saved)
            )
            self._saved = set()
        return self._live

    @contextmanager
    def supposing(self, files: Snapshot) -> Iterator[None]:
        """Take `files` for the working tree meanwhile. What may never be saved is given no keys."""
        before = self.live, self.with_keys
        self._live, self.with_keys = files, False
        try:
            yield
        finally:
            self._live, self.with_keys = before

    @contextmanager
    def showing_private(self) -> Iterator[None]:
        """Let the commands in this block see private notes."""
        catalog = self.unmerged_catalog
        catalog.with_private = True
        try:
            yield
        finally:
            catalog.with_private = self.with_private

    def snapshot(self, at: str | None = None) -> Snapshot:
        return self.live if at is None else Snapshot(self.repo.commit(at))

    def require_worktree(self, what: str) -> None:
        if self.repo.bare:
            raise TdocsError(f"{what} needs a working tree, and this repository is bare", "run it in a clone")

    @cached_property
    def unmerged_catalog(self) -> "Catalog":
        """The notes, without taking in what a plain `git fetch` brought."""
        from gitdocs.notes.catalog import Catalog

        return Catalog(self.repo, self.index.db, self.with_private)

    @property
    def catalog(self) -> "Catalog":
        """The notes, with those that a plain `git fetch` brought."""
        if not self._has_merged:
            from gitdocs.notes import sync

            self.lacks_fetched_notes = not sync.merge_fetched(self.unmerged_catalog, lambda: self.index.state)
            self.unmerged_catalog.refresh()
            self._has_merged = True
        return self.unmerged_catalog

    @cached_property
    def _placements(self) -> "Placements":
        from gitdocs.locate.view import Placements

        return Placements(self.index, self.unmerged_catalog)

    @property
    def placements(self) -> "Placements":
        _ = self.catalog
        return self._placements

    def draft(self, identified: bool = True) -> "Draft":
        """Bookkeeping, which is nobody's words, need not be `identified`."""
        from gitdocs.notes.draft import Draft

        def written() -> None:
            self.writes += identified

        return Draft(self.catalog, self.index.state, self.repo.identity() if identified else own_identity(), written)

    @property
    def keys(self) -> "Keys":
        from gitdocs.history.keys import Keys

        if self._keys is None or self._keys.live != self.live:
            self._keys = Keys(self.index, self.live, self._keys)
        return self._keys

    def path(self, argument: str) -> str:
        """A path as the user gave it, from the root. The root itself is the empty path."""
        if os.path.isabs(argument):
            folder, name = os.path.split(to_os(argument))
            resolved = (
                os.path.realpath(to_os(argument))
                if os.path.isdir(to_os(argument))
                else os.path.join(os.path.realpath(folder), name)
            )
            path = from_os(os.path.relpath(resolved, self.repo.root))
        else:
            path = posixpath.normpath(posixpath.join(self.repo.prefix, argument))
        if path.split("/")[0] == ".." or "\0" in path:
            raise TdocsError(f"'{argument}' is outside the repository", f"give a path under {from_os(self.repo.root)}")
        return "" if path == "." else path

    def is_only_a_path(self, argument: str) -> bool:
        """Whether an argument names a file or folder that exists, and no revision."""
        if not os.path.lexists(self.repo.on_disk(posixpath.join(self.repo.prefix, argument))):
            return False
        return bool(self.repo.git.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", argument).status)

    def argument(self, target: str) -> str:
        """A target from the root, spelt so that no file under the current directory can be taken for it."""
        return "../" * len(self.repo.prefix.split("/")) + target if self.repo.prefix else target

    def paths(self, arguments: Iterable[str], snapshots: Sequence[Snapshot], known: Collection[str] = ()) -> list[str]:
        """Files and folders, each of which must be in one of the snapshots or hold one of `known`."""
        found = []
        for argument in arguments:
            forms = dict.fromkeys([self.path(argument), argument.strip("/")])
            path = next((form for form in forms if self._exists(form, snapshots, known)), None)
            if path is None:
                raise self.no_such_path(argument, snapshots[-1])
            found.append(path)
        return found

    def _exists(self, path: str, snapshots: Sequence[Snapshot], known: Collection[str]) -> bool:
        if not path or path in known or any(other.startswith(path + "/") for other in known):
            return True
        return ".." not in path.split("/") and any(
            self.repo.blob(s, path) or self.repo.files(s, [path]) for s in snapshots
        )

    def no_such_path(self, argument: str, snapshot: Snapshot) -> TdocsError:
        from gitdocs.git.worktree import is_ignored

        path = self.path(argument)
        folders = reversed(list(ancestry(path)))
        if inner := next((it for it in folders if os.path.lexists(self.repo.on_disk(f"{it}/.git"))), None):
            return TdocsError(
                f"'{argument}' belongs to '{inner}', a submodule or other repository with notes of its own",
                "run the command inside it",
            )
        if snapshot.live and os.path.lexists(self.repo.on_disk(path)) and is_ignored(self.repo, path):
            return TdocsError(f"'{argument}' is ignored by git", "stop ignoring it, or track it with 'git add -f'")
        file = re.split("::|#", argument)[0]
        if file != argument and file and self.repo.blob(snapshot, self.path(file)):
            return TdocsError(f"'{argument}' is no file or folder", f"give the path alone: {file}")
        folder, _, name = path.rpartition("/")
        by_name: dict[str, list[str]] = {}
        for other in sorted(self.repo.files(snapshot), key=lambda other: not other.startswith(f"{folder}/")):
            by_name.setdefault(other.rpartition("/")[2].casefold(), []).append(other)
        where = "the working tree" if snapshot.live else f"commit {(snapshot.commit or '')[:8]}"
        # Names alone are compared: a long folder in common would make any two paths look alike.
        known = [name] if name.casefold() in by_name else by_name
        hint = did_you_mean(
            name, known, "'git ls-files' lists the files", spelt=lambda it: " or ".join(by_name[it.casefold()][:3])
        )
        return TdocsError(f"no file '{argument}' in {where}", hint)

    def place(self, spot: Spot, snapshot: Snapshot) -> Place:
        return self.places([spot], snapshot)[0]

    def places(self, spots: Sequence[Spot], snapshot: Snapshot, keyed: bool = True) -> list[Place]:
        """Many at once, which is quicker. The spots are in `snapshot`."""
        named = {(spot.path, spot.blob): spot for spot in spots if spot.entity}
        self.index.versions(named)
        versions = {file: self.index.version_of(spot) for file, spot in named.items()}
        found = self.keys.of(snapshot, list(versions.values())) if versions and keyed and self.with_keys else []
        keys = dict(zip(versions, found, strict=False))
        places = []
        for spot in spots:
            file = (spot.path, spot.blob)
            if entity := spot.entity:
                key = keys[file].get(entity) if keys else None
                places.append(
                    Place(
                        address(versions[file], entity),
                        spot.path,
                        entity.kind,
                        entity.name,
                        (entity.first, entity.last),
                        key,
                    )
                )
            else:
                version = Version(*file, NO_GRAMMAR, self.index.read)
                places.append(
                    Place(
                        address(version, None, spot.lines),
                        spot.path,
                        spot.kind,
                        None,
                        spot.lines or (1, max(1, version.line_count)),
                    )
                )
        return places
