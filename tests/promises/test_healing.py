"""A damaged cache or state costs time, and no note, key or command."""

import random
import sqlite3
import time
from contextlib import closing

import pytest

from gitdocs.cache import database
from gitdocs.features.notes import writing
from gitdocs.features.notes.commands.list import ListCommand
from gitdocs.watch.shared_workspace import SharedWorkspace
from tests.promises.probes import LOGIN, assert_sound, remote_of, start


def cache_of(clone):
    return clone.path / database.cache_path(".git/tdocs")


def state_of(clone):
    return clone.path / ".git/tdocs/local.git/state.db"


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def overwrite(path, offset):
    data = path.read_bytes()
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(random.Random(0).randbytes(len(data) - offset))


DAMAGE = {
    "noise": lambda path: overwrite(path, 0),
    "bad pages": lambda path: overwrite(path, 8192),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:10_000]),
    "empty": lambda path: path.write_bytes(b""),
    "other columns": lambda path: execute(path, "DROP TABLE notes; CREATE TABLE notes (x)"),
    "other values": lambda path: execute(path, "UPDATE outlines SET outline = x'07'; UPDATE notes SET folded = x'c1'"),
}


@pytest.fixture
def clone(team):
    clone, _ = team
    clone.annotate("auth.py::login", "shared")
    clone.annotate("auth.py::login", "private", "--private")
    clone.text("scan")
    return clone


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_rebuilds_itself_and_a_write_happens_once(clone, damage):
    before = clone.notes()
    DAMAGE[damage](cache_of(clone))
    assert clone.notes() == before
    DAMAGE[damage](cache_of(clone))
    clone.text("annotate", "auth.py::login", "-F", "-", stdin="piped")
    assert clone.texts() == ["piped", "private", "shared"]


def test_damage_that_shows_only_after_the_write_does_not_repeat_it(clone):
    execute(cache_of(clone), "DROP TABLE annotated; CREATE TABLE annotated (x)")
    assert clone.json("annotate", "auth.py", "-m", "once")["notes"][0]["state"] == "fresh"
    assert clone.texts() == ["once", "private", "shared"]


def test_what_was_typed_in_the_editor_is_not_asked_for_again(clone, tmp_path, monkeypatch):
    editor = tmp_path / "editor"
    spoil = f"import sqlite3; sqlite3.connect('{cache_of(clone)}').executescript('DROP TABLE meta')"
    editor.write_text(f'#!/bin/sh\necho run >> {editor}.log\necho "text: typed" > "$1"\npython -c "{spoil}"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("GIT_EDITOR", str(editor))
    clone.text("annotate", "auth.py")
    assert (clone.texts(), (tmp_path / "editor.log").read_text()) == (["private", "shared", "typed"], "run\n")


def test_a_stored_note_is_reported_as_saved_even_if_placing_it_fails(clone, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(writing, "by_id", lambda *_: 1 / 0)
        (note,) = clone.json("annotate", "auth.py", "-m", "saved")["notes"]
    assert "saved, but cannot be placed now" in note["evidence"][0]
    assert clone.where(note["id"]) == ("fresh", "auth.py")


def test_the_cache_of_another_version_is_replaced(clone):
    before = clone.notes()
    outdated = cache_of(clone).rename(cache_of(clone).with_name("index-0.0.1-1.db"))
    assert (clone.notes(), outdated.exists()) == (before, False)


@pytest.mark.parametrize("with_cache", [True, False])
def test_drafts_that_a_power_cut_emptied_are_written_again(clone, with_cache):
    clone.write({"auth.py": LOGIN.replace("login", "sign_in")})
    time.sleep(0.05)
    before = clone.text("diff", "--patch")
    for draft in (clone.path / ".git/tdocs/local.git/drafts").glob("??/*"):
        draft.unlink()
        draft.touch()
    if not with_cache:
        clone.drop_cache()
    assert clone.text("diff", "--patch") == before


def test_a_long_lived_process_heals_too(clone):
    shared = SharedWorkspace(str(clone.path))
    try:
        before = shared.call(ListCommand().run)
        execute(cache_of(clone), "UPDATE notes SET folded = x'c1'")
        assert shared.call(ListCommand().run) == before
        clone.drop_cache()
        clone.annotate("auth.py", "later")
        assert len(shared.call(ListCommand().run).notes) == 3
    finally:
        shared.close()


@pytest.mark.parametrize("damage", ["noise", "bad pages", "cut short"])
def test_a_damaged_state_is_set_aside_and_the_notes_stay(clone, damage):
    DAMAGE[damage](state_of(clone))
    clone.annotate("auth.py::login", "after")
    clone.text("scan")
    clone.text("push")
    assert (clone.texts(), remote_of(clone).texts()) == (["after", "private", "shared"], ["after", "shared"])
    assert "was salvaged" in clone.text("doctor")


def test_the_keys_outlive_damage_to_another_table(clone):
    clone.commit({"auth.py": LOGIN.replace("login", "sign_in")})
    entities = clone.json("entities")
    with closing(sqlite3.connect(state_of(clone))) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'outbox'").fetchone()
    with state_of(clone).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "keys and scans is damaged" in clone.text("doctor", status=1)
    clone.text("doctor", "--fix")
    assert clone.json("entities") == entities


def test_a_file_on_which_the_parser_once_crashed_is_tried_again(repo, monkeypatch):
    repo.commit({"auth.py": LOGIN, "app.py": "from auth import login\n\n\ndef main():\n    login(1)\n"})
    with monkeypatch.context() as faulty:
        from gitdocs import processes
        from gitdocs.syntax import extract

        whole = extract.extract
        faulty.setattr(extract, "extract", lambda *job: 1 / 0 if job[2] == "auth.py" else whole(*job))
        faulty.setattr(processes, "can_fork", lambda: True)
        assert [it["path"] for it in repo.json("status")["skipped"]] == ["auth.py"]
    assert len(repo.json("status")["skipped"]) == 1
    later = time.time() + 100
    monkeypatch.setattr(time, "time", lambda: later)
    assert repo.json("status")["skipped"] == []
    assert "app.py::main" in repo.text("impact", "auth.py::login", "--json")


def test_a_warm_read_loads_no_heavy_library(clone, monkeypatch):
    clone.text("list")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    listed, imports = start(clone, "list").communicate()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert ("shared" in listed, "sqlite3" in loaded) == (True, True)
    assert loaded.isdisjoint({"pygit2", "tree_sitter", "yaml"})


def test_the_live_ref_changes_only_with_the_list_of_files_and_no_object_is_deleted(clone):
    clone.text("scan")
    clone.git("tag", "snapshot", "refs/tdocs/live/main")
    trees = set()
    for number in range(4):
        clone.write({"auth.py": LOGIN + f"x = {number}\n"})
        clone.text("scan")
        trees.add(clone.git("rev-parse", "refs/tdocs/live/main"))
    assert len(trees) == 1
    for number in range(60):
        clone.write({f"{number}.txt": "x\n"})
        clone.text("scan")
    clone.git("gc", "-q", "--prune=now")
    assert_sound(clone)
