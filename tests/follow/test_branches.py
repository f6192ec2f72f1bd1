"""Two branches refactor different files, and come together in each of git's ways. Every cache answers rightly."""

import json
import os

import pytest

from tests.follow.test_refactorings import Project, answers

SEEDS = int(os.environ.get("TDOCS_REFACTORING_SEEDS", "4"))
WAYS = ("merge", "rebase", "squash", "criss-cross")


class Half(Project):
    """The part of a project that one branch changes."""

    def __init__(self, seed, folder):
        self.folder = folder
        super().__init__(seed)

    def word(self):
        return super().word() + self.folder

    def new_path(self):
        return f"{self.folder}/{super().new_path()}"

    def work(self, repo):
        for _ in range(self.random.randint(1, 3)):
            untouched = list(self.functions)
            for _ in range(self.random.randint(1, 2)):
                self.refactor(untouched)
            self.save(repo)
            repo.commit()
            if self.random.random() < 0.5:
                repo.notes()

    def lines(self, function, statements):
        """The target of a run of statements."""
        lines = [line.strip() for line in self.written[function.path].split("\n")]
        first = lines.index(statements[0]) + 1
        return f"{function.path}:{first}-{first + len(statements) - 1}"


def come_together(repo, way):
    if way == "rebase":
        repo.git("rebase", "main", "topic")
        repo.notes()
        repo.git("switch", "main")
    repo.git("merge", "--no-edit", *["--squash"] * (way == "squash"), "topic")
    if way == "squash":
        repo.commit()
    if way == "criss-cross":
        repo.git("switch", "topic")
        repo.git("merge", "--no-edit", "main^")
        repo.notes()
        repo.git("switch", "main")
        repo.git("merge", "--no-edit", "topic")
    repo.git("branch", "-D", "topic")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_notes_follow_through_branches(repo, tmp_path, seed):
    ours, theirs = Half(seed // 4, "x"), Half(seed + 1000, "y")
    noted = {}

    def annotate(half):
        batch = []
        for function in half.random.sample([each for each in half.functions if each.path], 4):
            for run in (None, function.statements[1:4]):
                noted[text := str(len(noted))] = (half, function, half.code(function), run)
                batch.append({"target": half.lines(function, run) if run else function.target, "text": text})
        repo.json("annotate", "--batch", stdin="".join(json.dumps(line) + "\n" for line in batch))

    ours.save(repo)
    theirs.save(repo)
    repo.commit()
    repo.git("config", "merge.directoryRenames", "false")
    annotate(ours)
    annotate(theirs)
    for _ in range(2):
        repo.git("switch", "-c", "topic")
        theirs.work(repo)
        annotate(theirs)
        theirs.work(repo)
        repo.git("switch", "main")
        ours.work(repo)
        come_together(repo, WAYS[seed % len(WAYS)])

    warm = answers(repo)
    for text, (half, function, code, run) in noted.items():
        state, target = warm[text]
        if not function.path:
            assert state in ("orphaned", "elsewhere")
        elif run is None:
            assert (state, target) == ("fresh" if half.code(function) == code else "stale", function.target)
        elif function.statements[1:4] == run:
            assert (state, target) == ("fresh", half.lines(function, run))
        else:
            assert state != "fresh"
    repo.drop_cache()
    assert answers(repo) == warm
    clone = repo.clone(tmp_path / "fresh")
    clone.text("pull")
    assert answers(clone) == warm
