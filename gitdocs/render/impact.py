"""Dependencies and dependents as text: by depth, then by file, with guesses apart."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from gitdocs.model.affected import Affected
from gitdocs.model.results import Place
from gitdocs.render.places import local_name
from gitdocs.render.styled import Line, counted

if TYPE_CHECKING:
    from gitdocs.api.impact import Deps, Impact

_NAME_COLUMN = 44
_SITES_SHOWN = 3
_POSSIBLE_SHOWN = 20
_ENDS_SHOWN = 10
_UNREAD_SHOWN = 5
_END_REASONS = {
    "special": "is a special method, which the language or a library calls",
    "override": "may override a method of a library's class",
    "decorated": "is decorated, so a library may call it",
    "callback": "is passed on as a value",
    "untyped": "may be called on values of unknown type",
    "uncalled": "is called by nothing here",
    "top_level": "runs code when it is loaded",
}


def _name(target: str) -> str:
    return target.partition("::")[2] or target


def rows(found: Sequence[Affected], naming_via: bool) -> Iterator[Line]:
    for path, group in groupby(found, key=lambda it: it.path):
        own = list(group)
        width = min(_NAME_COLUMN, max(len(local_name(it)) for it in own))
        yield ["  ", (path, "bold")]
        for it in own:
            said = "overrides" if it.type == "implements" and not it.sites else it.type
            via = (
                f" {', '.join((it.via, *it.also_via)) if it.broken else _name(it.via)}"
                if naming_via or it.depth > 1
                else ""
            )
            lines = ", ".join(str(site.line) for site in it.sites[:_SITES_SHOWN] if site.code is None)
            yield [f"    {local_name(it):<{width}}  ", (said, "cyan"), via, (f"  line {lines}" if lines else "", "dim")]
            quoted = [site for site in it.sites if site.code is not None]
            yield from ([(f"      {site.line:>5}  {site.code}", "dim")] for site in quoted[:_SITES_SHOWN])
            if len(quoted) > _SITES_SHOWN:
                yield [(f"             and {len(quoted) - _SITES_SHOWN} more", "dim")]


def broken(found: Sequence[Affected]) -> Iterator[Line]:
    if found:
        yield [("Broken", "bold red"), (": still referring to what was deleted, renamed or moved", "red")]
        yield from rows(found, naming_via=True)
        yield []


def _by_depth(found: Sequence[Affected], naming_via: bool, everything: bool) -> Iterator[Line]:
    for depth, group in groupby((it for it in found if it.certain), key=lambda it: it.depth):
        yield [("Direct" if depth == 1 else f"Depth {depth}", "bold blue")]
        yield from [*rows(list(group), naming_via), []]
    if possible := [it for it in found if not it.certain]:
        yield [("Possible", "bold yellow"), (": matched by name, or one of several", "yellow")]
        shown = possible if everything else possible[:_POSSIBLE_SHOWN]
        yield from rows(shown, naming_via)
        if len(shown) < len(possible):
            yield [(f"  and {len(possible) - len(shown):,} more; --all lists them", "dim")]
        yield []


def _summary(found: Sequence[Affected], noun: str, plural: str = "") -> str:
    certain = [it for it in found if it.certain]
    files = f" in {counted(len({it.path for it in certain}), 'file')}" if certain else ""
    possible = f", and {len(found) - len(certain):,} possible" if len(certain) < len(found) else ""
    return counted(len(certain), noun, plural) + files + possible


def _subject(targets: Sequence[Place]) -> str:
    return targets[0].target if len(targets) == 1 else counted(len(targets), "change")


def deps(answer: "Deps") -> Iterator[Line]:
    for (certain, depth), group in groupby(answer.entities, key=lambda it: (it.certain, it.certain and it.depth)):
        title = "Possible" if not certain else "Direct" if depth == 1 else f"Depth {depth}"
        yield [(title, "bold blue" if certain else "bold yellow")]
        for path, own in groupby(group, key=lambda it: it.path):
            yield ["  ", (path, "bold")]
            for it in own:
                lines = ", ".join(str(site.line) for site in it.sites[:_SITES_SHOWN])
                source = "" if it.via == answer.targets[0].target else f"from {_name(it.via)}, "
                yield ["    ", (f"{it.type:<10} ", "cyan"), local_name(it), (f"  {source}line {lines}", "dim")]
        yield []
    yield [(_subject(answer.targets), "bold"), f" depends on {_summary(answer.entities, 'entity', 'entities')}"]


def _tests(found: Sequence[Affected]) -> Iterator[Line]:
    for certain, group in groupby(found, key=lambda it: it.certain):
        if not certain:
            yield [("Possible", "bold yellow")]
        yield from ([it.target] for it in sorted(group, key=lambda it: (it.path, it.lines)))
        yield []


def _gaps(answer: "Impact", everything: bool) -> Iterator[Line]:
    """What a list of tests may lack. Names are indented, so that none can be taken for a test."""
    yield [("This list is a lower bound", "bold yellow"), ": other tests may break too."]
    if ends := answer.open_ends:
        yield [f"  The way to the tests cannot be followed beyond {counted(len(ends), 'place')}:"]
        shown = ends if everything else ends[:_ENDS_SHOWN]
        for end in shown:
            yield [f"    {end.target} ", (_END_REASONS[end.reason], "dim")]
        if len(shown) < len(ends):
            yield [(f"    and {len(ends) - len(shown):,} more; --all lists them", "dim")]
    if (unread := answer.unread) and unread.count:
        tests = f", {unread.test_count:,} of them among the tests" if unread.test_count else ""
        yield [f"  No calls are known from {counted(unread.count, 'file')} of code{tests}:"]
        files = unread.files if everything else unread.files[:_UNREAD_SHOWN]
        for file in files:
            yield [f"    {file.path}", (f": {file.reason}", "dim")]
        if len(files) < unread.count:
            yield [(f"    and {unread.count - len(files):,} more", "dim")]
    yield []


def impact(answer: "Impact", tests: bool = False, everything: bool = False) -> Iterator[Line]:
    if not answer.targets:
        yield ["No changes."]
        return
    found = answer.entities
    left = [it for it in found if it.broken]
    if tests:
        yield from _tests(found)
        yield from _gaps(answer, everything)
    else:
        several = len(answer.targets) > 1 or any(it.via != answer.targets[0].target for it in found if it.depth == 1)
        yield from broken(left)
        yield from _by_depth([it for it in found if not it.broken], several, everything)
    if answer.notes and not tests:
        from gitdocs.render.changes import note_line

        yield [("Notes", "bold blue")]
        for target, notes in groupby(answer.notes, key=lambda note: note.place.target if note.place else ""):
            yield ["  ", (target, "bold")]
            yield from (["    ", *note_line(note)] for note in notes)
        yield []
    yield [
        (_subject(answer.targets), "bold"),
        " affects " if len(answer.targets) == 1 else " affect ",
        "at least " if tests else "",
        _summary(found, *(("test",) if tests else ("entity", "entities"))),
        (f"; {len(left):,} broken" if left else "", "red"),
        ("; --depth 0 follows them further" if answer.more else "", "dim"),
    ]
