"""What plain git could send holds no withdrawn wording and nothing derived from uncommitted text."""

import json
from hashlib import sha256

import pytest

from tests.clone import Clone
from tests.promises.probes import LOGIN, assert_sound, every_object, holds, remote_of, stored_records, sync

SECRET = LOGIN + '\n\ndef connect():\n    return open_database("admin", "hunter2", timeout=30)\n'
SAFE = SECRET.replace('"hunter2"', "vault.password()")


def mirrored(clone):
    """Every object that `git push --mirror` sends."""
    mirror = Clone.init(clone.path.with_name(f"mirror{len(list(clone.path.parent.iterdir()))}.git"), "--bare")
    clone.git("push", "-q", "--mirror", str(mirror.path))
    return every_object(mirror) + mirror.git("log", "--all", "--name-only", "--format=").replace("/", "").encode()


def hashes_of(clone, target):
    """All that an anchor on the target, as it is now, says of its text."""
    clone.annotate(target, "probe", "--private")
    records = stored_records(Clone(clone.path / ".git/tdocs/local.git"))
    anchor = next(record["value"] for record in records if record["field"] == "anchor")
    return [anchor[key].encode() for key in ("blob", "sha256", "fingerprint", "sketch")]


@pytest.mark.parametrize("target", ["auth.py::connect", "auth.py:6", "auth.py"])
def test_a_note_on_uncommitted_text_waits_and_its_hashes_never_travel(team, target):
    first, second = team
    first.write({"auth.py": SECRET})
    hashes, note = hashes_of(first, target), first.annotate(target, "Rotate this.")
    first.text("scan")
    assert first.json("push") == {
        "remote": "origin",
        "sent": 0,
        "received": 0,
        "waiting": [{"note": note, "target": target}],
    }
    assert (first.json("status")["waiting"], first.where(note)) == (1, ("fresh", target))
    assert not any(each in mirrored(first) for each in hashes)

    first.commit({"auth.py": SAFE})
    first.git("push", "-q")
    before = first.note(note)
    assert first.json("push") == {"remote": "origin", "sent": 1, "received": 0}
    second.git("pull", "-q")
    second.text("pull")
    assert not any(each in mirrored(first) + every_object(remote_of(first)) for each in hashes)
    for clone in (first, second):
        after = clone.note(note)
        assert [after[key] for key in ("state", "author", "created")] == [
            before[key] for key in ("state", "author", "created")
        ]
    assert before["state"] == ("fresh" if target == "auth.py" else "stale")
    assert target == "auth.py" or "hunter2" in first.json("show", note)["since"][note]


@pytest.mark.parametrize("target", ["auth.py::login", "auth.py:4"])
def test_a_target_that_is_unchanged_in_a_changed_file_does_not_wait(team, target):
    first, second = team
    first.write({"auth.py": "import os\n\n" + SECRET})
    blob, note = first.git("hash-object", "auth.py"), first.annotate(target)
    assert first.where(note) == ("fresh", target)
    sync(first, second)
    assert second.where(note) == ("fresh", target.replace(":4", ":2"))
    assert blob.encode() not in mirrored(first)


def test_a_confirmation_and_a_related_target_wait_too(team):
    first, second = team
    note = first.annotate("auth.py::login")
    first.write({"auth.py": SECRET.replace("user.password", "user.token")})
    first.text("confirm", note)
    card = first.json("annotate", "auth.py::connect", "--related", "auth.py::connect", "--type", "spec")["notes"][0]
    digest = sha256((first.path / "auth.py").read_bytes()).hexdigest().encode()
    assert {each["note"] for each in first.json("push")["waiting"]} == {note, card["id"]}
    assert digest not in mirrored(first)
    first.commit()
    first.git("push", "-q")
    sync(first, second)
    second.git("pull", "-q")
    assert (second.where(note), second.note(card["id"])["related"]) == (
        ("fresh", "auth.py::login"),
        ["auth.py::connect"],
    )
    assert not any("uncommitted" in json.dumps(record) for record in stored_records(remote_of(first)))


@pytest.mark.parametrize("text", [SECRET, SAFE])
def test_a_note_is_released_from_another_branch_than_its_own(team, text):
    first, second = team
    first.git("switch", "-qc", "topic")
    first.write({"auth.py": SECRET})
    note = first.annotate("auth.py::connect")
    first.commit({"auth.py": text})
    first.git("push", "-q", "origin", "topic")
    first.git("switch", "-q", "main")
    sync(first, second)
    second.git("pull", "-q", "origin", "topic")
    assert second.where(note) == ("fresh" if text == SECRET else "stale", "auth.py::connect")


def test_no_mirror_carries_wording_that_was_withdrawn_before_a_push(team):
    first, second = team
    pushed = first.annotate("auth.py", "public")
    first.text("push")
    first.text("edit", pushed, "-m", "hush one")
    edited, removed = first.annotate("auth.py", "hush two"), first.annotate("auth.py::login", "hush three")
    for note in (pushed, edited):
        first.text("edit", note, "-m", "final")
    first.text("rm", removed)
    assert b"hush" not in mirrored(first)
    sync(first, second)
    assert second.texts() == ["final", "final"]
    assert removed not in json.dumps(stored_records(remote_of(first)))


def test_a_removal_is_sent_once_the_note_turns_out_to_have_left(team):
    first, second = team
    note = first.annotate("auth.py")
    second.git("fetch", "-q", str(first.path), "refs/notes/tdocs:refs/notes/tdocs")
    first.text("rm", note)
    sync(second, first)
    assert first.notes() == second.notes() == []


@pytest.mark.parametrize("count", [1, 320])
def test_a_purge_leaves_no_byte_of_a_private_note(repo, count):
    repo.commit({f"{n}.txt": f"{n}\n" for n in range(count)})
    repo.write({"draft.txt": "cited text\n", "keys.txt": "hush password\n"})
    reference = repo.text("cite", "draft.txt").split()[0]
    lines = [{"target": f"{n}.txt", "text": "hush first" if n == 0 else "stays"} for n in range(count)]
    batch = repo.json("annotate", "--batch", "--private", stdin="\n".join(map(json.dumps, lines)))["notes"]
    doomed = [batch[0]["id"], repo.annotate("keys.txt", "hush " * 5000, "--private")]
    repo.text("edit", doomed[0], "-m", "hush second")
    repo.write({"draft.txt": None, "keys.txt": None})
    repo.text("rm", "--purge", *doomed)
    assert not holds(repo, b"hush")
    assert (repo.texts(), repo.text("cat", reference)) == (["stays"] * (count - 1), "cited text\n")
    assert_sound(repo)


def test_an_import_makes_a_note_private_or_says_that_it_cannot(team, tmp_path):
    first, _ = team

    def import_as_private():
        first.text("export", str(tmp_path / "out"), "--force")
        (path,) = (tmp_path / "out/db").glob("*.notes")
        path.write_text(path.read_text().replace("    id:", "    private: true\n    id:"))
        return first.run("import", str(tmp_path / "out"))

    note = first.annotate("auth.py::login", "hush")
    assert import_as_private().status == 0
    first.text("push")
    assert (first.note(note)["private"], b"hush" in mirrored(first)) == (True, False)
    pushed = first.annotate("auth.py::login", "public")
    first.text("push")
    assert f"{pushed[:8]} is shared already" in import_as_private().err


def test_reads_keep_no_copy_of_uncommitted_files(repo):
    repo.commit({"auth.py": LOGIN, "old.txt": "one\ntwo\n"})
    note = repo.annotate("auth.py::login")
    repo.write({".env": "TOKEN=hush\n", "crlf.txt": "hush\r\n", "old.txt": None, "auth.py": LOGIN + "x = 1\n"})
    repo.git("config", "core.autocrlf", "true")
    for command in (["list"], ["diff", "--patch"], ["scan"], ["status"], ["entities"], ["log", "auth.py"]):
        repo.json(*command)
    assert not holds(repo, b"hush")
    for number in range(2, 6):
        repo.write({"auth.py": LOGIN + f"x = {number}\n"})
        repo.text("scan")
    assert [holds(repo, b"x = %d" % number) for number in range(1, 6)] == [False] * 4 + [True]
    assert repo.where(note) == ("fresh", "auth.py::login")


def test_another_commit_to_the_file_releases_nothing(team):
    first, _ = team
    first.commit({"auth.py": SAFE})
    first.write({"auth.py": SECRET})
    note = first.annotate("auth.py::connect")
    first.git("stash", "-q")
    first.commit({"auth.py": SAFE.replace("check(", "verify(")})
    assert [each["note"] for each in first.json("push")["waiting"]] == [note]
    first.git("stash", "pop", "-q")
    first.commit()
    assert (first.json("push")["sent"], first.where(note)) == (1, ("fresh", "auth.py::connect"))


@pytest.mark.parametrize("undo", [("commit", "-qa", "--amend", "--no-edit"), ("reset", "-q", "HEAD~1")])
def test_a_commit_that_was_rewritten_before_the_push_leaves_no_hash(team, undo):
    first, _ = team
    first.write({"auth.py": SECRET})
    note, hashes = first.annotate("auth.py::connect"), hashes_of(first, "auth.py::connect")
    first.commit()
    first.text("scan")
    first.write({"auth.py": SAFE})
    first.git(*undo)
    first.text("push")
    first.text("scan")
    assert not any(each in every_object(remote_of(first)) + mirrored(first) for each in hashes)
    assert first.where(note) == ("stale", "auth.py::connect")


def test_work_that_was_committed_on_a_new_branch_releases_its_note(team):
    first, _ = team
    first.write({"auth.py": SECRET})
    note = first.annotate("auth.py::connect")
    first.git("checkout", "-qb", "topic")
    first.commit({"auth.py": SAFE})
    first.git("checkout", "-q", "main")
    assert first.json("push")["sent"] == 1
    assert (first.where(note)[0], first.where(note, "--at", "topic")[0]) == ("elsewhere", "stale")


def test_an_uncommitted_related_target_holds_back_no_other(team):
    first, second = team
    first.write({"new.py": SECRET})
    first.text("annotate", "auth.py", "--related", "auth.py::login", "--related", "new.py::connect")
    sync(first, second)
    assert [card["related"] for card in second.notes()] == [["auth.py::login"]]
    first.commit()
    sync(first, second)
    assert [card["related"] for card in second.notes()] == [["auth.py::login", "new.py::connect"]]


def test_a_rewording_on_uncommitted_text_sends_no_hash_of_its_lines(team):
    first, _ = team
    first.commit({"auth.py": SAFE.replace("vault.password()", "None")})
    note = first.annotate("auth.py::connect")
    first.text("push")
    first.write({"auth.py": SECRET})
    first.text("edit", note, "-m", "Reworded.")
    first.text("confirm", note)
    withheld = first.git("--git-dir=.git/tdocs/local.git", "grep", "-h", "descent", "refs/notes/withheld")
    anchors = [json.loads(line)["value"] for line in withheld.splitlines()]
    hashes = {
        it for each in anchors for it in (each["tally"], *map(each["descent"].get, ("lines", "added", "delta"))) if it
    }
    first.commit({"auth.py": SAFE})
    assert (len(hashes), first.json("push")["sent"]) == (4, 1)
    assert not any(f'"{each}"'.encode() in every_object(remote_of(first)) for each in hashes)
