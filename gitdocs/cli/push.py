import click

from gitdocs.api.share import push
from gitdocs.cli.console import Console, tdocs_command
from gitdocs.render.sharing import pushed


@tdocs_command("push")
@click.argument("remote", required=False)
def command(console: Console, remote: str | None) -> None:
    """Send your notes to a remote, after taking in what is there.

    The remote is tdocs.remote or else origin. Private notes never go, nor does text that you edited away or removed
    before it was first pushed. A note on uncommitted text waits until that text is committed.

    \b
    Example:
      git tdocs push
    """
    answer = push(console.ws, remote)
    console.answer(answer, lambda: pushed(answer), page=False)
