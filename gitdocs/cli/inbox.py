"""The group of the registry's commands whose names start with `inbox_`."""

import click

from gitdocs import commands
from gitdocs.cli.building import build

_SUBCOMMANDS = {name.removeprefix("inbox_"): build(name) for name in commands.names() if name.startswith("inbox_")}


@click.group("inbox", commands=_SUBCOMMANDS, invoke_without_command=True)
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
        ctx.invoke(_SUBCOMMANDS["list"], as_json=as_json)
    else:
        ctx.default_map = {ctx.invoked_subcommand: {"as_json": as_json}}
