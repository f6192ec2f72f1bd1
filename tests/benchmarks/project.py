"""A clone with notes in it, and a function of it to ask about."""

import itertools
import json
import random
import shutil

from tests.benchmarks.harness import OURS

_WORDS = ("cache", "retry", "ordering", "timeout", "encoding", "locking", "security", "migration", "rounding")
_OLD_COMMITS = 10
_YEARS_OF_HISTORY = 3
_edits = itertools.count()


def drop_cache(path):
    shutil.rmtree(path / ".git/tdocs/cache", ignore_errors=True)


class Project:
    def __init__(self, bench, corpus, notes, on_old_commits=False):
        self.bench, self.path = bench, bench.clone(corpus)
        places = self.functions()
        # A function of middling length is neither trivial nor extreme.
        self.place = sorted(places, key=lambda place: place["lines"][1] - place["lines"][0])[len(places) * 3 // 4]
        self.target, self.file = self.place["target"], self.place["path"]
        self.batch_seconds = 0
        commits = self.old_commits() if on_old_commits else ["HEAD"]
        for commit in commits:
            self.annotate(self.functions(commit) if on_old_commits else places, notes // len(commits), commit)
        self.note = self.new_note()

    def run(self, *arguments, **how):
        return self.bench.run(OURS, self.path, *arguments, **how)

    def git(self, *arguments):
        return self.bench.git(self.path, *arguments)

    def functions(self, commit="HEAD"):
        places = json.loads(self.run("entities", "--json", "--at", commit).out)["entities"]
        return [place for place in places if place["kind"] in ("function", "method")]

    def old_commits(self):
        since = int(self.git("log", "-1", "--format=%ct")) - _YEARS_OF_HISTORY * 365 * 86400
        commits = self.git("rev-list", "--first-parent", f"--max-age={since}", "HEAD").split()
        return [commits[len(commits) * step // _OLD_COMMITS - 1] for step in range(1, _OLD_COMMITS + 1)]

    def annotate(self, places, count, commit):
        chance = random.Random(commit)
        chosen = itertools.islice(itertools.cycle(chance.sample(places, len(places))), count)
        notes = (
            {"target": place["target"], "text": f"Mind the {chance.choice(_WORDS)} of {place['name']}, case {number}."}
            for number, place in enumerate(chosen)
        )
        lines = "".join(json.dumps(note) + "\n" for note in notes)
        self.batch_seconds += self.run("annotate", "--batch", "--at", commit, input=lines).seconds

    def new_note(self):
        return json.loads(self.run("annotate", self.target, "-m", f"Note {next(_edits)}", "--json").out)["notes"][0][
            "id"
        ]

    def edit(self):
        """Add a statement to the end of the function."""
        lines = (file := self.path / self.file).read_bytes().split(b"\n")
        is_python = self.file.endswith(".py")
        if is_python:
            last = self.place["lines"][1]
            header = next(line for line in lines[self.place["lines"][0] - 1 :] if line.strip()[:1] != b"@")
            indent = b" " * (len(header) - len(header.lstrip()) + 4)
        else:
            last, indent = self.place["lines"][1] - 1, b"\t\t"
        lines.insert(last, indent + b"trace(%d)" % next(_edits) + b";" * (not is_python))
        file.write_bytes(b"\n".join(lines))

    def commit(self):
        self.edit()
        self.git("commit", "--quiet", "--all", "-m", "Edit")
