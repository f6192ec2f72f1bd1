import click

from gitdocs.api import contexts, inbox
from gitdocs.cli.console import Console, given_text, tdocs_command
from gitdocs.render import inbox as render


@tdocs_command("list")
def list_runs(console: Console) -> None:
    """List the runs, newest first, and the contexts that were saved privately.

    \b
    Example:
      git tdocs inbox list
    """
    answer = inbox.overview(console.ws)
    console.answer(answer, lambda: render.listing(answer))


@tdocs_command("show")
@click.argument("run")
def show(console: Console, run: str) -> None:
    """Print a run's conversations.

    \b
    Example:
      git tdocs inbox show latest
    """
    answer = inbox.show(console.ws, run)
    console.answer(answer, lambda: render.conversations(answer))


@tdocs_command("save")
@click.argument("run")
@click.option("-m", "--message", "messages", metavar="TEXT", multiple=True, help="Save this instead of a digest.")
@click.option("-F", "--file", metavar="FILE", help="Read that text from a file, or from standard input for -.")
@click.option("--name", metavar="NAME", help="Write .ctx/contexts/NAME.md. By default it is named after its title.")
@click.option("--title", metavar="TEXT", help="What it is about. By default, the first request.")
@click.option("--keyword", "keywords", metavar="WORD", multiple=True, help="A keyword for the front matter.")
@click.option("--attach", is_flag=True, help="Also put a note on each file and entity that was edited.")
@click.option("--share", is_flag=True, help="Let git see the Markdown, and 'git tdocs push' carry the notes.")
@click.option("--force", is_flag=True, help="Replace a file of that name.")
def save(
    console: Console,
    run: str,
    messages: tuple[str, ...],
    file: str | None,
    name: str | None,
    title: str | None,
    keywords: tuple[str, ...],
    attach: bool,
    share: bool,
    force: bool,
) -> None:
    """Keep a run for good, as Markdown and as notes on the code that it edited.

    Without a text, a digest is saved: the requests, the conclusions and the edited files.

    \b
    Examples:
      git tdocs inbox save latest --attach
      git tdocs inbox save 772a0622 -F summary.md --name cookie-expiry --share
    """
    text = given_text(messages, file)
    answer = inbox.save(
        console.ws, run, text, name=name, title=title, keywords=keywords, attach=attach, share=share, force=force
    )
    console.answer(answer, lambda: render.saved(answer, attach, share), page=False)


@tdocs_command("restore")
@click.argument("names", metavar="[NAME]...", nargs=-1)
def restore(console: Console, names: tuple[str, ...]) -> None:
    """Bring back privately saved contexts whose files were deleted, as by git clean -x.

    Without a name, all that are missing from this worktree come back. A name may also be that of a context which was
    saved in another worktree.

    \b
    Example:
      git tdocs inbox restore
    """
    answer = contexts.restore(console.ws, names)
    console.answer(answer, lambda: render.restored(answer), page=False)


@tdocs_command("forget")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def forget(console: Console, names: tuple[str, ...]) -> None:
    """Delete privately saved contexts for good. Notes that were attached with them stay.

    \b
    Example:
      git tdocs inbox forget cookie-expiry
    """
    answer = contexts.forget(console.ws, names)
    console.answer(answer, lambda: render.forgotten(answer), page=False)


@tdocs_command("drop")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
def drop(console: Console, runs: tuple[str, ...]) -> None:
    """Remove runs. What was saved from them stays.

    \b
    Example:
      git tdocs inbox drop 772a0622
    """
    answer = inbox.drop(console.ws, runs)
    console.answer(answer, lambda: render.removed(answer), page=False)


@tdocs_command("clean")
@click.option("--all", "everything", is_flag=True, help="Remove every run, however new.")
def clean(console: Console, everything: bool) -> None:
    """Remove the runs that were captured more than 7 days ago.

    \b
    Example:
      git tdocs inbox clean
    """
    answer = inbox.clean(console.ws, everything)
    console.answer(answer, lambda: render.removed(answer), page=False)


@tdocs_command("migrate")
@click.option("--from", "source", metavar="VERSION", required=True, help="The version of the runs to upgrade.")
@click.option("--to", "target", metavar="VERSION", required=True, help="The version to give them.")
def migrate(console: Console, source: str, target: str) -> None:
    """Upgrade the runs that ctx wrote, and add their edits from the transcripts.

    \b
    Example:
      git tdocs inbox migrate --from 1.0 --to 1.1
    """
    answer = inbox.migrate(console.ws, source, target)
    console.answer(answer, lambda: render.migrated(answer), page=False)


@click.group(
    "inbox", commands=[list_runs, show, save, restore, forget, drop, clean, migrate], invoke_without_command=True
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Read, save and clear away captured conversations.

    A RUN is the start of a run's id, or the word latest. Without a command, the runs are listed.

    \b
    Example:
      git tdocs inbox save latest --attach
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_runs, as_json=as_json)
    else:
        ctx.default_map = {ctx.invoked_subcommand: {"as_json": as_json}}
