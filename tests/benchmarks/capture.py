"""The memory and time that `capture` takes for a gigabyte of made-up transcripts."""

import json
import shutil
from pathlib import Path

from tests.benchmarks.harness import OURS, Failed, Result
from tests.features.inbox.fakes import token
from tests.features.inbox.transcripts import Claude

SIZE = 1_000_000_000
FILES = 4


def capture(bench):
    """A tenth of the bytes are messages and edits, which are kept. The rest are the results of tools."""
    project, home = bench.work / "captured", Path(bench.env["HOME"])
    bench.git(bench.work, "init", "--quiet", project)
    code = Path(json.decoder.__file__).read_text()
    turns = 0
    for _ in range(FILES):
        chat = Claude(project, home).user(f"Use {token()} for this.")
        while chat.path.stat().st_size < SIZE / FILES:
            turns += 1
            chat.user(f"Request {turns}: {code[:500]}").tool("Read", {"file_path": "a.py"}, code * 4)
            chat.tool("Edit", {"file_path": "a.py", "old_string": code[:1000], "new_string": code[1000:2500]})
            chat.says(code[3000:6000])
    try:
        run = bench.run(OURS, project, "capture", "--since", "yesterday", "--json", memory=True)
    finally:
        shutil.rmtree(home / ".claude")
    if json.loads(run.out)["metadata"]["message_count"] != 2 * turns + FILES:
        raise Failed("messages were lost")
    yield Result("Capture 1 GB of transcripts, memory", run.peak_mb, "MB", at_most=200)
    yield Result("Capture 1 GB of transcripts", run.seconds)


ROWS = {"capture": capture}
