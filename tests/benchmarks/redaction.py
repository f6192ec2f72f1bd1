"""How many made-up secrets are redacted, and how much of ordinary code and commit hashes is.

python -m tests.benchmarks.redaction [-v] [REPOSITORY...]
"""

import difflib
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from kingfisher_sdk import Scanner

from gitdocs.features.capture.inbox.redact import Redactor, labels
from tests.features.inbox.fakes import shapes, survives

SEEDS = 100
CODE = ("*.py", "*.js", "*.ts", "*.java", "*.go", "*.rs", "*.md", "*.rst", "*.txt", "*.toml", "*.yaml", "*.html")


def recall():
    missed, scanner, noticed = Counter(), Scanner(), 0
    for seed in range(SEEDS):
        for name, (text, secret) in shapes(seed).items():
            missed[name] += survives(secret, Redactor().text(text))
            noticed += bool(scanner.scan(text))
    total = len(missed) * SEEDS
    print(
        f"{len(missed)} shapes: {total - missed.total():,} of {total:,} removed; the scanner alone notices {noticed:,}"
    )
    for name, count in (+missed).items():
        print(f"  missed {count} of {name}")


def false_alarms(root, verbose):
    def git(*arguments):
        return subprocess.run(["git", "-C", root, *arguments], capture_output=True, check=True).stdout.decode()

    lines, alarms, size, spent = Counter(), Counter(), 0, 0
    for name in git("ls-files", "-z", *CODE).split("\0")[:-1]:
        text, part = Path(root, name).read_text(errors="replace"), "tests" if "test" in name else "other files"
        start = time.process_time()
        redacted = Redactor().text(text)
        spent, size = spent + time.process_time() - start, size + len(text)
        lines[part] += text.count("\n")
        alarms[part] += len(labels(redacted.encode()))
        for line in (
            difflib.unified_diff(text.split("\n"), redacted.split("\n"), n=0) if verbose and redacted != text else ()
        ):
            if line.startswith("-") and not line.startswith("---"):
                print(f"    {name}: {line[1:].strip()[:140]}")
    for part in lines:
        print(f"{root}, {part}: {alarms[part]:,} redactions in {lines[part]:,} lines")
    log = git("log", "--format=commit %H (%h), with the tree `%T`")
    hashes = len(labels(Redactor().text(log).encode()))
    print(
        f"{root}: {hashes} redactions in {3 * len(log.splitlines()):,} hashes; {size / spent / 1e6:.0f} MB a CPU-second"
    )


if __name__ == "__main__":
    recall()
    for repository in [argument for argument in sys.argv[1:] if argument != "-v"]:
        false_alarms(repository, "-v" in sys.argv)
