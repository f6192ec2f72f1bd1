"""An answer is the same in a partial clone, with a warm cache, and whatever git was told about a file."""

import os
import subprocess
import threading

import pytest

from gitdocs.git.uncommitted import FileChanged
from gitdocs.workspace.workspace import Workspace
from tests.promises.probes import LOGIN, assert_sound, remote_of

LOGOUT = "\n\ndef logout(user):\n    return forget(user.session, now())\n"


def places(clone, *options):
    return sorted(
        (note["text"], note["state"], note["place"] and note["place"]["target"]) for note in clone.notes(*options)
    )


@pytest.mark.parametrize("spec", ["blob:none", "tree:0"])
@pytest.mark.parametrize("rewritten", [False, True])
def test_a_partial_clone_agrees_with_a_full_one(team, tmp_path, spec, rewritten):
    first, _ = team
    remote_of(first).git("config", "uploadpack.allowFilter", "true")
    first.commit({"auth.py": LOGIN + LOGOUT})
    for target in ("auth.py::login", "auth.py:2", "auth.py:6", "auth.py::logout", "auth.py"):
        first.annotate(target, target)
    if rewritten:
        first.commit(None, "reworded", "--amend")
    first.commit({"auth.py": LOGIN.replace("user.name", "user.email") + LOGOUT})
    first.git("mv", "auth.py", "account.py")
    first.commit({"account.py": LOGIN.replace("user.name", "user.email")})
    first.git("push", "-q")
    first.text("push")
    partial = remote_of(first).clone(tmp_path / "partial", f"--filter={spec}")
    partial.text("pull")
    assert {state for _, state, _ in places(first)} == {"stale", "orphaned"}
    assert (places(partial), places(partial, "--at", "HEAD~")) == (places(first), places(first, "--at", "HEAD~"))


def test_a_partial_clone_takes_notes_offline_and_says_what_it_lacks(team, tmp_path):
    first, _ = team
    remote = remote_of(first)
    remote.git("config", "uploadpack.allowFilter", "true")
    partial = remote.clone(tmp_path / "partial", "--filter=blob:none")
    partial.text("init")
    first.annotate("auth.py", "theirs")
    first.text("push")
    partial.git("fetch", "-q")
    remote.path.rename(tmp_path / "away")
    partial.write({"new.py": LOGIN})
    partial.text("scan")
    partial.write({"new.py": LOGOUT})
    partial.annotate("auth.py::login", "offline")
    for command in ("list", "check", "status"):
        assert "out of reach" in partial.text(command)
    partial.text("log", "new.py")
    (tmp_path / "away").rename(remote.path)
    assert partial.texts() == ["offline", "theirs"]


@pytest.mark.parametrize("where", ["sub/.gitattributes", "untracked", ".git/info/attributes", "global"])
def test_attributes_from_anywhere_change_a_warm_answer_as_a_cold_one(repo, home, where):
    repo.commit({"sub/auth.py": LOGIN})
    note = repo.annotate("sub/auth.py::login")
    repo.commit({"sub/auth.py": LOGIN.replace("check", "skip")})
    path = {"untracked": "sub/.gitattributes", "global": home / ".config/git/attributes"}.get(where, where)
    save = repo.commit if where == "sub/.gitattributes" else repo.write
    for text, state in ((None, "stale"), ("auth.py linguist-language=Text\n", "elsewhere"), (None, "stale")):
        if text or (repo.path / path).exists():
            save({path: text})
        assert [repo.where(note, *at)[0] for at in ([], ["--at", "HEAD"])] == [state, state]
        assert ("Not checked" in repo.run("check").out) == (state == "elsewhere")


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_does_not_look_at_is_read_from_the_disk(repo, mark):
    repo.commit({"auth.py": LOGIN})
    repo.git("update-index", mark, "auth.py")
    assert repo.json("diff")["changes"] == []
    repo.write({"auth.py": "def other():\n    pass\n\n" + LOGIN})
    assert [entity["name"] for entity in repo.json("entities")["entities"]] == ["other", "login"]
    assert repo.where(repo.annotate("auth.py::other")) == ("fresh", "auth.py::other")


@pytest.mark.parametrize("attribute", ["working-tree-encoding=UTF-16", "filter=broken"])
def test_a_file_that_git_cannot_convert_stops_nothing(repo, attribute):
    repo.commit({"auth.py": LOGIN, ".gitattributes": f"*.ps1 text {attribute}\n*.txt text\n"})
    repo.git("config", "filter.broken.clean", "false")
    repo.git("config", "filter.broken.required", "true")
    repo.write({"scratch.ps1": "Write-Host hi\n", "crlf.txt": "one\r\n"})
    assert repo.where(repo.annotate("auth.py")) == ("fresh", "auth.py")
    assert repo.json("show", "crlf.txt")["file"]["size"] == 4
    assert {change["after"]["path"] for change in repo.json("diff")["changes"]} == {"crlf.txt", "scratch.ps1"}


def test_a_file_that_is_saved_after_it_was_hashed_is_never_read_as_the_old_one(repo):
    repo.commit({"auth.py": LOGIN})
    repo.write({"app.log": "one\n"})
    with Workspace(str(repo.path)) as ws:
        blob, objects = ws.snapshot().overlay["app.log"], ws.repo.objects
        objects._recent.clear()
        repo.write({"app.log": "one\ntwo\n"})
        assert objects.read(blob) == b"one\n"
        objects._recent.clear()
        repo.write({"app.log": "other\n"})
        with pytest.raises(FileChanged):
            objects.read(blob)


@pytest.mark.parametrize("collect", [["gc", "-q", "--prune=now"], ["prune"]])
def test_notes_and_git_survive_pruning_that_runs_meanwhile(repo, collect):
    repo.commit({"auth.py": LOGIN})
    stop = threading.Event()

    def keep_collecting():
        while not stop.is_set():
            subprocess.run(["git", *collect], cwd=repo.path, capture_output=True, check=False)

    collector = threading.Thread(target=keep_collecting)
    collector.start()
    try:
        for number in range(15):
            repo.annotate("auth.py", str(number))
            repo.write({f"{number}.txt": ""})
            repo.text("scan")
    finally:
        stop.set()
        collector.join()
    repo.drop_cache()
    assert len(repo.texts()) == 15
    assert_sound(repo)
    assert not list((repo.path / ".git/objects/pack").glob("*.keep"))


@pytest.mark.parametrize(
    "patterns", [["/build"], ["build"], ["build/"], ["src/*.py"], ["**/deep"], ["*.py", "!keep.py"], ["[b]uild/**"]]
)
def test_exclude_matches_as_gitignore_does(repo, patterns):
    paths = ["build/a.py", "src/build/b.py", "src/c.py", "src/deep/d.py", "keep.py", "Build/e.py"]
    repo.commit(dict.fromkeys(paths, "X = 1\n"))
    for pattern in patterns:
        repo.git("config", "--add", "tdocs.exclude", pattern)
    excluded = repo.git("ls-files", "--cached", "--ignored", *(f"--exclude={pattern}" for pattern in patterns)).split()
    assert excluded
    assert {entity["path"] for entity in repo.json("entities")["entities"]} == set(paths) - set(excluded)


def test_a_tag_is_removed_as_it_is_printed_and_an_absent_one_is_an_error(repo):
    repo.commit({"auth.py": LOGIN})
    note = repo.annotate("auth.py", "text", "--tag", "#Sec", "--tag", "ops")
    assert repo.json("edit", note, "--untag", "#sec")["notes"][0]["tags"] == ["ops"]
    assert "has no tag 'sec'" in repo.error("edit", note, "--untag", "sec")


def test_a_repository_of_another_owner_gets_the_hint_that_git_gives(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert (
        f"git config --global --add safe.directory {os.path.realpath(repo.path)}" in repo.error("list").split("hint")[1]
    )


def test_a_key_outlasts_renames_of_code_that_was_never_committed(repo):
    repo.commit({"auth.py": LOGIN})
    keys = set()
    for path, name in (("new.py", "logout"), ("new.py", "sign_out"), ("other.py", "leave")):
        repo.write({"new.py": "", path: LOGOUT.replace("logout", name)})
        keys.add(repo.json("show", f"{path}::{name}")["place"]["key"])
    assert len(keys) == 1
