import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

from gitdocs.syntax.pool import Job, Parsers


@pytest.fixture
def parsers():
    parsers = Parsers()
    yield parsers
    parsers.close()


def job(number, lines=1):
    return Job("python", b"def f%d():\n" % number + b"    pass\n" * lines, f"{number}.py")


def names(results):
    return [result.outline.entities[0].name for result in results]


def run(script):
    """The output of a script in a process of its own, which has one thread and so forks its workers."""
    prelude = "import os, signal, sys\nfrom gitdocs.syntax.pool import Job, Parsers\n"
    return subprocess.run([sys.executable, "-c", prelude + script], capture_output=True, text=True, timeout=60).stdout


def test_results_come_in_order_whatever_their_size(parsers):
    jobs = [job(number, 20_000 if number % 50 == 0 else 1) for number in range(200)]
    assert names(parsers.map(jobs)) == [f"f{number}" for number in range(200)]


def test_jobs_are_taken_lazily_and_an_abandoned_call_leaves_nothing_behind(parsers):
    assert names(islice(parsers.map(map(job, count())), 3)) == ["f0", "f1", "f2"]
    assert names(parsers.map([job(7)])) == ["f7"]


def test_calls_nest_and_threads_share(parsers):
    def nested(number):
        return [names(parsers.map([job(number)])) + names([outer]) for outer in parsers.map([job(0), job(1)])]

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(nested, (5, 6))) == [[[f"f{n}", "f0"], [f"f{n}", "f1"]] for n in (5, 6)]


def test_references_come_only_when_asked_for(parsers):
    jobs = [job(0), Job("python", b"f()", "a.py", references=True), Job("markdown", b"# A", "a.md", references=True)]
    assert [type(result.references) for result in parsers.map(jobs)] == [type(None), bytes, bytes]


@pytest.mark.parametrize(
    ("language", "source", "reason"),
    [
        ("python", b"\0", "it is binary"),
        ("python", b"a = 1\n" * 1_000_000, "it is larger than 5 MB"),
        ("javascript", (b"a();" * 500 + b"\n") * 1000, "its lines are longer than 1,000 bytes on average"),
        ("javascript", b"{\n" * 5000 + b"}\n" * 5000, "its syntax is nested more than 2,000 deep"),
        ("javascript", b"function f() {\n" * 200 + b"}\n" * 200, "its definitions are nested more than 100 deep"),
        ("toml", b"".join(b"k%d = 1\n" % n for n in range(5001)), "it has more than 5,000 entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_skipped_alone(parsers, language, source, reason):
    first, rest = parsers.map([Job(language, source, "a"), job(1)])
    assert (first.outline.skipped, first.outline.entities, names([rest])) == (reason, (), ["f1"])


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("os.kill(os.getpid(), signal.SIGSEGV)", "the parser crashed (Segmentation fault"),
        ("any(iter(int, 1))", "parsing it took more than"),
        ("1 / 0", "the parser failed (ZeroDivisionError"),
    ],
)
def test_a_crash_or_a_hang_costs_one_file(fault, reason):
    output = run(f"""
import resource
from gitdocs.syntax import extract, pool
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
real, pool.MAX_CPU_SECONDS = extract.extract, 0.5
extract.extract = lambda *job: {fault} if job[2] == "3" else real(*job)
for result in Parsers().map(Job("python", b"a = 1", str(n)) for n in range(9)):
    print(result.outline.skipped or len(result.outline.entities))
""").splitlines()
    assert output.pop(3).startswith(reason)
    assert output == ["1"] * 8


def test_a_worker_killed_while_idle_costs_nothing(parsers):
    assert names(parsers.map([job(0)])) == ["f0"]
    os.kill(parsers._idle[0]._pid, signal.SIGKILL)
    assert names(parsers.map([job(1)])) == ["f1"]


def test_a_missing_grammar_is_named():
    output = run("""
sys.modules["tree_sitter_lua"] = None
print(next(Parsers().map([Job("lua", b"", "a.lua")])).outline.skipped)
""")
    assert output == "the Lua grammar is not installed (run ./install.sh in a clone of git-tdocs)\n"


def test_workers_hold_no_other_pipe_open():
    output = run("""
reader, writer = os.pipe()
parsers = Parsers()
list(parsers.map([Job("python", b"", "a.py")]))
os.close(writer)
print(os.read(reader, 1))
""")
    assert output == "b''\n"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_workers_do_not_outlive_a_killed_parent():
    script = """
from gitdocs.syntax.pool import Job, Parsers
parsers = Parsers()
list(parsers.map([Job("python", b"", "a.py")]))
print(parsers._idle[0]._pid, flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        parent.kill()
    deadline = time.monotonic() + 30
    while is_running(worker):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_what_was_expected_changes_no_result(parsers):
    def both(source):
        return [Job("python", source, "a.py", references) for references in (False, True)]

    first, second, third = (both(b"def f():\n    return %b()\n" % name) for name in (b"a", b"b", b"c"))
    alone = [list(parsers.map([each])) for each in (*first, *second)]
    for expected in (first, second, third):
        parsers.expect(expected)
        assert [list(parsers.map([each])) for each in (*first, *second)] == alone
    os.kill(parsers._idle[0]._pid, signal.SIGKILL)
    parsers.expect(second)
    assert list(parsers.map([*first, *second])) == [result for (result,) in alone]
