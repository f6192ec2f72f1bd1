"""A command's memory stays within a small multiple of the file's size, whatever the file's shape."""

import subprocess
import sys

import pytest

SIZE = 3_000_000
START_UP = 80_000_000
"""What a command may take on any file, including the tables of words, whose size is bounded."""
SHAPES = {
    "one line": lambda: "x=[" + "1," * (SIZE // 2) + "]\n",
    "distinct words": lambda: "x " + " ".join(f"w{n:x}" for n in range(SIZE // 7)) + "\n",
    "short lines": lambda: "x\n" + "ab\n" * (SIZE // 3),
    "distinct lines": lambda: "x\n" + "".join(f"w{n:x}\n" for n in range(SIZE // 7)),
}
# A child's peak starts at its parent's, so a small process starts the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "gitdocs", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def run_within_bounds(repo, *args):
    peak = int(subprocess.check_output([sys.executable, "-c", MEASURE, *args], cwd=repo.path))
    assert peak < START_UP + 15 * SIZE, args


@pytest.mark.parametrize("shape", SHAPES)
def test_memory_follows_the_size_of_the_file(repo, shape):
    text = SHAPES[shape]()
    lines = text.count("\n")
    target = f"big.txt:1-{lines}"
    repo.commit({"big.txt": text})
    run_within_bounds(repo, "annotate", target, "-m", "On the lines.")
    run_within_bounds(repo, "annotate", "big.txt", "-m", "On the file.")
    repo.commit({"big.txt": "y" + text[1:-1] + " z\n"})
    for command in (
        "list",
        "diff -p HEAD~ HEAD",
        f"log {target}",
        f"cite {target}",
        f"context {target}",
        "show big.txt",
        "log -p big.txt",
    ):
        run_within_bounds(repo, *command.split())
    (note,) = [note for note in repo.notes() if note["text"] == "On the lines."]
    assert note["state"] == "stale"
    assert note["place"]["lines"][1] - note["place"]["lines"][0] >= lines - 3
