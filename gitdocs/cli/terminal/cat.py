"""`cat` writes exact bytes to a pipe, and says on standard error what became of them."""

import sys

from gitdocs.cli.console import Console
from gitdocs.features.citations.commands.cat import CatCommand
from gitdocs.render.commands.cat import text, whereabouts


def run(console: Console, command: CatCommand) -> None:
    answer = command.run(console.ws)
    if console.as_json or sys.stdout.isatty():
        console.answer(answer, lambda: text(answer, command, console.ws))
    else:
        console.write(answer.data)
    console.remark([whereabouts(answer)])
