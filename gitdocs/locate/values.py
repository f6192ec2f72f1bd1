"""What is known of a note's way through history, and where it ends."""

from msgspec import Struct

from gitdocs.model.anchor import Anchor
from gitdocs.model.results import State
from gitdocs.model.version import Spot

Anchors = tuple[Anchor, ...]
"""Those of one note, newest first."""

_EVIDENCE_KEPT = 30


class Thread(Struct, frozen=True, array_like=True):
    """One line of descent of the target. A target that was replaced by equal copies has several."""

    spot: Spot
    """Where it is, or was last."""
    evidence: tuple[str, ...] = ()
    lost: Anchor | None = None
    """What it was like when it vanished."""
    watch: int = 0
    """For how many more commits every file is watched for its return."""
    leads: tuple[str, ...] = ()
    """Files that gained something like it as it vanished."""

    def noting(self, fact: str) -> tuple[str, ...]:
        return (*self.evidence[:1], *self.evidence[1:][-_EVIDENCE_KEPT:], fact)


class Trail(Struct, frozen=True, array_like=True):
    anchor: int
    """Which of the note's anchors is followed."""
    threads: tuple[Thread, ...] = ()
    """None where the anchor has no way into this history."""
    entered: str | None = None
    """The commit at which it came in. None also where the target is intact, and no history was read."""
    since: str | None = None
    """The commit of the first-parent line on which the trail depends last."""
    provisional: bool = False
    """Later commits may give this or a newer anchor a better way in."""


class Placement(Struct, frozen=True, array_like=True):
    state: State
    path: str
    """Where the target is, or was last."""
    anchor: int
    spot: Spot | None = None
    candidates: tuple[Spot, ...] = ()
    evidence: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()
    """Every file that holds something like the missing target."""
    verdicts: tuple[tuple[str, bool], ...] = ()
    """For each convincing likeness of it, whether that is new since the note was written."""
    is_unparsed: bool = False
    """The note is `elsewhere` because its file cannot be parsed here. The last piece of evidence says why."""
