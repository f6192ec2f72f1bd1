"""Clones whose hooks were set up by version 0.1.0."""

import shutil

import pytest

from tests.hooking import RECORD, finish, lines, ours, problems, script

HEADER = "#!/bin/sh\n# Made by 'git tdocs init'. Add your own commands below.\n"
STAND_IN = '#!/bin/sh\n# git tdocs: stands in for a hook.\nsh "${0%/*}/../run" "${0##*/}"\n'
GATE = '#!/bin/sh\necho gate >>"$HOME/ran"\n'
OUTDATED = "the hooks of git tdocs 0.1.0 can keep Git LFS and other tools from working"


def added_line(event):
    run = '"${0%/*}/../tdocs/hooks/run"'
    return f'[ ! -f {run} ] || sh {run} {event} "$@" || : # added by git tdocs\n'


def with_scripts_only(repo, *options):
    repo.text("init", *options)
    for name in ("post-index-change", "reference-transaction"):
        (repo.path / ".git/hooks" / name).unlink(missing_ok=True)
    (ours(repo) / "filter").unlink()


def with_stand_ins(repo):
    with_scripts_only(repo)
    for name in ("post-commit", "pre-commit.old"):
        script(ours(repo) / "forward" / name, STAND_IN)
    script(ours(repo) / "forward/pre-commit", GATE)
    (ours(repo) / "forward.config").write_text(f"[core]\n\thooksPath = {ours(repo) / 'forward'}\n")
    (ours(repo) / "config").write_text("[include]\n\tpath = forward.config\n")
    repo.git("config", "include.path", "tdocs/hooks/config")


@pytest.fixture(params=["init", "doctor --fix", "uninstall", "a commit"])
def upgrade(request):
    def run(repo):
        assert problems(repo) == [OUTDATED]
        if request.param == "a commit":
            repo.commit()
            finish(repo)
        else:
            repo.text(*request.param.split())
        assert problems(repo) == []
        assert (repo.path / ".git/hooks/post-index-change").exists() == (request.param != "uninstall")

    return run


def test_added_lines_are_taken_out(upgrade, repo):
    with_scripts_only(repo)
    hooks = repo.path / ".git/hooks"
    script(hooks / "post-commit", f"#!/bin/sh\n{added_line('post-commit')}{RECORD}")
    for name in ("post-merge", "post-checkout.legacy"):
        script(hooks / name, HEADER + added_line(name))
    upgrade(repo)
    assert (hooks / "post-commit").read_text() == f"#!/bin/sh\n{RECORD}"
    assert [*hooks.glob("post-merge*"), *hooks.glob("post-checkout*")] == []


def test_another_tools_hook_among_the_stand_ins_goes_on_running(upgrade, repo, home):
    shadowed = script(repo.path / ".git/hooks/pre-commit", f"#!/bin/sh\n{RECORD}")
    with_stand_ins(repo)
    upgrade(repo)
    (home / "ran").unlink(missing_ok=True)
    repo.commit()
    assert lines(home / "ran") == ["gate"]
    assert repo.git("config", "core.hooksPath", check=False) == ""
    assert shadowed.with_suffix(".old").read_text() == f"#!/bin/sh\n{RECORD}"
    repo.text("uninstall")
    assert not ours(repo).exists()


def test_a_hook_that_would_replace_a_tracked_one_is_kept_and_named(repo, home):
    script(repo.path / ".githooks/pre-commit", "#!/bin/sh\n")
    repo.commit()
    repo.git("config", "core.hooksPath", ".githooks")
    with_stand_ins(repo)
    for _ in range(2):
        repo.commit()
        finish(repo)
    assert (lines(home / "ran"), problems(repo)) == (["gate"] * 2, [OUTDATED])
    gate = ours(repo) / "forward/pre-commit"
    for command in ("init", "doctor", "uninstall"):
        assert str(gate) in repo.text(command)
    assert (gate.read_text(), repo.git("status", "--porcelain")) == (GATE, "")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")
def test_content_that_git_lfs_stored_meanwhile_is_pushed(team, tmp_path):
    repo, _ = team
    repo.git("lfs", "install", "--skip-repo")
    with_scripts_only(repo, "--auto-push")
    script(repo.path / ".git/hooks/pre-push", HEADER + added_line("pre-push"))
    repo.git("lfs", "track", "*.bin")
    repo.commit({"data.bin": "content"})
    repo.text("init")
    repo.git("push")
    assert len(list(tmp_path.glob("remote.git/lfs/objects/*/*/*"))) == 1
