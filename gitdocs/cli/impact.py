import click

from gitdocs.api.impact import IMPACT_DEPTH, impact
from gitdocs.cli.console import Console, at_option, tdocs_command
from gitdocs.render import impact as render


@tdocs_command("impact")
@click.argument("target", required=False)
@click.option("--since", metavar="REV", help="Of everything changed since this revision, instead of a target.")
@click.option(
    "--depth",
    type=click.IntRange(0),
    metavar="N",
    help=f"Steps to follow: {IMPACT_DEPTH} by default, 0 for all, which --tests implies.",
)
@click.option("--tests", is_flag=True, help="List only the tests that are known to be affected: a lower bound.")
@click.option("--all", "everything", is_flag=True, help="List every possible caller and open end, however many.")
@at_option
def command(
    console: Console,
    target: str | None,
    since: str | None,
    depth: int | None,
    tests: bool,
    everything: bool,
    at: str | None,
) -> None:
    """Show what a change may break: the callers by depth, their notes, or the tests that reach it.

    \b
    Examples:
      git tdocs impact app.py::Flask.route
      git tdocs impact --since main --tests
    """
    answer = impact(console.ws, target, since, depth, tests, at)
    console.answer(answer, lambda: render.impact(answer, tests, everything))
