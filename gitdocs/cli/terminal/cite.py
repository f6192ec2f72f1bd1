"""`cite` warns on standard error, so that its output can be pasted as it is."""

from gitdocs.cli.console import Console
from gitdocs.features.citations.commands.cite import CiteCommand
from gitdocs.render.commands.cite import text, warnings


def run(console: Console, command: CiteCommand) -> None:
    answer = command.run(console.ws)
    console.answer(answer, lambda: text(answer, command, console.ws), page=False)
    console.remark(warnings(answer.citations))
