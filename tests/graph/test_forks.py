"""Linking in worker processes changes no result."""

import subprocess
import sys

import pytest

_LINK = """
import os, signal, sys
from gitdocs import processes
from gitdocs.workspace.workspace import Workspace
from gitdocs.graph import link, relink, sources
from gitdocs.graph.update import current

relink._FILES_PER_ROUND, relink._FILES_PER_JOB, relink._MIN_BYTES_FOR_WORKERS = {round}, 2, 1
processes.cores = lambda: {cores}
parent, real_link, in_parent = os.getpid(), link.Linker.link, []

def watched_link(linker, path, *rest):
    if os.getpid() == parent:
        in_parent.append(path)
    elif path == "m7.py":
        {mishap}
    return real_link(linker, path, *rest)

def refuse():
    raise BlockingIOError

link.Linker.link = watched_link
with Workspace(sys.argv[1]) as ws:
    ws.index.cache.in_memory = True
    sources.parse(ws.index, ws.repo.files(ws.snapshot()))
    if {forks_fail}:
        os.fork = refuse
    with current(ws.index, ws.snapshot()) as graph:
        print([(path, graph.links(path), sorted(graph.lookups(path))) for path in sorted(graph.files())])
print(len(in_parent))
"""


def link(repo, round=100, cores=3, mishap="pass", forks_fail=False):
    """Return the graph as text, and how many files the parent linked itself. Only a new process is sure to fork."""
    script = _LINK.format(round=round, cores=cores, mishap=mishap, forks_fail=forks_fail)
    words = [sys.executable, "-c", script, str(repo.path)]
    graph, in_parent = subprocess.run(
        words, stdout=subprocess.PIPE, text=True, timeout=60, check=True
    ).stdout.splitlines()
    return graph, int(in_parent)


@pytest.fixture
def expected(repo):
    text = "from m{1} import C{1}\n\nclass C{0}(C{1}):\n    def f{0}(self):\n        return self.f{1}(), self.f0()\n"
    repo.commit({f"m{number}.py": text.format(number, number // 2) for number in range(12)})
    graph, in_parent = link(repo, cores=1)
    assert "C11.f11" in graph
    assert in_parent == 12
    return graph


def test_a_graph_is_the_same_in_any_number_of_rounds_and_workers(repo, expected):
    assert link(repo, round=5) == (expected, 0)


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), signal.SIGKILL)", "raise MemoryError"])
def test_the_parent_does_the_job_that_workers_die_on(repo, expected, mishap):
    assert link(repo, mishap=mishap) == (expected, 2)


def test_the_parent_links_alone_if_no_worker_can_start(repo, expected):
    assert link(repo, forks_fail=True) == (expected, 12)
