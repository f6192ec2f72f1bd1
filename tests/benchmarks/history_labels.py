"""The true history of a function or section, as far back as its identity is beyond doubt.

It is the same where it keeps its name in its file, or in the file that git says this was; and where it vanishes from
one place and appears unchanged in another. It is new where its commit takes nothing away. All else is doubt.
"""

import random
import subprocess
from collections import Counter
from functools import cache
from typing import NamedTuple

from tests.benchmarks.history_parsers import PARSERS, Unit

_COMPARED_FILES = 60
_TELLING_LINES = 4
DOUBT = object()


class Site(NamedTuple):
    commit: str
    path: str
    unit: Unit


class Version(NamedTuple):
    shape: str
    lines: list[str]


class Label(NamedTuple):
    newest: Site
    oldest: Site
    commits: set[str]
    """Those that added, changed, renamed or moved it, merges aside."""
    moves: set[str]
    """Those of `commits` that only took it to another file, or renamed its file."""
    unknown: set[str]
    """The commits from the point of doubt back, of which nothing is said."""
    addresses: set[tuple[str, tuple[str, str]]]
    """Each path and name that the unit has had."""


class History:
    def __init__(self, path, ending):
        self.path, self.ending = path, ending
        self.tip = self.git("rev-parse", "HEAD").strip()
        lines = self.git("rev-list", "--topo-order", "--parents", "HEAD").splitlines()
        self.parents = {commit: parents for commit, *parents in map(str.split, lines)}
        self.ages = {commit: age for age, commit in enumerate(self.parents)}
        self.units, self.changes, self._parse = cache(self._units), cache(self._changes), cache(PARSERS[ending])

    def git(self, *args):
        done = subprocess.run(["git", "-C", self.path, *args], capture_output=True, check=args[0] != "cat-file")
        return done.stdout.decode(errors="replace")

    def text(self, commit, path):
        return self.git("cat-file", "blob", f"{commit}:{path}")

    def _units(self, commit, path):
        """By name, with DOUBT for a name that several have."""
        found = self._parse(self.text(commit, path))
        if found is None:
            return DOUBT
        counts = Counter(unit.name for unit in found)
        return {unit.name: unit if counts[unit.name] == 1 else DOUBT for unit in found}

    def _changes(self, parent, commit):
        fields = iter(self.git("diff-tree", "-r", "-z", "-M70%", "--name-status", parent, commit).split("\0")[:-1])
        paths = [(old := next(fields), next(fields) if status[0] == "R" else old) for status in fields]
        return [(old, new) for old, new in paths if old.endswith(self.ending)]

    def sample(self, seed):
        """Every unit of the tip in random order, but one of each file before a second of any. Large files lead."""
        chance = random.Random(seed)
        listing = (entry.split(maxsplit=4) for entry in self.git("ls-tree", "-rlz", self.tip).split("\0")[:-1])
        sizes = {path: int(size) for mode, _, _, size, path in listing if path.endswith(self.ending) and mode[1] == "0"}
        paths = sorted(sizes, key=lambda path: chance.expovariate(sizes[path] + 1))
        taken = set()
        while paths:
            path = paths.pop(0)
            units = self.units(self.tip, path)
            free = [] if units is DOUBT else [u for u in units.values() if u is not DOUBT and (path, u) not in taken]
            if free:
                taken.add((path, unit := chance.choice(free)))
                paths.append(path)
                yield Site(self.tip, path, unit)

    def label(self, newest):
        commits, moves, doubts, visited, waiting = set(), set(), set(), {}, [newest]
        while waiting:
            site = waiting.pop()
            site = site._replace(commit=self.git("rev-list", "-1", site.commit, "--", site.path).strip())
            if site.commit in visited:
                continue
            visited[site.commit] = site
            sources = [self._source(parent, site) for parent in self.parents[site.commit]]
            known = [source for source in sources if source and source is not DOUBT]
            same = [source for source in known if _says(source) == _says(site)]
            if not same and DOUBT in sources:
                doubts.add(site.commit)
            elif not same and len(sources) < 2:
                commits.add(site.commit)
                if known and (known[0].unit.name, known[0].unit.shape) == (site.unit.name, site.unit.shape):
                    moves.add(site.commit)
            waiting += same[:1] or known
        unknown = set(self.git("rev-list", *doubts).split()) if doubts else set()
        addresses = {(site.path, site.unit.name) for site in visited.values()}
        oldest = visited[max(visited, key=self.ages.get)]
        return Label(newest, oldest, commits - unknown, moves - unknown, unknown, addresses)

    def is_cosmetic(self, commit, label):
        """Whether a commit changed the lines of a labelled unit, but only in layout, comments or docstrings."""
        if len(self.parents[commit]) != 1:
            return False
        for path, name in label.addresses:
            before, after = (self._version(side, path, name) for side in (*self.parents[commit], commit))
            if before and after and before.shape == after.shape and before.lines != after.lines:
                return True
        return False

    def _version(self, commit, path, name):
        units = self.units(commit, path)
        unit = DOUBT if units is DOUBT else units.get(name, DOUBT)
        if unit is DOUBT:
            return None
        return Version(unit.shape, self.text(commit, path).split("\n")[unit.first - 1 : unit.last])

    def _source(self, parent, site):
        """Where it was in the parent, None if it is new, or DOUBT."""
        path, unit = site.path, site.unit
        if not self.text(parent, path):
            path = next((old for old, new in self.changes(parent, site.commit) if new == path), path)
        units = self.units(parent, path)
        before = DOUBT if units is DOUBT else units.get(unit.name)
        if before:
            return before if before is DOUBT else Site(parent, path, before)
        changes = self.changes(parent, site.commit)
        if len(changes) > _COMPARED_FILES:
            return DOUBT
        gone = []
        for old, new in changes:
            had, has = self.units(parent, old), self.units(site.commit, new)
            if DOUBT in (had, has):
                return DOUBT
            gone += [Site(parent, old, had[name]) for name in had.keys() - has.keys()]
        equal = [other for other in gone if other.unit is not DOUBT and other.unit.shape == unit.shape]
        if len(equal) == 1 and unit.last - unit.name_line >= _TELLING_LINES:
            return equal[0]
        # What these parsers do not list, such as a nested function, may have had the name.
        return DOUBT if gone or any(unit.short in self.text(parent, old) for old, _ in changes) else None


def _says(site):
    return site.path, site.unit.name, site.unit.shape
