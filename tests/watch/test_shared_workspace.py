import ctypes
import errno
import os
import random
import shutil
import sys
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from gitdocs.features.changes.commands.entities import EntitiesCommand
from gitdocs.features.notes.commands.list import ListCommand
from gitdocs.git.process import Git
from gitdocs.watch import inotify, tracker
from gitdocs.watch.shared_workspace import SharedWorkspace
from gitdocs.workspace.workspace import Workspace
from tests.watch.running import PATIENCE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


@pytest.fixture
def start(repo):
    repo.commit({"a.py": "def a():\n    return 1\n", "src/b.py": "def b():\n    return 2\n", ".gitignore": "*.log\n"})
    with ExitStack() as stack:
        yield lambda clone=repo: stack.enter_context(closing(SharedWorkspace(str(clone.path), quiet_ms=10)))


def seen(shared):
    return shared.call(lambda ws: ws.snapshot())


def truth(repo):
    with Workspace(str(repo.path)) as ws:
        return ws.snapshot()


def watched_inodes():
    lines = []
    for about in Path("/proc/self/fdinfo").iterdir():
        with suppress(FileNotFoundError):
            lines += about.read_text().splitlines()
    return {int(line.split("ino:")[1].split()[0], 16) for line in lines if line.startswith("inotify")}


def meddle(repo, chance, step):
    """One thing that people and their tools do to a working tree."""
    folder = chance.choice(["", "src/", "src/deep/er/", "out/", "node_modules/x/", "é d/"])
    path = folder + chance.choice(["a.py", "b.py", "c.log", "d.lock"])
    file, other = repo.path / path, repo.path / chance.choice(["src", "out", "moved"])
    with suppress(OSError):
        chance.choice(
            [
                *[lambda: repo.write({path: f"x = {step}\n"})] * 5,
                lambda: repo.write({path: f"x = {step}\r\n"}),
                lambda: repo.write({"a.py": "def a():\n    return 1\n"}),
                lambda: (repo.write({"new~": f"y = {step}\n"}), os.replace(repo.path / "new~", file)),
                file.unlink,
                lambda: file.chmod(chance.choice([0o644, 0o755])),
                lambda: (file.unlink(), file.symlink_to("a.py")),
                lambda: folder and shutil.rmtree(repo.path / folder),
                lambda: folder and os.rename(repo.path / folder, other),
                lambda: repo.write({".gitignore": chance.choice(["", "*.log\n", "out/\n", "deep\n*.lock\n"])}),
                lambda: repo.write({".git/info/exclude": chance.choice(["", "src/\n"])}),
                lambda: repo.git("add", "-f", path, check=False),
                lambda: repo.git("rm", "-q", "--cached", path, check=False),
                repo.commit,
                lambda: repo.git("switch", "-qc", f"b{step}"),
                lambda: repo.git("reset", "-q", chance.choice(["--soft", "--hard"]), "HEAD~1", check=False),
            ]
        )()


@pytest.mark.parametrize("seed", range(3))
def test_a_call_sees_all_that_was_done_just_before_it(repo, start, seed):
    shared, chance = start(), random.Random(seed)
    for step in range(70):
        for _ in range(chance.choice([1, 1, 3])):
            meddle(repo, chance, step)
        assert seen(shared) == truth(repo), step


def test_saving_an_edited_file_again_is_seen_with_its_mode_and_line_ends(repo, start):
    repo.git("config", "core.autocrlf", "input")
    shared, file = start(), repo.path / "a.py"
    for text, mode in [("1\n", 0o644), ("2\n", 0o644), ("3\r\n", 0o644), ("4\n", 0o755), ("5\n", 0o644)]:
        repo.write({"a.py": text})
        file.chmod(mode)
        threading.Event().wait(0.03)  # so that its stamp is trusted
        assert seen(shared) == truth(repo)
    repo.write({"a.py": "def a():\n    return 1\n"})
    assert seen(shared).overlay == {}


def test_notes_settings_and_attributes_from_other_processes_are_seen(repo, start):
    shared = start()

    def names():
        return [place.name for place in shared.call(EntitiesCommand().run).entities]

    assert names() == ["a", "b"]
    note = repo.annotate("a.py::a")
    assert [each.id for each in shared.call(ListCommand().run).notes] == [note]
    repo.git("config", "--global", "tdocs.exclude", "src")
    assert names() == ["a"]
    repo.write({".gitattributes": "a.py linguist-generated\n"})
    assert names() == []
    repo.drop_cache()
    assert [each.id for each in shared.call(ListCommand().run).notes] == [note]


@on_linux
def test_a_warm_call_starts_no_git_even_after_files_were_read(repo, start, monkeypatch):
    repo.annotate("a.py::a")
    shared = start()
    shared.call(ListCommand().run)
    (repo.path / "a.py").read_text()
    monkeypatch.setattr(Git, "start", lambda *args, **how: pytest.fail(f"git was started: {args}"))
    assert len(shared.call(ListCommand().run).notes) == 1


@on_linux
def test_ignored_and_noisy_folders_are_not_watched_unless_git_tracks_something_there(repo, start):
    repo.write({".gitignore": "built/\nkept/\n", "built/x/a.js": "", "node_modules/a.js": "", "kept/a.py": ""})
    repo.git("add", "-f", "kept/a.py")
    seen(start())
    names = ["src", "kept", "built", "built/x", "node_modules", ".git/objects"]
    assert [name for name in names if (repo.path / name).stat().st_ino in watched_inodes()] == ["src", "kept"]


@on_linux
def test_lost_events_make_it_look_at_everything(repo, start):
    shared = start()
    seen(shared)
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with shared._tracker._lock:  # which keeps the queue from being read
        for number in range(limit + 1):
            (repo.path / ("a.py", ".gitignore")[number % 2]).chmod(0o644)
        repo.write({"late/c.py": "c = 3\n"})
    assert set(seen(shared).overlay) == {"late/c.py"}


def hears_of_a_save(repo, shared):
    heard = threading.Event()
    shared.subscribe(heard.set)
    repo.write({"src/b.py": "b = 5\n"})
    assert heard.wait(PATIENCE)
    repo.write({"a.py": "a = 6\n"})
    assert set(seen(shared).overlay) == {"a.py", "src/b.py"}


@on_linux
def test_at_the_limit_of_watches_it_warns_and_polls(repo, start, monkeypatch, capsys):
    libc = ctypes.CDLL(None, use_errno=True)

    def refuse(*_):
        ctypes.set_errno(errno.ENOSPC)
        return -1

    full = SimpleNamespace(inotify_init1=libc.inotify_init1, inotify_add_watch=refuse)
    monkeypatch.setattr(inotify.ctypes, "CDLL", lambda *_, **how: full)
    hears_of_a_save(repo, start())
    assert capsys.readouterr().err.count("max_user_watches") == 1


def test_other_systems_hear_of_saves_from_watchfiles(repo, start, monkeypatch):
    monkeypatch.setattr(tracker, "sys", SimpleNamespace(platform="darwin"))
    hears_of_a_save(repo, start())


@pytest.mark.parametrize("private", [(), ("--private",)])
def test_subscribers_in_a_linked_worktree_hear_of_notes(repo, start, tmp_path, private):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    heard = threading.Event()
    start(type(repo)(tmp_path / "linked")).subscribe(heard.set)
    repo.annotate("a.py::a", "a note", *private)
    assert heard.wait(PATIENCE)


def test_a_bare_repository_follows_its_head(repo, start, tmp_path):
    bare = repo.clone(tmp_path / "bare.git", "--bare")
    shared = start(bare)
    seen(shared)
    commit = repo.commit({"c.py": ""})
    repo.git("push", "-q", str(bare.path), "main")
    assert seen(shared).commit == commit
