import click

from gitdocs.api.share import pull
from gitdocs.cli.console import Console, tdocs_command
from gitdocs.render.sharing import pulled


@tdocs_command("pull")
@click.argument("remote", required=False)
def command(console: Console, remote: str | None) -> None:
    """Fetch a remote's notes and merge them with yours. Nothing is lost on either side.

    After 'git tdocs init', a plain 'git pull' or 'git fetch' does this too.

    \b
    Example:
      git tdocs pull upstream
    """
    answer = pull(console.ws, remote)
    console.answer(answer, lambda: pulled(answer), page=False)
