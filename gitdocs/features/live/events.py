"""The events that `watch` prints and `serve` sends."""

from msgspec import Struct

from gitdocs.features.impact.edges import ShownEdge
from gitdocs.model.affected import Affected
from gitdocs.model.results import Change, Note


class _Event(Struct, frozen=True, kw_only=True, tag_field="event"):
    pass


class Started(_Event, frozen=True, tag="diff_started"):
    files_changed: list[str]
    """Since the last event. None did if only notes or HEAD changed."""


class Work(_Event, frozen=True, kw_only=True):
    """HEAD against the working tree."""

    changes: list[Change]
    edges_added: list[ShownEdge]
    edges_removed: list[ShownEdge]
    broken: list[Affected]
    blast_radius_count: int
    commit: str | None
    branch: str | None


class Opening(Work, frozen=True, kw_only=True, tag="snapshot"):
    notes: list[Note]
    """All of them, so that a client which was away has missed nothing."""


class Completed(Work, frozen=True, kw_only=True, tag="diff_completed"):
    notes: list[Note]
    """Those that are new or edited, or whose state or place changed."""
    notes_removed: list[str]
    duration_ms: float


class Failed(_Event, frozen=True, tag="error"):
    message: str
    fatal: bool
    """No event will follow."""


LiveEvent = Opening | Started | Completed | Failed
