"""Dependencies and dependents as text: by depth, then by file, with guesses apart."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gitdocs.model.affected import Affected
from gitdocs.model.results import Place
from gitdocs.render.places import local_name
from gitdocs.render.styled import Line, counted

_NAME_COLUMN = 44
SITES_SHOWN = 3


def short_name(target: str) -> str:
    return target.partition("::")[2] or target


def rows(found: Sequence[Affected], naming_via: bool) -> Iterator[Line]:
    for path, group in groupby(found, key=lambda it: it.path):
        own = list(group)
        width = min(_NAME_COLUMN, max(len(local_name(it)) for it in own))
        yield ["  ", (path, "bold")]
        for it in own:
            said = "overrides" if it.type == "implements" and not it.sites else it.type
            via = (
                f" {', '.join((it.via, *it.also_via)) if it.broken else short_name(it.via)}"
                if naming_via or it.depth > 1
                else ""
            )
            lines = ", ".join(str(site.line) for site in it.sites[:SITES_SHOWN] if site.code is None)
            yield [f"    {local_name(it):<{width}}  ", (said, "cyan"), via, (f"  line {lines}" if lines else "", "dim")]
            quoted = [site for site in it.sites if site.code is not None]
            yield from ([(f"      {site.line:>5}  {site.code}", "dim")] for site in quoted[:SITES_SHOWN])
            if len(quoted) > SITES_SHOWN:
                yield [(f"             and {len(quoted) - SITES_SHOWN} more", "dim")]


def broken(found: Sequence[Affected]) -> Iterator[Line]:
    if found:
        yield [("Broken", "bold red"), (": still referring to what was deleted, renamed or moved", "red")]
        yield from rows(found, naming_via=True)
        yield []


def summary_of(found: Sequence[Affected], noun: str, plural: str = "") -> str:
    certain = [it for it in found if it.certain]
    files = f" in {counted(len({it.path for it in certain}), 'file')}" if certain else ""
    possible = f", and {len(found) - len(certain):,} possible" if len(certain) < len(found) else ""
    return counted(len(certain), noun, plural) + files + possible


def subject_of(targets: Sequence[Place]) -> str:
    return targets[0].target if len(targets) == 1 else counted(len(targets), "change")
