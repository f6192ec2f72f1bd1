"""Git LFS, lefthook, husky and pre-commit, installed and removed before and after `init` and `uninstall`."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from tests.hooking import lines, use_new_git

PRE_COMMIT = [sys.executable, "-m", "pre_commit"]
STAGES = ("pre-commit", "post-commit", "pre-push")
TYPES = [f"--hook-type={stage}" for stage in STAGES]
COMMANDS = {
    "git-lfs": (["git", "lfs", "install", "--local"], ["git", "lfs", "uninstall", "--local"]),
    "lefthook": (["lefthook", "install"], ["lefthook", "uninstall"]),
    "husky": (["husky"], ["git", "config", "--unset", "core.hooksPath"]),
    "pre-commit": ([*PRE_COMMIT, "install", *TYPES], [*PRE_COMMIT, "uninstall", *TYPES]),
}
"""How each tool is installed in a clone, and how it is removed."""


def configure(repo, tool, stages):
    """Have the tool note each of these stages that it runs."""
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    record = {stage: f'echo {tool} {stage} >>"$HOME/ran"' for stage in stages}
    if tool == "git-lfs":
        repo.write({".gitattributes": "*.bin filter=lfs -text\n"})
    elif tool == "lefthook":
        jobs = {stage: {"commands": {"record": {"run": line}}} for stage, line in record.items()}
        repo.write({"lefthook.json": json.dumps(jobs)})
    elif tool == "husky":
        repo.write({f".husky/{stage}": line for stage, line in record.items()})
    else:
        common = {"name": "record", "language": "system", "always_run": True}
        checks = [common | {"id": stage, "entry": f"sh -c '{record[stage]}'", "stages": [stage]} for stage in stages]
        repo.write({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": checks}]})})


def toggle(repo, tool, installed):
    """Install the tool if it is absent, and remove it if it is present."""
    if tool == "tdocs":
        repo.text(*(["uninstall"] if tool in installed else ["init", "--auto-push"]))
    else:
        done = subprocess.run(COMMANDS[tool][tool in installed], cwd=repo.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    installed ^= {tool}


def commit_and_push(repo, home):
    """Which tools' hooks ran, and how many new objects of Git LFS arrived."""
    store = repo.path.parent / "remote.git/lfs/objects"
    before = set(store.glob("*/*/*"))
    (home / "ran").unlink(missing_ok=True)
    repo.write({"data.bin": repo.git("rev-parse", "HEAD")})
    repo.git("add", "-A")
    subprocess.run(["git", "commit", "-qm", "change"], cwd=repo.path, check=True, timeout=60)
    repo.git("push")
    return sorted(lines(home / "ran")), len(set(store.glob("*/*/*")) - before)


@pytest.fixture(params=["old git", "new git"])
def git(request, monkeypatch):
    if request.param == "new git":
        use_new_git(monkeypatch)
    return request.param


@pytest.mark.parametrize("we_are_first", [True, False])
@pytest.mark.parametrize("tool", COMMANDS)
def test_a_tool_and_we_both_work_whichever_comes_and_goes_first(tool, we_are_first, git, team, home):
    repo, _ = team
    configure(repo, tool, STAGES)
    installed = set()
    first, second = ("tdocs", tool) if we_are_first else (tool, "tdocs")
    toggle(repo, first, installed)
    for step in (second, first):
        toggle(repo, step, installed)
        if git == "old git" and step == first == "husky":
            # Now that husky has gone, the hooks that `init` had to leave out are possible.
            assert "does not run the git tdocs hook" in repo.text("doctor", "--fix")
        repo.annotate("auth.py::login")
        ran, stored = commit_and_push(repo, home)
        if tool == "git-lfs":
            assert stored == (tool in installed)
        else:
            assert ran == sorted(f"{tool} {stage}" for stage in STAGES if tool in installed)
        if "tdocs" in installed:
            is_unhooked = "auto-push has no hook" in repo.text("doctor")
            assert is_unhooked == (git == "old git" and "husky" in installed)
            assert repo.json("push")["sent"] == is_unhooked
    toggle(repo, second, installed)
    assert not [path for path in (repo.path / ".git/hooks").iterdir() if "tdocs" in path.read_text()]


def hooks_seen_by_others(repo):
    """Where git looks for hook files, and each file there or in the default folder, apart from our two."""
    active = repo.git("rev-parse", "--git-path", "hooks")
    paths = [*(repo.path / active).glob("*"), *(repo.path / ".git/hooks").glob("*")]
    theirs = [path for path in paths if path.name not in ("post-index-change", "reference-transaction")]
    return active, {path.relative_to(repo.path): path.read_bytes() for path in theirs}


@pytest.mark.parametrize("seed", range(2))
def test_all_the_tools_together_fare_as_they_do_without_us(seed, git, team):
    """The tools get in each other's way, so the measure is a second clone in which `init` is never run."""
    for repo in team:
        for tool in COMMANDS:
            configure(repo, tool, STAGES)
    choose, we_are_in = random.Random(f"{git} {seed}"), set()
    order = choose.sample([*COMMANDS, "tdocs"] * 2, 10)
    for position, tool in enumerate(order):
        if tool == "tdocs":
            toggle(team[0], tool, we_are_in)
        else:
            command = COMMANDS[tool][tool in order[:position]]
            with_us, without_us = (subprocess.run(command, cwd=repo.path, capture_output=True) for repo in team)
            assert with_us.returncode == without_us.returncode, order
        assert hooks_seen_by_others(team[0]) == hooks_seen_by_others(team[1]), order
