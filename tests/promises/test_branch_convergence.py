"""Three clones branch, merge, squash and rebase, and a model of the versions says what each branch must show.

The model knows the true descent of every version of every function, which the product has to work out from history.
TDOCS_STEPS=10000 makes the long run, in histories of 200 steps each.
"""

import os
import random
import re
from dataclasses import dataclass, field
from itertools import count

import pytest

from tests.clone import Clone
from tests.promises.probes import REFSPEC

STEPS = int(os.environ.get("TDOCS_STEPS", "100"))
A_HISTORY = min(STEPS, 200)
FUNCTIONS = 2
WEIGHTS = {
    "change": 20, "annotate": 4, "confirm": 22, "edit": 12, "remove": 2, "restore": 3,
    "branch": 8, "merge": 5, "squash": 5, "rebase": 5, "update": 4, "gc": 1,
}  # fmt: skip
BODY = """def price{0}(order):
    base = rate{0}(order.items) * {1}
    audit{0}(order, base)
    notify{0}(order.owner)
    fee = surcharge{0}(order.region) + {2}
    store{0}(order, fee)
    return round{0}(base, fee)
"""


@dataclass
class Note:
    """A version is a function's number and the values of its two lines that change."""

    function: int
    words: dict = field(default_factory=dict)
    """For each version that was worded or confirmed, its text."""
    worded: dict = field(default_factory=dict)
    confirmed: dict = field(default_factory=dict)
    """For each such version, the step at which that last happened."""
    first_confirmed: dict = field(default_factory=dict)
    had: set = field(default_factory=set)
    removed: set = field(default_factory=set)


class World:
    def __init__(self, folder, seed):
        self.random, self.folder, self.numbers = random.Random(seed), folder, count(100)
        self.remote = Clone.init(folder / "remote.git", "--bare")
        self.clones = [self.remote.clone(folder / f"clone{number}") for number in range(3)]
        self.branches = {"main": [(number, 1, 2) for number in range(FUNCTIONS)]}
        self.bases, self.parents, self.merges, self.notes = {}, {}, {}, {}
        self.passed = {"main": set(self.branches["main"])}
        """Every version that each branch has come through, even one that a merge has overwritten."""
        self.write(self.clones[0], self.branches["main"])
        self.clones[0].git("push", "-q", "origin", "main")
        for clone in self.clones:
            clone.git("config", "--add", "remote.origin.fetch", REFSPEC)

    def write(self, clone, versions):
        clone.commit({"price.py": "\n\n".join(BODY.format(*version) for version in versions)})

    def read(self, clone):
        values = list(map(int, re.findall(r"[*+] (\d+)", (clone.path / "price.py").read_text())))
        return [(number, *values[2 * number : 2 * number + 2]) for number in range(FUNCTIONS)]

    def step(self):
        clone, self.name = self.random.choice(self.clones), self.random.choice(list(self.branches))
        clone.git("fetch", "-q", "--prune")
        clone.git("checkout", "-q", "--detach", f"origin/{self.name}")
        self.shown = self.check(clone, self.name)
        getattr(self, self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0])(clone)

    # What the model expects.

    def vouched(self, note, version):
        """The texts that may be fresh on a version."""
        if version in note.confirmed:
            return {note.words[version]}
        sides = [self.vouched(note, side) for side in self.merges.get(version, ())[:2]]
        # A merge that overwrote some change can equal a clean merge of two other versions.
        halves = [
            (one, other) for one in note.confirmed for other in note.confirmed if (one[1], other[2]) == version[1:]
        ]
        alike = {
            note.words[half]
            for one, other in halves
            if (one[0], other[1], one[2]) in note.confirmed
            for half in (one, other)
        }
        return alike.union(*sides) if all(sides) else alike

    def is_fresh(self, note, version, name, later=()):
        """Whether the version was confirmed, and no earlier one has been reworded since."""
        since = max(note.confirmed.get(version, 0), note.worded.get(version, 0))
        earlier = self.passed[name] - {version, *later}
        return version in note.confirmed and all(note.worded.get(each, 0) < since for each in earlier)

    def check(self, clone, name, *args):
        shown = {it["id"]: it for it in clone.notes(*args)}
        for id, note in self.notes.items():
            version = self.branches[name][note.function]
            through, found = self.passed[name], shown.get(id)
            if version in note.removed or found is None:
                assert found is None
                # A note that is only ahead goes with its removal from the version that it was written for.
                reaching = note.removed & through or (note.removed and not through & note.confirmed.keys())
                assert version in note.removed or (reaching and version not in note.confirmed)
                continue
            texts = {found["text"], *(each["value"] for each in found["conflicts"] if each["field"] == "text")}
            assert found["place"]["name"] == f"price{note.function}"
            if found["state"] == "fresh":
                assert texts <= self.vouched(note, version)
            if found["state"] != "ahead":
                assert texts <= {text for each, text in note.had if each in through}
            if self.is_fresh(note, version, name):
                assert (found["state"], texts) == ("fresh", {note.words[version]})
            elif version in self.merges and version not in note.words and not note.removed:
                self.check_merge(note, version, name, found["state"], texts)
        return shown

    def check_merge(self, note, version, name, state, texts):
        *sides, base = self.merges[version]
        if not all(self.is_fresh(note, each, name, sides) for each in (*sides, base)):
            return
        # A side's confirmation covers only its own change if the base had been confirmed before it.
        in_order = all(note.first_confirmed[side] > note.confirmed[base] for side in sides)
        if in_order and all(self.parents[side] == {base} for side in sides):
            reworded = {note.words[side] for side in sides if side in note.worded}
            assert (state, texts) == ("fresh", reworded or {note.words[base]})

    def check_everyone(self):
        """Every clone gives the same answers on every branch: warm, cold, and with that branch alone."""

        def answers(shown):
            return {id: (it["state"], it["text"], it["conflicts"]) for id, it in shown.items()}

        for name in self.branches:
            fresh = self.remote.clone(self.folder / f"fresh{next(self.numbers)}", "--single-branch", "-b", name)
            fresh.text("pull")
            expected = answers(self.check(fresh, name))
            for clone in self.clones:
                clone.git("fetch", "-q", "--prune")
                assert answers(self.check(clone, name, "--at", f"origin/{name}")) == expected
        self.random.choice(self.clones).drop_cache()

    # What people do to code.

    def publish(self, clone, name, versions):
        clone.git("push", "-qf", "origin", f"HEAD:refs/heads/{name}")
        self.branches[name] = versions
        self.passed[name] = {*versions, *self.passed.get(name, self.passed["main"])}

    def change(self, clone):
        versions, number = list(self.branches[self.name]), self.random.randrange(FUNCTIONS)
        new = list(versions[number])
        new[self.random.choice((1, 2))] = next(self.numbers)
        self.parents[tuple(new)], versions[number] = {versions[number]}, tuple(new)
        self.write(clone, versions)
        self.publish(clone, self.name, versions)

    def branch(self, clone):
        if len(self.branches) < 4:
            name = f"topic{next(self.numbers)}"
            clone.git("checkout", "-q", "--detach", "origin/main")
            self.publish(clone, name, self.branches["main"])
            self.bases[name] = self.branches["main"]

    def join(self, clone, onto, *command):
        """Join the topic with main by a git command, and record where each resulting version comes from."""
        topic, main, base = self.branches[self.name], self.branches["main"], self.bases[self.name]
        clone.git("checkout", "-q", "--detach", f"origin/{onto}")
        clone.git(*command)
        clone.commit()
        versions = self.read(clone)
        for new, *sides, old in zip(versions, topic, main, base, strict=True):
            if new not in (*sides, *self.parents):
                self.parents[new] = set(sides)
                if all(old[line] in (sides[0][line], sides[1][line]) for line in (1, 2)):
                    self.merges[new] = (*sides, old)
        self.passed[onto] = self.passed["main"] | self.passed[self.name]
        self.publish(clone, onto, versions)

    def merge(self, clone):
        """The branch lives on, as a release does."""
        if self.name != "main":
            self.join(clone, "main", "merge", "-q", "--no-edit", "-Xtheirs", f"origin/{self.name}")
            self.bases[self.name] = self.branches[self.name]

    def squash(self, clone):
        if self.name != "main":
            self.join(clone, "main", "merge", "-q", "--squash", "-Xtheirs", f"origin/{self.name}")
            clone.git("push", "-q", "origin", f":{self.name}")
            del self.branches[self.name]

    def rebase(self, clone):
        if self.name != "main":
            self.join(clone, self.name, "rebase", "-q", "-Xtheirs", "origin/main")
            self.bases[self.name] = self.branches["main"]

    def update(self, clone):
        if self.name != "main":
            self.join(clone, self.name, "merge", "-q", "--no-edit", "-Xours", "origin/main")
            self.bases[self.name] = self.branches["main"]

    def gc(self, clone):
        clone.git("reflog", "expire", "--expire=now", "--all")
        clone.git("gc", "-q", "--prune=now")

    # What people do to notes.

    def some_note(self, wanted=lambda found: True):
        id = self.random.choice([id for id in self.notes if id in self.shown and wanted(self.shown[id])] or [None])
        return (id, self.notes[id], self.branches[self.name][self.notes[id].function]) if id else None

    def record(self, note, version, text, confirms, rewords):
        note.words[version], step = text, next(self.numbers)
        note.had.add((version, text))
        if confirms:
            note.confirmed[version] = step
            note.first_confirmed.setdefault(version, step)
        if rewords:
            note.worded[version] = step

    def annotate(self, clone):
        number, text = self.random.randrange(FUNCTIONS), f"text-{next(self.numbers)}"
        note = self.notes[clone.annotate(f"price.py::price{number}", text)] = Note(number)
        self.record(note, self.branches[self.name][number], text, confirms=True, rewords=True)
        clone.text("push")

    def edit(self, clone, chosen=None):
        if chosen := chosen or self.some_note():
            id, note, version = chosen
            clone.text("edit", id, "-m", text := f"text-{next(self.numbers)}")
            self.record(
                note,
                version,
                text,
                confirms=self.shown[id]["state"] == "fresh" and version not in note.confirmed,
                rewords=True,
            )
            clone.text("push")

    def confirm(self, clone):
        if chosen := self.some_note(lambda found: found["state"] != "fresh"):
            id, note, version = chosen
            text, was_ahead = self.shown[id]["text"], self.shown[id]["state"] == "ahead"
            if self.shown[id]["conflicts"] or self.random.random() < 0.4:
                self.edit(clone, chosen)
                text = note.words[version]
            clone.text("confirm", id)
            self.record(note, version, text, confirms=True, rewords=was_ahead)
            clone.text("push")

    def remove(self, clone):
        if chosen := self.some_note(lambda found: found["state"] == "fresh" and not found["conflicts"]):
            id, note, version = chosen
            clone.text("rm", id)
            self.record(note, version, self.shown[id]["text"], confirms=version not in note.confirmed, rewords=False)
            note.removed.add(version)
            clone.text("push")

    def restore(self, clone):
        for id, note in self.notes.items():
            if (version := self.branches[self.name][note.function]) in note.removed:
                clone.text("restore", id)
                note.removed.remove(version)
                clone.text("push")


@pytest.mark.parametrize("seed", range(STEPS // A_HISTORY))
def test_every_branch_shows_the_words_of_its_own_version(seed, tmp_path):
    world = World(tmp_path, seed)
    for number in range(1, A_HISTORY + 1):
        world.step()
        if number % 25 == 0:
            world.check_everyone()
    assert world.notes
