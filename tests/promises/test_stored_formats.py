"""What earlier versions stored is read whole. tests/fixtures/formats/record.py recorded it."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.clone import Clone
from tests.promises.probes import NOTES, every_object

FORMATS = sorted((Path(__file__).parents[1] / "fixtures/formats").glob("v*"))
WITH_BRANCHES = pytest.mark.parametrize("restored", FORMATS[1:], ids=lambda folder: folder.name, indirect=True)
"""Format 1 has the same words on every branch, so its recording has only one."""
ON_TIMER = {
    "main": {
        "Seconds.": ("fresh", "elapsed"),
        "Not scaled.": ("fresh", "elapsed"),
        "Positive.": ("fresh", "elapsed"),
        "In local time.": ("fresh", "zone"),
        "Why 1000?": ("ahead", "elapsed"),
    },
    "topic": {
        "Milliseconds.": ("fresh", "elapsed"),
        "Never negative.": ("stale", "elapsed"),
        "In local time.": ("fresh", "deadline"),
        "Why 1000?": ("fresh", "elapsed"),
    },
}


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def restored(request, repo):
    """A clone as that version left it, and what it said there."""
    folder, private = request.param, repo.path / ".git/tdocs/local.git"
    Clone.init(private, "--bare")
    (private / "drafts").mkdir()
    for name, location in (
        ("repository", {"GIT_DIR": repo.path / ".git"}),
        ("private", {"GIT_DIR": private}),
        ("drafts", {"GIT_DIR": private, "GIT_OBJECT_DIRECTORY": private / "drafts"}),
    ):
        stream = (folder / f"{name}.stream").read_bytes()
        subprocess.run(["git", "fast-import", "--quiet"], input=stream, env=os.environ | location, check=True)
    with closing(sqlite3.connect(private / "state.db")) as state:
        state.executescript((folder / "state.sql").read_text())
    expected = json.loads((folder / "expected.json").read_text())
    repo.git("reset", "-q", "--hard")
    repo.write(expected["uncommitted"])
    return repo, expected


def facts(notes, like):
    """The fields that the recording has, but for the wording of the evidence."""
    return {note["id"]: {key: note[key] for key in like[0] if key != "evidence"} for note in notes}


def test_every_note_and_key_is_as_it_was(restored):
    clone, expected = restored
    assert facts(clone.notes(), expected["notes"]) == facts(expected["notes"], expected["notes"])
    assert clone.json("entities")["entities"] == expected["entities"]
    assert sum(clone.json("status")["unreadable"].values()) == 1
    assert [it["path"] for it in clone.json("show", "limits.py")["file"]["paths"]] == ["limits.py", "new.py"]


def test_the_second_copy_of_unpushed_notes_is_read(restored):
    clone, expected = restored
    clone.git("update-ref", "-d", NOTES)
    clone.git("gc", "--prune=now")
    clone.text("doctor", "--fix")
    texts = (note["text"] or "" for note in expected["notes"])
    assert clone.texts() == sorted(text for text in texts if text.startswith(("Private", "Unpushed")))


@WITH_BRANCHES
@pytest.mark.parametrize("branch", ON_TIMER)
def test_each_branch_has_its_own_notes(restored, branch):
    clone, expected = restored
    recorded = expected["branches"][branch]
    assert facts(clone.notes("--at", branch), recorded) == facts(recorded, recorded)
    assert on_timer(clone, branch) == ON_TIMER[branch]


@WITH_BRANCHES
def test_withheld_words_are_read_and_never_sent(restored, tmp_path):
    clone, _ = restored
    (note,) = [note for note in clone.notes() if note["text"] == "Positive."]
    wordings = [event["after"] for event in clone.json("show", note["id"])["events"]]
    assert wordings == ["Positive.", "Withdrawn.", "Never negative."]

    remote = Clone.init(tmp_path / "remote.git", "--bare")
    clone.git("remote", "add", "origin", str(remote.path))
    clone.git("push", "origin", *ON_TIMER)
    clone.text("push", "origin")
    assert b"Withdrawn." not in every_object(remote)
    assert {branch: on_timer(remote, branch) for branch in ON_TIMER} == ON_TIMER


def on_timer(clone, branch):
    return {note["text"]: (note["state"], note["place"]["name"]) for note in clone.notes("timer.py", "--at", branch)}
