"""`log` and the following of notes on a real history, beside `git log -L`. No label comes from the product.

python -m tests.benchmarks.history REPOSITORY .py|.ts|.md

For `.ts`, set NODE_PATH=DIR/node_modules after `npm install --prefix DIR typescript@5`. Each `log` has a cold cache.
Every commit that either tool names is scored by the one rule in `score`, whatever the tool says about that commit.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
from collections import Counter
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from tests.benchmarks.harness import OURS, Bench
from tests.benchmarks.history_labels import History, Label
from tests.benchmarks.history_parsers import PARSERS
from tests.benchmarks.history_planted import KINDS, plant
from tests.benchmarks.project import drop_cache

GIT = "git log -L"


class Subject:
    """A clone, and the product in it."""

    def __init__(self, bench, source):
        self.bench, self.path = bench, bench.work / "clone"
        bench.git(bench.work, "clone", "--quiet", "--shared", source, self.path)

    def ask(self, *arguments, input=""):
        return json.loads(self.bench.run(OURS, self.path, *arguments, "--json", input=input).out)

    def target(self, commit, path, line):
        """The innermost entity on a line."""
        entities = self.ask("entities", path, "--at", commit)["entities"]
        around = [entity["target"] for entity in entities if entity["lines"][0] <= line <= entity["lines"][1]]
        return around[-1] if around else None

    def commit(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text)
        self.bench.git(self.path, "add", "--all", "--force")
        self.bench.git(self.path, "commit", "--quiet", "--allow-empty", "-m", "Plant")

    def log(self, target):
        drop_cache(self.path)
        run = self.bench.run(OURS, self.path, "log", target, "--json")
        return {entry["commit"] for entry in json.loads(run.out)["history"]}, run

    def line_log(self, site):
        span = f"-L{site.unit.first},{site.unit.last}:{site.path}"
        run = self.bench.run("git", self.path, "log", span, "--no-patch", "--format=%H")
        return set(re.findall(r"^[0-9a-f]{40,}$", run.out, re.MULTILINE)), run

    def follow(self, site):
        """Where a note on an old version is today, and the time that it takes to say."""
        origin = self.target(site.commit, site.path, site.unit.name_line)
        if origin is None:
            return None, 0
        (note,) = self.ask("annotate", origin, "--at", site.commit, "-m", "A note")["notes"]
        drop_cache(self.path)
        run = self.bench.run(OURS, self.path, "show", note["id"], "--json")
        self.bench.run(OURS, self.path, "rm", note["id"])
        return json.loads(run.out)["notes"][0]["place"], run.seconds


class Score(NamedTuple):
    """The commits that a tool named or should have named, by how they count."""

    true: set[str]
    false: set[str]
    missed: set[str]
    missed_moves: set[str]
    """Those of `missed` that only moved the unit. `git log -L` does not list the renaming of a file."""
    cosmetic: set[str]
    """These changed only the unit's layout or comments, so naming them is neither right nor wrong."""
    unlabelled: set[str]
    """These lie beyond the point where the label stops, so nothing is known of them."""


def score(history: History, label: Label, named: set[str]) -> Score:
    """Compare the commits that a tool named with the label. Merges are left out."""
    named = {commit for commit in named if len(history.parents[commit]) < 2}
    extra = named - label.commits - label.unknown
    cosmetic = {commit for commit in extra if history.is_cosmetic(commit, label)}
    missed = label.commits - named
    return Score(named & label.commits, extra - cosmetic, missed, missed & label.moves, cosmetic, named & label.unknown)


def verdict(place, target):
    return "right" if (place and place["target"]) == target else "wrong" if place else "lost"


def real(subject, history, options):
    counts, seconds = {OURS: Counter(), GIT: Counter()}, {OURS: [], GIT: [], "notes": []}
    notes, moved, renamed, stopped = Counter(), 0, 0, 0
    labels = (history.label(site) for site in history.sample(options.seed))
    for label in islice((label for label in labels if len(label.commits) > 1), options.count):
        site = label.newest
        moved += site.path != label.oldest.path
        renamed += site.unit.name != label.oldest.unit.name
        stopped += bool(label.unknown)
        target = subject.target(site.commit, site.path, site.unit.name_line) or site.path
        for tool, (named, run) in {OURS: subject.log(target), GIT: subject.line_log(site)}.items():
            scored = score(history, label, named)
            counts[tool].update({kind: len(commits) for kind, commits in scored._asdict().items()})
            seconds[tool].append(run.seconds)
            if options.verbose and (scored.false or scored.missed):
                false, missed = ([commit[:8] for commit in commits] for commits in (scored.false, scored.missed))
                print(f"{tool}:", target, "false", *false, "missed", *missed, flush=True)
        place, taken = subject.follow(label.oldest)
        seconds["notes"].append(taken)
        notes[outcome := verdict(place, target)] += 1
        if options.verbose and outcome != "right":
            print(target, outcome, "from", label.oldest.commit[:8], label.oldest.path, place, flush=True)

    print(f"{notes.total()} entities in {len(history.parents):,} commits, up to {history.tip[:8]}.")
    print(f"The labels of {stopped} stop in doubt. Within the labels, {moved} changed file and {renamed} name.\n")
    kinds = (kind.replace("_", " ").capitalize() for kind in Score._fields)
    columns = ("", *kinds, "Precision", "Recall", "Median", "Slowest")
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for tool, count in counts.items():
        shares = (f"{count['true'] / max(1, count['true'] + count[errors]):.1%}" for errors in ("false", "missed"))
        cells = (tool, *(count[kind] for kind in Score._fields), *shares, *times(seconds[tool]))
        print("|", " | ".join(map(str, cells)), "|")
    print("\nNotes from the oldest version: {}; median {}, slowest {}".format(tally(notes), *times(seconds["notes"])))


def planted(subject, history, options):
    before, after, plants = plant(history, options.plants, options.seed)
    subject.commit(before)
    lines = [{"target": subject.target("HEAD", *each.before), "text": str(n)} for n, each in enumerate(plants)]
    subject.ask("annotate", "--batch", input="".join(json.dumps(line) + "\n" for line in lines))
    subject.commit(after)
    outcomes = {kind: Counter() for kind in KINDS}
    for note in subject.ask("list")["notes"]:
        kind, origin, place = plants[int(note["text"])]
        outcomes[kind][outcome := verdict(note["place"], place and subject.target("HEAD", *place))] += 1
        if options.verbose and outcome != "right":
            print(kind, outcome, *origin, note["place"])
    print("\nPlanted in one commit:", *(f"- {kind}: {tally(count)}" for kind, count in outcomes.items()), sep="\n")


def times(seconds):
    return f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s"


def tally(outcomes):
    return ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("right", "lost", "wrong"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=os.path.abspath, help="a full clone, which is only read")
    parser.add_argument("ending", choices=PARSERS)
    parser.add_argument("--count", type=int, default=40, help="entities with a real history")
    parser.add_argument("--plants", type=int, default=90, help="planted refactorings")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-v", "--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, closing(Bench(scratch, 1, {})) as bench:
        subject, history = Subject(bench, options.repository), History(options.repository, options.ending)
        if options.count:
            real(subject, history, options)
        if options.plants:
            planted(subject, history, options)


if __name__ == "__main__":
    main()
