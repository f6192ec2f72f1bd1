"""What every benchmark row uses: sealed scratch clones, the tools, a stopwatch, and the shape of a result.

A module of rows has `ROWS`, which maps a short name to a function that takes a `Bench` and yields `Result`s.
`__main__.MODULES` lists those modules.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import corpora, peers, processes

OURS = "git-tdocs"
TOOLS = (OURS, *peers.NAMES)
_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR")
GITCONFIG = "[user]\nname = A\nemail = a@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"


class Result(NamedTuple):
    work: str
    ours: float | str
    """A figure, of which less is better, or the reason that there is none."""
    unit: str = "s"
    peers: Mapping[str, float | str] = {}
    times: float | None = None
    """Target: the best peer's figure is at least this many times ours."""
    at_most: float | None = None
    """Target: a bound on our figure."""


class Run(NamedTuple):
    seconds: float
    peak_mb: float | None
    """The peak memory of the process and its descendants together, if the run was asked to sample it."""
    out: str


class Failed(Exception):
    """A tool is missing, or would not do the work."""


class Bench:
    def __init__(self, scratch, runs, given):
        """`given` maps the names of tools and corpora to the paths that the user gave for them."""
        self.runs, self.given = runs, given
        self.downloads = Path(scratch).resolve()
        """Peers and corpora, which later runs use again."""
        self.downloads.mkdir(parents=True, exist_ok=True)
        self.work = Path(tempfile.mkdtemp(prefix="run-", dir=self.downloads))
        (home := self.work / "home").mkdir()
        (home / ".gitconfig").write_text(GITCONFIG)
        inherited = {name: value for name, value in os.environ.items() if name in _INHERITED}
        self.env = inherited | peers.QUIET | {"HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        self._commands = {OURS: [given.get(OURS) or str(Path(sys.executable).with_name(OURS))]}
        self._indexed = {}

    def close(self):
        shutil.rmtree(self.work, ignore_errors=True)

    def command(self, tool):
        """The words that start a tool, for `subprocess` with `env=bench.env`. A peer is installed on first use."""
        if tool not in self._commands:
            try:
                self._commands[tool] = peers.command(tool, self.given.get(tool), self.downloads)
            except (OSError, subprocess.CalledProcessError) as error:
                self._commands[tool] = f"not installed: {error}"
        if isinstance(self._commands[tool], str):
            raise Failed(self._commands[tool])
        return self._commands[tool]

    def run(self, tool, cwd, *arguments, input="", ok=(0,), memory=False):
        """Run a tool, or git, to its end. Sampling its `memory` takes CPU time, which can slow the run."""
        words = [*(["git"] if tool == "git" else self.command(tool)), *map(str, arguments)]
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as said:
            given.write(input.encode())
            given.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen(words, cwd=cwd, env=self.env, stdin=given, stdout=out, stderr=said)
            with processes.sampling_memory(process.pid) if memory else nullcontext() as peak:
                process.wait()
                seconds = time.perf_counter() - start
            out.seek(0)
            said.seek(0)
            if process.returncode not in ok:
                reason = " ".join((said.read() or out.read()).decode(errors="replace").split())
                raise Failed(f"'{arguments[0]}' exited with {process.returncode}: {reason[-200:]}")
            return Run(seconds, peak.result() if memory else None, out.read().decode(errors="replace"))

    def first_line(self, cwd, *arguments):
        """The time until one of our servers prints something."""
        start = time.perf_counter()
        words = [*self.command(OURS), *arguments]
        with subprocess.Popen(words, cwd=cwd, env=self.env, stdout=subprocess.PIPE) as process:
            line = process.stdout.readline().decode()
            seconds = time.perf_counter() - start
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise Failed(f"'{arguments[0]}' did not end on SIGTERM") from None
        if not line:
            raise Failed(f"'{arguments[0]}' printed nothing")
        return Run(seconds, None, line)

    def git(self, cwd, *arguments, input=""):
        return self.run("git", cwd, *arguments, input=input).out.strip()

    def clone(self, corpus):
        """A new clone of one of `corpora.NAMES`, which the caller may change."""
        source, commit = corpora.source(self, corpus)
        path = Path(tempfile.mkdtemp(prefix=f"{corpus}-", dir=self.work))
        self.git(self.work, "clone", "--quiet", "--no-checkout", source, path)
        self.git(path, "checkout", "--quiet", "-B", "bench", commit)
        # Git reads again every file that is as new as its index, until the index is written in a later second.
        time.sleep(1.1)
        self.git(path, "status", "--porcelain")
        return path

    def index(self, tool, path, memory=False):
        """Index a clone, edges included."""
        return self.run(tool, path, *peers.WORK[tool]["index"], memory=memory)

    def indexed(self, tool, corpus="django"):
        """A clone that the tool has indexed, shared between rows. Leave it a working project."""
        if (tool, corpus) not in self._indexed:
            self.command(tool)
            self.index(tool, path := self.clone(corpus))
            self._indexed[tool, corpus] = path
        return self._indexed[tool, corpus]

    def compare(self, work, measure, tools=TOOLS, runs=None, **target):
        """The median of `measure(tool)` for each tool. They take turns, so a busy spell hits all alike."""
        taken, failures = {tool: [] for tool in tools}, {}
        for _ in range(runs or self.runs):
            for tool in (tool for tool in tools if tool not in failures):
                try:
                    taken[tool].append(measure(tool))
                except Failed as error:
                    failures[tool] = str(error)
        figures = {tool: failures.get(tool) or statistics.median(taken[tool]) for tool in tools}
        return Result(work, figures.pop(OURS), peers=figures, **target)
