import click

from gitdocs.api.notes import Filters, list_notes
from gitdocs.cli.console import Console, at_option, tdocs_command
from gitdocs.cli.filters import filter_options
from gitdocs.render.notes import NO_NOTES, listing


@tdocs_command("list")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@filter_options
@at_option
def command(console: Console, paths: tuple[str, ...], at: str | None, **filters: tuple[str, ...]) -> None:
    """List notes, in the whole repository or under some paths.

    \b
    Example:
      git tdocs list src/ --state stale --tag security
    """
    answer = list_notes(console.ws, paths, Filters(**filters), at)
    empty = "No notes match." if paths or any(filters.values()) else NO_NOTES
    console.answer(answer, lambda: listing(answer, empty))
