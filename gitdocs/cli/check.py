import os

import click

from gitdocs.api.notes import check, has_notes
from gitdocs.cli.console import Console, at_option, tdocs_command
from gitdocs.render.notes import NO_NOTES, github_annotations, listing


def all_clear(console: Console) -> str:
    """A clone does not get the notes by itself, and then has nothing to find."""
    return "No note needs attention." if has_notes(console.ws) else NO_NOTES


@tdocs_command("check")
@click.option("--since", metavar="REV", help="Only what the work since REV caused, as for one pull request.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    help="github prints annotations for GitHub Actions, and is the default there.",
)
@at_option
def command(console: Console, since: str | None, form: str | None, at: str | None) -> int:
    """Exit with 1 if a note is stale, ambiguous, orphaned or in conflict.

    \b
    Example:
      git tdocs check --since origin/main
    """
    answer = check(console.ws, since, at)
    for_github = form == "github" or (form is None and os.environ.get("GITHUB_ACTIONS") == "true")
    if for_github and (answer.notes or answer.warnings):
        # Nothing else is printed, since a line of a note could pass for a workflow command.
        console.answer(answer, lambda: github_annotations(answer), page=False)
    else:
        console.answer(answer, lambda: listing(answer, all_clear(console), with_advice=True))
    return 1 if answer.notes else 0
