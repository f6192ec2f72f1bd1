"""Sharing work among processes changes no result."""

import subprocess
import sys

import pytest

_ECHO = """
import os, signal
from gitdocs.graph.forks import shared

parent = os.getpid()

def work(number):
    if number == 70 and os.getpid() != parent:
        {mishap}
    return number, os.getpid() != parent, bytes(50_000)

results = sorted(shared(work, [range(50), range(50, 100)], tuple[int, bool, bytes]))
print([number for number, _, _ in results] == list(range(100)), sum(forked for _, forked, _ in results))
"""

_LINK = """
import sys
from gitdocs.workspace.workspace import Workspace
from gitdocs.graph import relink
from gitdocs.graph.update import current

relink._FILES_A_ROUND, relink._BYTES_A_SHARE, relink.cores = {round}, 1, lambda: {cores}
with Workspace(sys.argv[1]) as ws:
    ws.index.cache.in_memory = True
    with current(ws.index, ws.snapshot()) as graph:
        print([(path, graph.links(path), sorted(graph.asked(path))) for path in sorted(graph.rows())])
"""


def run(script, *arguments):
    """In a process of its own, which has one thread and so can fork."""
    words = [sys.executable, "-c", script, *arguments]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout


def test_every_item_is_done_in_another_process():
    assert run(_ECHO.format(mishap="pass")) == "True 100\n"


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), signal.SIGKILL)", "raise MemoryError"])
def test_what_a_process_leaves_undone_is_done_by_its_parent(mishap):
    complete, forked = run(_ECHO.format(mishap=mishap)).split()
    assert complete == "True"
    assert 50 <= int(forked) <= 70


def test_a_graph_is_the_same_in_any_number_of_rounds_and_shares(repo):
    text = "from m{1} import C{1}\n\nclass C{0}(C{1}):\n    def f{0}(self):\n        return self.f{1}(), self.f0()\n"
    repo.commit({f"m{number}.py": text.format(number, number // 2) for number in range(12)})
    whole = run(_LINK.format(round=100, cores=1), str(repo.path))
    assert "C11.f11" in whole
    assert run(_LINK.format(round=5, cores=3), str(repo.path)) == whole
