import click

from gitdocs.api.setup import init
from gitdocs.cli.console import Console, tdocs_command
from gitdocs.render import setup


@tdocs_command("init")
@click.option("--auto-push/--no-auto-push", default=None, help="Send notes along with every 'git push', or stop that.")
@click.option("-n", "--dry-run", is_flag=True, help="Only say what would be set up.")
def command(console: Console, auto_push: bool | None, dry_run: bool) -> None:
    """Get the team's notes now and with each 'git pull', and keep the index current.

    Every command works without it. The hooks run in the background, and no tracked file changes. Where a hook would be
    in another tool's way, it installs none and says so. Run it again to mend the setup, or after choosing another
    remote.

    \b
    Examples:
      git tdocs init
      git tdocs init --auto-push
    """
    answer = init(console.ws, auto_push, dry_run)
    console.answer(answer, lambda: setup.init(answer), page=False)
