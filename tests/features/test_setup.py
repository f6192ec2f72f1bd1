"""`init`, the hooks and `uninstall`, with real hooks of the kinds that people have."""

import fcntl
import os
import select
import shutil
import subprocess
import sys

import pytest

from gitdocs.features.setup import installation
from gitdocs.workspace.workspace import Workspace
from tests.clone import Clone
from tests.hooking import RECORD, finish, lines, ours, problems, script, use_new_git, wait_for


@pytest.fixture
def new_git(monkeypatch):
    use_new_git(monkeypatch)


def indexed_commit(repo, worktree="main"):
    finish(repo)
    return repo.git("cat-file", "blob", f"refs/tdocs/live/{worktree}:HEAD").split()[-1]


def instead_of_the_tool(repo, home, then=""):
    """Have the hooks note each start of the tool."""
    then = then or 'sleep 0.05; rm "$4/worker.pid"'
    stand_in = script(home / "tool", f'#!/bin/sh\necho "$2" >>"$HOME/started"\n{then}\n')
    (ours(repo) / "tool").write_text(f"{stand_in}\n")


def files(*folders):
    """Everything but what commits change, and our private store."""
    passing = {"objects", "logs", "heads", "index", "COMMIT_EDITMSG", "tdocs", "ran", "started", "tool", "AUTO_MERGE"}
    found = (path for folder in folders for path in folder.rglob("*") if not passing.intersection(path.parts))
    return {
        path: (path.lstat().st_mode, path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes())
        for path in found
    }


def ending_in_exec(repo, home):
    for name in ("pre-commit", "post-commit"):
        script(repo.path / ".git/hooks" / name, f"#!/usr/bin/env bash\nset -eu\n{RECORD}exec true")


def in_python(repo, home):
    record = "import os, sys\nprint(os.path.basename(sys.argv[0]), '', file=open(os.path.expanduser('~/ran'), 'a'))\n"
    for name in ("pre-commit", "post-commit"):
        script(repo.path / ".git/hooks" / name, f"#!{sys.executable} -S\n{record}")


def linked_to_a_tracked_script(repo, home):
    script(repo.path / "tools/dispatch", '#!/bin/sh\n. "$(dirname "$0")/library"\n')
    (repo.path / ".git/hooks/library").write_text(RECORD)
    for name in ("pre-commit", "post-commit"):
        (repo.path / ".git/hooks" / name).symlink_to("../../tools/dispatch")


def tracked(repo, home, folder=".githooks"):
    for name in ("pre-commit", "post-commit"):
        script(repo.path / folder / name, f"#!/bin/sh\n{RECORD}")
    repo.git("config", "core.hooksPath", folder)


def in_a_linked_folder(repo, home):
    tracked(repo, home)
    repo.git("config", "--unset", "core.hooksPath")
    shutil.rmtree(repo.path / ".git/hooks")
    (repo.path / ".git/hooks").symlink_to("../.githooks")


def like_husky_9(repo, home):
    """Ignored stubs, which find the tracked script by `$0`."""
    repo.write({".husky/_/.gitignore": "*", ".husky/pre-commit": RECORD, ".husky/post-commit": RECORD})
    repo.write({".husky/_/h": 'own="${0%/*/*}/${0##*/}"\n[ -f "$own" ] || exit 0\nsh -e "$own" "$@"\nexit\n'})
    for name in ("pre-commit", "post-commit", "post-merge"):
        script(repo.path / ".husky/_" / name, '#!/usr/bin/env sh\n. "${0%/*}/h"')
    repo.git("config", "core.hooksPath", ".husky/_")


def shared_by_all_repositories(repo, home):
    for name in ("pre-commit", "post-commit"):
        script(home / "my hooks" / name, f"#!/bin/sh\n{RECORD}")
    repo.git("config", "--global", "core.hooksPath", "~/my hooks")
    with open(repo.path / ".git/config", "a") as config:
        config.write("# a last word\n")


def under_our_name(repo, home):
    ending_in_exec(repo, home)
    script(repo.path / ".git/hooks/post-index-change", "#!/bin/sh\n")


def check_both_run_and_uninstall_restores(arrange, repo, home):
    arrange(repo, home)
    repo.commit({"a.py": "def a(): return 1\n"})
    before = files(repo.path, home)
    planned = repo.json("init", "--dry-run")
    assert files(repo.path, home) == before

    done = repo.json("init")
    assert done | {"dry_run": True, "parsed": 0} == planned
    method = done["method"]
    assert [entry["job"] for entry in done["unhooked"]] == ([] if method else ["reindex"])
    once = files(repo.path, home)
    assert ("none for reindexing" in repo.text("init")) == (method is None)
    assert files(repo.path, home) == once
    changed = {path.relative_to(repo.path).as_posix() for path in once if once[path] != before.get(path)}
    assert changed == {"files": {".git/hooks/post-index-change"}, "config": {".git/config"}, None: set()}[method]
    assert problems(repo) == []

    (home / "ran").unlink()
    instead_of_the_tool(repo, home)
    repo.commit({"a.py": "def a(): return 2\n"})
    wait_for(lambda: lines(home / "started") == ["work"] * bool(method))
    assert lines(home / "ran") == ["pre-commit ", "post-commit "]
    assert repo.git("status", "--porcelain") == ""

    repo.text("uninstall")
    repo.write({"a.py": "def a(): return 1\n"})
    assert files(repo.path, home) == before
    assert os.listdir(repo.path / ".git/tdocs") == ["local.git"]
    assert not (repo.path / ".git/refs/tdocs").exists()
    return method


@pytest.mark.parametrize(
    ("arrange", "method"),
    [
        (ending_in_exec, "files"),
        (in_python, "files"),
        (linked_to_a_tracked_script, "files"),
        (tracked, None),
        (in_a_linked_folder, None),
        (like_husky_9, None),
        (shared_by_all_repositories, None),
        (under_our_name, None),
    ],
)
def test_the_users_hooks_run_and_uninstall_restores_everything(arrange, method, tmp_path, home):
    repo = Clone.init(tmp_path / """a "b' [c]* $d\\ 漢""")
    assert check_both_run_and_uninstall_restores(arrange, repo, home) == method


@pytest.mark.parametrize("arrange", [ending_in_exec, like_husky_9])
def test_a_new_git_takes_the_hooks_in_its_config(arrange, new_git, repo, home):
    assert check_both_run_and_uninstall_restores(arrange, repo, home) == "config"


def test_a_missing_hooks_folder_is_missing_again_afterwards(tmp_path):
    repo = Clone.init(tmp_path / "repo", "--template=")
    before = files(repo.path)
    repo.text("init")
    repo.text("uninstall")
    assert files(repo.path) == before


def test_commands_added_to_our_hook_outlive_uninstall(repo, home):
    repo.text("init")
    hook = repo.path / ".git/hooks/post-index-change"
    script(hook, hook.read_text() + RECORD)
    repo.text("init")
    repo.write({"a.txt": "a"})
    repo.git("add", "a.txt")
    assert lines(home / "ran") == ["post-index-change 0 0"]
    repo.text("uninstall")
    assert hook.read_text() == f"#!/bin/sh\n{RECORD}"


@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
def test_the_users_hooks_keep_their_input_arguments_and_veto(folder, repo, home):
    script(repo.path / folder / "post-rewrite", f'#!/bin/sh\n{RECORD}cat >>"$HOME/ran"\n')
    script(repo.path / folder / "commit-msg", '#!/bin/sh\n! grep -q forbidden "$1"\n')
    if folder == ".githooks":
        repo.git("config", "core.hooksPath", folder)
    old = repo.commit()
    repo.text("init")
    instead_of_the_tool(repo, home)
    new = repo.commit({}, "amended", "--amend")
    assert lines(home / "ran") == ["post-rewrite amend", f"{old} {new}"]
    repo.git("commit", "--allow-empty", "-m", "forbidden", check=False)
    assert repo.git("rev-parse", "HEAD") == new


def test_our_hook_runs_after_the_repository_is_moved(repo):
    repo.text("init")
    moved = Clone(repo.path.rename(repo.path.with_name("moved")))
    commit = moved.commit({"a.py": "def a(): return 1\n"})
    assert (indexed_commit(moved), problems(moved)) == (commit, [])


def test_the_worker_waits_for_a_slow_commit(repo):
    script(repo.path / ".git/hooks/commit-msg", "#!/bin/sh\nsleep 1.5\n")
    repo.text("init")
    commit = repo.commit({"a.py": "def a(): return 1\n"})
    assert indexed_commit(repo) == commit


def test_the_worker_holds_none_of_gits_pipes_open(repo):
    """Git does not end until its filters have seen their pipes close, and the worker waits for git to end."""
    repo.text("init")
    read, write = os.pipe()
    beyond_the_shells_reach = fcntl.fcntl(write, fcntl.F_DUPFD, 20)
    run = ["sh", ours(repo) / "run", "post-index-change", str(os.getpid())]
    subprocess.run(run, cwd=repo.path, pass_fds=[write, beyond_the_shells_reach], check=True)
    os.close(write)
    os.close(beyond_the_shells_reach)
    has_closed = select.select([read], [], [], 30)[0]
    os.close(read)
    repo.text("uninstall")
    assert has_closed


def test_commands_that_move_neither_head_nor_files_start_no_worker(team, home):
    repo, _ = team
    repo.text("init", "--auto-push")
    instead_of_the_tool(repo, home)
    repo.write({"new.py": "def new(): return 1\n"})
    os.utime(repo.path / "auth.py", (0, 0))
    for command in ("status", "diff", "add new.py", "fetch", "tag v1", "branch topic"):
        repo.git(*command.split())
    repo.annotate("auth.py::login")
    for command in ("scan", "push", "pull"):
        repo.text(command)
    assert (list((ours(repo) / "queue").iterdir()), lines(home / "started")) == ([], [])


def test_a_commit_leaves_scan_nothing_to_do_without_the_tool_on_path(repo, monkeypatch):
    repo.text("init")
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")) + os.pathsep + os.defpath)
    # A package of our name in the working tree must not be run.
    commit = repo.commit({"a.py": "def a(): return 1\n", "gitdocs/__init__.py": "raise SystemExit\n"})
    assert indexed_commit(repo) == commit
    assert repo.json("scan") == {"files": [], "parsed": 0, "duplicates": []}
    assert problems(repo) == []


def test_quick_commits_and_a_rebase_share_a_worker_and_end_current(repo, home):
    repo.commit({"a.py": "def a(): return 1\n"})
    repo.git("checkout", "-qb", "topic")
    for number in range(50):
        repo.commit({f"m{number}.py": f"def f(): return {number}\n"})
    repo.git("checkout", "-q", "main")
    repo.text("init")
    instead_of_the_tool(repo, home, 'exec git-tdocs "$@"')
    for number in range(5):
        repo.commit({"a.py": f"def a(): return {number}\n"})
    repo.git("rebase", "main", "topic")
    assert indexed_commit(repo) == repo.git("rev-parse", "HEAD")
    assert len(lines(home / "started")) <= 6
    assert repo.json("scan")["parsed"] == 0
    assert (repo.git("status", "--porcelain"), problems(repo)) == ("", [])


def test_a_linked_worktree_is_reindexed(repo, home, tmp_path):
    ending_in_exec(repo, home)
    first = repo.commit({"a.py": "def a(): return 1\n"})
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    repo.text("scan")
    side = Clone(tmp_path / "side")
    side.text("init")
    (home / "ran").unlink()
    commit = side.commit({"b.py": "def b(): return 2\n"})
    assert (indexed_commit(side, "side"), indexed_commit(repo)) == (commit, first)
    assert lines(home / "ran") == ["pre-commit ", "post-commit "]


def test_a_dead_workers_pid_file_stops_nothing(repo, home):
    repo.text("init")
    instead_of_the_tool(repo, home)
    (ours(repo) / "worker.pid").write_text(f"{os.getpid()}\n")
    os.utime(ours(repo) / "worker.pid", (0, 0))
    repo.commit({"a.txt": "a"})
    wait_for(lambda: lines(home / "started") == ["work"])


def test_commits_are_silent_once_the_tool_is_gone(team, monkeypatch):
    repo, _ = team
    repo.text("init", "--auto-push")
    (ours(repo) / "tool").write_text("/no/such/git-tdocs\n")
    assert problems(repo) == ["the hooks call /no/such/git-tdocs, which is gone"]
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")) + os.pathsep + os.defpath)
    for number in range(2):
        repo.write({"auth.py": f"limit = {number}\n"})
        for command in (["commit", "-qam", "more"], ["push", "-q"]):
            done = subprocess.run(["git", *command], cwd=repo.path, capture_output=True)
            assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        shutil.rmtree(repo.path / ".git/tdocs", ignore_errors=True)


def test_a_failed_reindex_is_reported(repo, home):
    repo.text("init")
    instead_of_the_tool(repo, home, "echo 'no space left' >&2")
    repo.commit({"a.txt": "a"})
    wait_for(lambda: problems(repo) == ["the last reindex after a commit failed: no space left"])


def test_repair_mends_a_deleted_hook_and_a_renamed_remote(team):
    repo, _ = team
    assert problems(repo) == []
    repo.text("init")
    repo.git("remote", "rename", "origin", "home")
    (repo.path / ".git/hooks/post-index-change").unlink()
    assert "git does not run the git tdocs hook for reindex" in problems(repo)
    assert "'git fetch home' does not bring notes" in problems(repo)
    with Workspace(str(repo.path)) as ws:
        installation.repair(ws)
    assert problems(repo) == []
    assert repo.git("config", "--get-all", "remote.home.fetch").split()[1:] == [
        "+refs/notes/tdocs*:refs/tdocs/remotes/home/tdocs*"
    ]
    commit = repo.commit({"a.txt": "a"})
    assert indexed_commit(repo) == commit


def test_plain_pull_brings_notes_and_uninstall_keeps_them(team):
    first, second = team
    config = (second.path / ".git/config").read_bytes()
    second.text("init")
    second.git("pull")
    second.annotate("auth.py", "private", "--private")
    first.annotate("auth.py::login", "shared")
    first.text("push")
    second.git("pull")
    second.text("uninstall")
    assert (second.path / ".git/config").read_bytes() == config
    assert second.git("for-each-ref", "refs/tdocs") == ""
    assert second.texts() == ["private", "shared"]


def test_an_unknown_notes_remote_is_refused_before_anything_is_written(team):
    repo, _ = team
    repo.git("config", "tdocs.remote", "orign")
    before = files(repo.path)
    assert "did you mean origin?" in repo.error("init")
    assert files(repo.path) == before


def has_notes(repo, remote="origin"):
    return bool(repo.git("ls-remote", remote, "refs/notes/tdocs"))


@pytest.mark.parametrize("git", ["old", "new"])
def test_auto_push_sends_only_on_a_real_push_to_the_chosen_remote(git, team, tmp_path, monkeypatch):
    if git == "new":
        use_new_git(monkeypatch)
    first, second = team
    first.git("remote", "add", "public", str(Clone.init(tmp_path / "public.git", "--bare").path))
    first.git("config", "alias.try", "push -fn")
    first.annotate("auth.py::login", "shared")
    first.annotate("auth.py::login", "private", "--private")
    first.text("init")
    first.git("push")
    first.text("init", "--auto-push")
    assert first.json("init")["auto_push"]
    first.git("push", "public", "main")
    first.git("push", "--dry-run")
    first.git("try")
    first.git("push", "--no-verify", "origin", "main:push")
    first.git("update-ref", "-d", "refs/remotes/origin/push")
    first.git("fetch", "origin", "push")
    assert (has_notes(first), has_notes(first, "public")) == (False, False)

    first.git("-c", "color.ui=never", "push")
    second.text("pull")
    assert second.texts() == ["shared"]
    assert {"pre-push", "reference-transaction"}.isdisjoint(first.json("init", "--no-auto-push")["hooks"])


def test_a_push_of_several_branches_sends_the_notes_once(team, home):
    repo, _ = team
    repo.text("init", "--auto-push")
    instead_of_the_tool(repo, home, "true")
    repo.git("push", "origin", "main:a", "main:b", "main:c")
    repo.git("push", "origin", "main:d")
    assert lines(home / "started") == ["post-push"] * 2


def test_auto_push_that_gets_no_hook_says_so_and_its_line_works(team):
    repo, _ = team
    repo.git("config", "core.hooksPath", ".githooks")
    repo.annotate("auth.py::login")
    assert "'git push' does not send notes: core.hooksPath is set" in repo.text("init", "--auto-push", "--dry-run")
    answer = repo.json("init", "--auto-push")
    assert (answer["hooks"], answer["auto_push"], answer["remote"]) == ([], False, "origin")
    assert "auto-push has no hook" in repo.text("doctor")

    script(repo.path / ".githooks/pre-push", f"#!/bin/sh\n{answer['unhooked'][1]['hint'].partition(': ')[2]}\n")
    repo.git("push", "--dry-run")
    repo.text("init", "--no-auto-push")
    repo.git("push")
    assert not has_notes(repo)
    repo.text("init", "--auto-push")
    repo.git("push")
    assert has_notes(repo)


def test_auto_push_never_fails_the_push(team, tmp_path):
    first, _ = team
    first.annotate("auth.py::login")
    commit = first.commit()
    first.text("init", "--auto-push")
    refusal = script(tmp_path / "remote.git/hooks/update", '#!/bin/sh\n[ "$1" != refs/notes/tdocs ]\n')
    first.git("push")
    assert first.git("ls-remote", "origin", "main").startswith(commit)
    assert problems(first)[0].startswith("the last auto-push failed: cannot push notes to 'origin'")

    refusal.unlink()
    first.git("push", "origin", "refs/notes/*:refs/notes/*")
    assert has_notes(first)
