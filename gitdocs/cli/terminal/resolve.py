"""`resolve` goes through the notes that need attention when it is given no choice."""

import sys

import click

from gitdocs.cli.console import Console
from gitdocs.cli.terminal.edit import in_editor
from gitdocs.features.notes.commands.check import CheckCommand
from gitdocs.features.notes.commands.confirm import ConfirmCommand
from gitdocs.features.notes.commands.resolve import ResolveCommand
from gitdocs.features.notes.commands.rm import RmCommand
from gitdocs.features.notes.commands.show import ShowCommand
from gitdocs.features.notes.presenting import Listing, Notes, by_id
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Note
from gitdocs.model.text import from_os
from gitdocs.render import notes as render
from gitdocs.render.commands.resolve import text
from gitdocs.render.styled import counted, patch_lines
from gitdocs.workspace import targets

_HELP = (
    "a number  take that candidate or version",
    "a target  attach the note there, as in app.py::login or app.py:10-20",
    "c         confirm that a stale note still holds",
    "e         edit it in git's editor",
    "r         remove it",
    "s, Enter  leave it for later",
    "q         stop; what you have settled is kept",
)


def run(console: Console, command: ResolveCommand) -> None:
    ws, note = console.ws, command.id
    if command.to is not None or command.pick is not None:
        if not note or (command.to is not None and command.pick is not None):
            raise click.UsageError("give a note's ID, and either --to or --pick")
        done = command.run(ws)
        console.answer(done, lambda: text(done, command, ws), page=False)
        return
    pending = Listing(by_id(ws, [targets.note(ws, note).id], ws.snapshot())) if note else CheckCommand().run(ws)
    if console.as_json or not pending.notes or not sys.stdin.isatty():
        console.answer(pending, lambda: render.listing(pending, render.all_clear(ws), with_advice=True))
        return
    for number, each in enumerate(pending.notes, 1):
        console.print([[], [(f"({number}/{len(pending.notes)})", "dim")]])
        if not _go_through(console, each):
            break
    left = len(CheckCommand().run(ws).notes)
    console.print([[], [f"{counted(left, 'note')} left to resolve." if left else render.all_clear(ws)]])


def _go_through(console: Console, note: Note) -> bool:
    """Ask until the note is settled or skipped. False means that the user quits."""
    while True:
        patch = ShowCommand(note.id).run(console.ws).since.get(note.id, "")
        console.print([*render.in_full(note, render.whereabouts(note)), *patch_lines(patch, ["  "])])
        keys = ["a number"] * bool(note.conflicts or note.candidates) + ["[c]onfirm"] * (
            note.state in ("stale", "ahead")
        )
        prompt = ", ".join([*keys, "a target", "[e]dit", "[r]emove", "[s]kip", "[q]uit", "?"])
        reply = from_os(click.prompt(prompt, default="s", show_default=False)).strip()
        if reply.lower() in ("s", "skip", "q", "quit"):
            return reply.lower().startswith("s")
        if reply.lower() in ("?", "h", "help"):
            console.print([(line, "dim")] for line in _HELP)
            continue
        if reply.lower() in ("r", "remove") and not click.confirm("Remove it?"):
            continue
        try:
            console.ws.refresh()
            verb, done = _act(console, note, reply)
        except TdocsError as error:
            console.print([(line, "red")] for line in str(error).split("\n"))
            continue
        console.print(render.brief(done.notes, verb))
        remaining = by_id(console.ws, [note.id], console.ws.snapshot())
        if not remaining or not remaining[0].needs_attention:
            return True
        note = remaining[0]


def _act(console: Console, note: Note, reply: str) -> tuple[str, Notes]:
    ws, word = console.ws, reply.lower()
    if word.isascii() and word.isdigit():
        return "Resolved", ResolveCommand(note.id, pick=int(word)).run(ws)
    if word in ("c", "confirm"):
        return "Confirmed", ConfirmCommand((note.id,)).run(ws)
    if word in ("e", "edit"):
        return "Saved", in_editor(ws, note.id)
    if word in ("r", "remove"):
        return "Removed", RmCommand((note.id,)).run(ws)
    return "Resolved", ResolveCommand(note.id, to=reply).run(ws)
