"""The notes that a push left behind, as text."""

from collections.abc import Iterator

from gitdocs.features.notes.sharing import Shared
from gitdocs.render.styled import Line, counted

_LISTED = 20


def waiting(answer: Shared) -> Iterator[Line]:
    for each in answer.withdrawn[:_LISTED]:
        reason = "its words here were edited away or removed on another branch before they were first pushed"
        yield [("Not sent: ", "yellow"), (each.note[:8], "yellow"), f" on {each.target}; {reason}."]
    if answer.withdrawn:
        yield [("To send such words after all, write them again with 'git tdocs edit'.", "dim")]
    if not answer.waiting:
        return
    yield [(f"{counted(len(answer.waiting), 'note waits', 'notes wait')} for uncommitted text:", "yellow")]
    for each in answer.waiting[:_LISTED]:
        yield ["  ", (each.note[:8], "yellow"), "  ", each.target]
    if len(answer.waiting) > _LISTED:
        yield [f"  and {len(answer.waiting) - _LISTED:,} more"]
    yield [("Commit that text and push again. If it was discarded, confirm, resolve or rm the note.", "dim")]
