import subprocess
import sys

import pytest

from gitdocs.syntax.edits import ChangedLines, Edit


@pytest.mark.parametrize(
    ("new", "hunks"),
    [
        (b"a\r\nb\r\nc\r\nd\r\n", []),
        (b"a\nB\nc\nd\n", [(2, 3, 2, 3)]),
        (b"a\nb\nx\ny\nc\nd\n", [(3, 3, 3, 5)]),
        (b"a\nd\n", [(2, 4, 2, 2)]),
        (b"a\nx\nb\nc\n", [(2, 2, 2, 3), (4, 5, 5, 5)]),
    ],
)
def test_hunks_count_lines_from_one(new, hunks):
    assert Edit(b"a\nb\nc\nd\n", new).hunks == [ChangedLines(*hunk) for hunk in hunks]


def test_typing_in_one_place_does_not_load_the_differ():
    script = "import sys; from gitdocs.syntax.edits import Edit; Edit(b'a', b'a('); print('pygit2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
