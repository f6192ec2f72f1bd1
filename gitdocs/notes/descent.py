"""The order among a note's anchors, as their authors recorded it. It needs no history and no clock."""

from collections.abc import Collection, Iterable, Sequence

from gitdocs.model.anchor import Anchor


def has_descent(anchors: Sequence[Anchor]) -> bool:
    return len(anchors) > 1 and any(anchor.descent for anchor in anchors)


def with_past(anchors: Iterable[Anchor]) -> set[str]:
    """Return the ids of these anchors, and of all whose changes they have taken over."""
    return {name for anchor in anchors for name in (anchor.id, *anchor.past)}


def is_before(earlier: Anchor, later: Anchor) -> bool:
    """Whether `later` is another version, and is known to come after `earlier`."""
    if (earlier.fingerprint, earlier.attachment) == (later.fingerprint, later.attachment):
        return False
    ahead = earlier.descent.precedes if earlier.descent else ()
    if earlier.id in later.past:
        return True
    return bool(ahead) and later.id not in earlier.past and not with_past([later]).isdisjoint(ahead)


def are_concurrent(one: Anchor, other: Anchor) -> bool:
    """Whether neither was made in the knowledge of the other."""
    known = {name for it in (one, other) for name in (*it.past, *(it.descent.aside if it.descent else ()))}
    is_known = one.id == other.id or one.id in known or other.id in known
    return not (is_known or is_before(one, other) or is_before(other, one))


def latest(anchors: Collection[Anchor]) -> list[Anchor]:
    """Return those that come before no other. Records can claim anything, so a circle gives all of them."""
    found = [anchor for anchor in anchors if not any(is_before(anchor, other) for other in anchors)]
    return found or list(anchors)
