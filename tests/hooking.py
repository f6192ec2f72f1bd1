"""What the tests of hooks share."""

import os
import time

import pytest

from gitdocs.features.setup import installation
from gitdocs.workspace.workspace import Workspace

RECORD = 'echo "${0##*/} $*" >>"$HOME/ran"\n'


def use_new_git(monkeypatch):
    """Put a git with hooks in config first on PATH."""
    if not os.environ.get("TEST_NEW_GIT"):
        pytest.skip("TEST_NEW_GIT does not name a git 2.54 or newer")
    monkeypatch.setenv("PATH", os.path.dirname(os.environ["TEST_NEW_GIT"]) + os.pathsep + os.environ["PATH"])


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def ours(repo):
    return repo.path / repo.git("rev-parse", "--git-common-dir") / "tdocs" / "hooks"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def finish(repo):
    """Wait for the worker."""
    folder = ours(repo)
    wait_for(lambda: not any((folder / "queue").iterdir()) and not (folder / "worker.pid").exists())


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def problems(repo):
    with Workspace(str(repo.path)) as ws:
        return [problem.message for problem in installation.setup_problems(ws)]
