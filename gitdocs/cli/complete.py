"""The hidden command that the shells' completion scripts call.

It prints the words that can complete a command line, each with a tab and a description.
"""

import click

from gitdocs.cli import suggest
from gitdocs.cli.suggest import Suggestions
from gitdocs.model.results import STATES
from gitdocs.render.styled import visible
from gitdocs.workspace.workspace import Workspace


@click.command("complete", hidden=True)
@click.argument("words", nargs=-1, required=True)
@click.pass_context
def command(ctx: click.Context, words: tuple[str, ...]) -> None:
    *before, typed = words
    for value, description in _suggest(ctx.find_root(), before, typed).items():
        if value.startswith(typed) and value.isprintable():
            click.echo(f"{value}\t{visible(description)}")


def _suggest(ctx: click.Context, before: list[str], typed: str) -> Suggestions:
    """Return the completions of the word `typed`, which follows the words `before`."""
    command: click.Command | None = ctx.command
    while isinstance(command, click.Group) and before:
        command, before = command.get_command(ctx, before[0]), before[1:]
    if command is None:
        return {}
    if "--" in before:
        return suggest.paths(typed)
    return _for_command(ctx, command, before, typed)


def _for_command(ctx: click.Context, command: click.Command, before: list[str], typed: str) -> Suggestions:
    """Complete an option, its value, a subcommand or an argument. `before` has the words after the command's name."""
    options = {
        flag: option
        for option in command.get_params(ctx)
        if isinstance(option, click.Option) and not option.hidden
        for flag in (*option.opts, *option.secondary_opts)
    }
    taking = {flag for flag, option in options.items() if not option.is_flag}
    flag, equals, value = typed.partition("=")
    if before and before[-1] in taking:
        return _values(options[before[-1]], typed)
    if equals and flag in taking:
        return {f"{flag}={word}": about for word, about in _values(options[flag], value).items()}
    if typed.startswith("-"):
        return {flag: option.help or "" for flag, option in options.items() if flag.startswith("--")}
    if isinstance(command, click.Group):
        return _subcommands(ctx, command, typed)
    return _argument_values(command, before, taking, typed)


def _subcommands(ctx: click.Context, group: click.Group, typed: str) -> Suggestions:
    commands = {name: group.get_command(ctx, name) for name in group.list_commands(ctx) if name.startswith(typed)}
    return {name: command.get_short_help_str(80) for name, command in commands.items() if command}


def _argument_values(command: click.Command, before: list[str], taking: set[str], typed: str) -> Suggestions:
    """Complete the next positional argument. `taking` has the options that take a value."""
    pairs = zip(["", *before], before, strict=False)
    given = sum(not word.startswith("-") and previous not in taking for previous, word in pairs)
    for argument in (param for param in command.params if isinstance(param, click.Argument)):
        if argument.nargs < 0 or (given := given - argument.nargs) < 0:
            return _values(argument, typed)
    return {}


def _values(param: click.Parameter, typed: str) -> Suggestions:
    """Return the values that a parameter can take. Their kind is the first word of its placeholder in the help."""
    if isinstance(param.type, click.Choice):
        return dict.fromkeys(map(str, param.type.choices), "")
    kind = (param.metavar or param.name or "").upper().split()[0].strip("[].")
    if kind in ("PATH", "FILE", "DIR", "FOLDER"):
        return suggest.paths(typed)
    if kind == "STATE":
        return dict.fromkeys(STATES, "")
    if kind not in ("TARGET", "ID", "REV", "REMOTE"):
        return {}
    with Workspace(with_details=False) as ws:
        if kind == "REMOTE":
            return dict.fromkeys(ws.repo.remotes(), "")
        return {"TARGET": suggest.targets, "ID": suggest.notes, "REV": suggest.revisions}[kind](ws, typed)
