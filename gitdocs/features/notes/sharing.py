"""The answer of `push` and `pull`."""

from msgspec import Struct


class Waiting(Struct, frozen=True):
    """A note that is written or confirmed on uncommitted text. That is not sent before the text is committed."""

    note: str
    target: str


class Shared(Struct, frozen=True, omit_defaults=True):
    remote: str
    sent: int
    received: int
    """Counts of notes that are new or changed."""
    waiting: list[Waiting] = []
