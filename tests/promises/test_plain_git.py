"""Plain git used on our refs, and what `doctor` makes of the damage."""

import os
import subprocess

import pytest

from tests.promises.probes import LOGIN, NOTES, REFSPEC, assert_sound, remote_of, stored_lines, sync

BLOB = "HEAD:auth.py"
DAMAGE = {
    "add": ("notes", "--ref", "tdocs", "add", "-f", "-m", "typed by hand", BLOB),
    "remove": ("notes", "--ref", "tdocs", "remove", BLOB),
    "reset": ("update-ref", NOTES, f"{NOTES}~"),
    "delete": ("update-ref", "-d", NOTES),
    "forced fetch": ("fetch", "origin", "+refs/notes/*:refs/notes/*"),
}


@pytest.fixture
def pair(team):
    """Each clone has `pushed`, and the first has `unpushed` too."""
    team[0].annotate("auth.py", "pushed")
    sync(*team)
    team[0].annotate("auth.py::login", "unpushed")
    return team


def problems(clone, *options, status):
    return [(it["message"], it["fixed"]) for it in clone.json("doctor", *options, status=status)["problems"]]


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("cure", ["sync", "doctor"])
def test_what_plain_git_takes_away_comes_back(pair, damage, cure):
    first, second = pair
    assert problems(first, status=0) == []
    first.git(*DAMAGE[damage])
    assert "unpushed" not in first.texts()
    assert "doctor --fix" in first.text("status")
    if cure == "doctor":
        ((message, fixed),) = problems(first, status=1)
        assert (message.startswith("plain git took"), fixed) == (True, False)
        assert problems(first, "--fix", status=0) == [(message, True)]
        assert first.texts() == ["pushed", "unpushed"]
    sync(first, second)
    assert first.texts() == second.texts() == ["pushed", "unpushed"]
    assert problems(first, status=0) == []
    assert ("typed by hand" in stored_lines(second)) == (damage == "add")


def test_pruning_a_note_whose_blob_is_absent_does_not_spread(team):
    first, second = team
    first.commit({"new.py": LOGIN + "# not pushed\n"})
    first.annotate("new.py", "on a draft")
    sync(first, second)
    second.git("notes", "--ref", "tdocs", "prune")
    second.git("push", "origin", NOTES)
    assert stored_lines(remote_of(first)) == []
    sync(first, second)
    assert first.texts() == second.texts() == remote_of(first).texts() == ["on a draft"]


def test_a_merge_by_plain_git_that_lets_a_deletion_win_is_undone(pair):
    first, second = pair
    second.git("notes", "--ref", "tdocs", "remove", BLOB)
    second.git("push", "origin", NOTES)
    first.git("fetch", "origin", f"{NOTES}:refs/notes/theirs")
    first.git("notes", "--ref", "tdocs", "merge", "-s", "theirs", "refs/notes/theirs")
    assert first.texts() == []
    sync(first, second)
    assert first.texts() == second.texts() == ["pushed", "unpushed"]


@pytest.mark.parametrize("how", ["force-push", "deletion"])
def test_a_remote_that_lost_its_notes_gets_them_from_any_clone(pair, how, tmp_path):
    first, second = pair
    stranger = remote_of(first).clone(tmp_path / "stranger")
    stranger.annotate("auth.py", "forced")
    stranger.git("push", "--force", "origin", NOTES if how == "force-push" else f":{NOTES}")
    second.git("config", "--add", "remote.origin.fetch", REFSPEC)
    second.git("fetch", "--prune")
    assert "pushed" in second.texts()
    sync(second, stranger)
    assert stranger.texts() == ["forced", "pushed"]


def test_doctor_finds_in_history_what_no_ref_has_any_more(pair, tmp_path):
    first, _ = pair
    gone = first.annotate("auth.py", "removed on purpose")
    first.text("push")
    first.text("rm", "--purge", gone)
    first.text("push")
    first.git("notes", "--ref", "tdocs", "remove", BLOB)
    first.git("push", "origin", NOTES)
    newcomer = remote_of(first).clone(tmp_path / "newcomer")
    newcomer.text("pull")
    assert newcomer.texts() == []
    newcomer.text("doctor", "--fix")
    assert newcomer.texts() == ["pushed", "unpushed"]
    assert not any("on purpose" in line for line in stored_lines(newcomer))


def test_a_restored_note_is_not_taken_for_one_that_was_never_pushed(team):
    first, second = team
    note = first.annotate("auth.py")
    sync(first, second)
    first.git(*DAMAGE["remove"])
    first.text("doctor", "--fix")
    first.text("rm", note)
    remote_of(first).git("update-ref", "-d", NOTES)
    sync(first, second)
    assert second.notes() == []


def test_what_a_push_left_out_is_not_missed(pair):
    first, _ = pair
    first.text("edit", first.annotate("auth.py", "draft"), "-m", "final")
    first.text("rm", first.annotate("auth.py", "mistake"))
    first.git("notes", "--ref", "tdocs", "append", "-m", "by hand", BLOB)
    first.text("push")
    diagnosis = first.json("doctor")
    assert (diagnosis["problems"], len(diagnosis["remarks"])) == ([], 1)


@pytest.mark.parametrize(
    ("lock", "command"),
    [
        (NOTES, ("annotate", "auth.py", "-m", "x")),
        (f"tdocs/local.git/{NOTES}", ("annotate", "auth.py", "-m", "x", "--private")),
        ("refs/tdocs/remotes/origin/tdocs", ("pull",)),
    ],
)
def test_a_stale_lock_is_named_and_doctor_removes_it(pair, lock, command):
    first, second = pair
    second.annotate("auth.py", "later")
    second.text("push")
    path = first.path / ".git" / f"{lock}.lock"
    first.write({path: ""})
    before = first.texts()
    error = first.error(*command)
    assert (str(path) in error, "doctor --fix" in error) == (True, True)
    assert first.texts() == before
    assert str(path) in first.text("doctor", status=1)
    first.text("doctor", "--fix")
    first.text(*command)


def test_a_batch_of_shared_and_private_notes_is_all_or_nothing(pair):
    first, _ = pair
    first.write({f".git/{NOTES}.lock": ""})
    batch = '{"target": "auth.py", "text": "a", "private": true}\n{"target": "auth.py", "text": "b"}\n'
    first.error("annotate", "--batch", stdin=batch)
    assert first.texts() == ["pushed", "unpushed"]


def test_a_young_lock_on_all_refs_may_be_in_use(pair):
    first, _ = pair
    first.write({".git/packed-refs.lock": ""})
    assert problems(first, "--fix", status=0) == []
    os.utime(first.path / ".git/packed-refs.lock", (1, 1))
    assert len(problems(first, "--fix", status=0)) == 1
    first.git("gc", "-q")


@pytest.mark.parametrize("content", ["", "1" * 40 + "\n"])
def test_refs_that_a_power_cut_broke_are_put_back(pair, content):
    first, _ = pair
    first.annotate("auth.py", "private", "--private")
    first.text("scan")
    refs = (NOTES, f"tdocs/local.git/{NOTES}", "refs/tdocs/live/main", "refs/tdocs/remotes/origin/tdocs")
    first.write({f".git/{ref}": content for ref in refs})
    assert "doctor --fix" in first.error("list")
    assert len(problems(first, status=1)) == 4
    first.text("doctor", "--fix")
    assert first.texts() == ["private", "pushed", "unpushed"]
    assert_sound(first)
    first.text("push")


def test_notes_whose_object_a_power_cut_emptied_are_written_again(pair):
    first, _ = pair
    body = first.git("notes", "--ref", "tdocs", "list", BLOB)
    # Plain git can leave the objects of the notes loose, and does not flush those to the disk.
    for pack in list((first.path / ".git/objects/pack").glob("*.pack")):
        data = pack.read_bytes()
        for part in pack.parent.glob(f"{pack.stem}.*"):
            part.unlink()
        subprocess.run(["git", "unpack-objects", "-q"], cwd=first.path, input=data, check=True)
    for content in (None, ""):
        first.write({f".git/objects/{body[:2]}/{body[2:]}": content})
    first.drop_cache()
    assert "git tdocs doctor" in first.error("list")
    first.text("doctor", "--fix")
    assert first.texts() == ["pushed", "unpushed"]
    assert_sound(first)


def test_doctor_mends_the_hooks_and_the_refspec(team):
    first, _ = team
    first.text("init")
    first.git("config", "--unset", "--fixed-value", "remote.origin.fetch", REFSPEC)
    (first.path / ".git/hooks/post-index-change").unlink()
    assert len(problems(first, status=1)) >= 2
    first.text("doctor", "--fix")
    assert problems(first, status=0) == []


def test_doctor_names_what_it_cannot_mend(team):
    first, _ = team
    first.git("config", "tdocs.remote", "gone")
    first.git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*")
    said = first.text("doctor", "--fix", status=1)
    assert ("'gone', which is no remote" in said, "hides your unpushed notes" in said) == (True, True)
