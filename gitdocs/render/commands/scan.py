"""The text of `scan`."""

from collections import Counter
from collections.abc import Iterable

from gitdocs.features.setup.commands.scan import Scan, ScanCommand
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace

_STYLES = {"new": "green", "moved": "cyan", "changed": "yellow", "deleted": "red"}
_LISTED = 40


def text(answer: Scan, command: ScanCommand, ws: Workspace) -> Iterable[Line]:
    counts = Counter[str](file.status for file in answer.files)
    for file in answer.files:
        if counts[file.status] <= _LISTED:
            paths = " → ".join(dict.fromkeys(filter(None, (file.before, file.after))))
            yield [(f"{file.status:<9} ", _STYLES[file.status]), paths]
    touched = {file.after for file in answer.files}
    groups = [group for group in answer.duplicates if touched.intersection(group)]
    for group in groups if len(groups) <= _LISTED // 4 else ():
        yield [("duplicate ", "magenta"), " = ".join(group[:4]), f" and {len(group) - 4} more" * (len(group) > 4)]
    changes = ", ".join(f"{counts[status]:,} {status}" for status in _STYLES if counts[status]) or "Nothing changed"
    duplicates = f"; {counted(len(answer.duplicates), 'group')} of duplicate files" * bool(answer.duplicates)
    yield [f"{changes}; {counted(answer.parsed, 'file')} parsed{duplicates}."]
