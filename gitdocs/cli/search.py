import click

from gitdocs.api.notes import Filters, search
from gitdocs.cli.console import Console, at_option, tdocs_command
from gitdocs.cli.filters import filter_options
from gitdocs.render.notes import listing


@tdocs_command("search")
@click.argument("words", nargs=-1, required=True)
@filter_options
@at_option
def command(console: Console, words: tuple[str, ...], at: str | None, **filters: tuple[str, ...]) -> None:
    """Search the full text of notes and cards.

    A note must have every word, or part of a word, in any case and with any accents. Double quotes make a phrase.

    \b
    Example:
      git tdocs search retry '"rate limit"'
    """
    answer = search(console.ws, words, Filters(**filters), at)
    console.answer(answer, lambda: listing(answer, "No notes match."))
