"""What `scan` and `status` say."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitdocs.api.scan import Scan
from gitdocs.render.styled import Line, counted

if TYPE_CHECKING:
    from gitdocs.api.status import Status

_STYLES = {"new": "green", "moved": "cyan", "changed": "yellow", "deleted": "red"}
_LISTED = 40


def scan(answer: Scan) -> Iterator[Line]:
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


def status(answer: "Status") -> Iterator[Line]:
    from gitdocs.render.notes import summary

    yield summary(answer.notes)
    yield from ([(warning, "yellow")] for warning in answer.warnings)
    if answer.conflicts:
        yield [(f"{counted(answer.conflicts, 'note')} in conflict", "red")]
    if answer.conflicts or any(answer.notes[state] for state in ("stale", "ambiguous", "orphaned")):
        yield [("  see them with 'git tdocs check', and mend them with 'git tdocs resolve'", "dim")]
    if answer.unpushed and answer.remote:
        yield [f"{counted(answer.unpushed, 'note')} not pushed to {answer.remote}"]
        yield [("  send them with 'git tdocs push'", "dim")]
    elif answer.unpushed:
        yield [f"{counted(answer.unpushed, 'note')} not pushed anywhere"]
    if answer.waiting:
        yield [f"{counted(answer.waiting, 'note')} on uncommitted text, to be pushed once that is committed"]
    if answer.missing:
        yield [(f"{counted(answer.missing, 'note')} taken out of the notes ref by plain git", "red")]
        yield [("  put them back with 'git tdocs doctor --fix'", "dim")]
    for blob, lines in answer.unreadable.items():
        yield [
            (f"{counted(lines, 'line')} that this version cannot read", "yellow"),
            f", kept: git notes --ref tdocs show {blob}",
        ]
    for skipped in answer.skipped:
        yield [("not parsed: ", "yellow"), skipped.path, (f" ({skipped.reason})", "dim")]
