"""What `push` and `pull` say."""

from collections.abc import Iterator

from gitdocs.api.share import Shared
from gitdocs.render.styled import Line, counted

_LISTED = 20


def pushed(answer: Shared) -> Iterator[Line]:
    if answer.sent:
        sent = f"Sent {counted(answer.sent, 'note')} to {answer.remote}"
    else:
        sent = f"Sent nothing to {answer.remote}" if answer.waiting else f"{answer.remote} has all your notes"
    yield [sent, f", and received {answer.received:,}." if answer.received else "."]
    yield from waiting(answer)


def waiting(answer: Shared) -> Iterator[Line]:
    if not answer.waiting:
        return
    yield [(f"{counted(len(answer.waiting), 'note waits', 'notes wait')} for uncommitted text:", "yellow")]
    for each in answer.waiting[:_LISTED]:
        yield ["  ", (each.note[:8], "yellow"), "  ", each.target]
    if len(answer.waiting) > _LISTED:
        yield [f"  and {len(answer.waiting) - _LISTED:,} more"]
    yield [("Commit that text and push again. If it was discarded, confirm, resolve or rm the note.", "dim")]


def pulled(answer: Shared) -> Iterator[Line]:
    said = f"Received {counted(answer.received, 'note')}" if answer.received else "No new notes"
    yield [f"{said} from {answer.remote}."]
