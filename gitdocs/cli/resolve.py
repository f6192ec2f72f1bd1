import sys

import click

from gitdocs.api import revise, targets
from gitdocs.api.notes import Listing, Notes, by_id, check
from gitdocs.api.show import show
from gitdocs.cli.check import all_clear
from gitdocs.cli.console import Console, tdocs_command
from gitdocs.cli.edit import in_editor
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Note
from gitdocs.model.text import from_os
from gitdocs.render import notes as render
from gitdocs.render.styled import counted, patch_lines

_HELP = (
    "a number  take that candidate or version",
    "a target  attach the note there, as in app.py::login or app.py:10-20",
    "c         confirm that a stale note still holds",
    "e         edit it in git's editor",
    "r         remove it",
    "s, Enter  leave it for later",
    "q         stop; what you have settled is kept",
)


@tdocs_command("resolve")
@click.argument("note", metavar="[ID]", required=False)
@click.option("--to", "target", metavar="TARGET", help="Attach the note to this target.")
@click.option("--pick", type=int, metavar="N", help="Take the candidate, or the conflicting version, with this number.")
def command(console: Console, note: str | None, target: str | None, pick: int | None) -> None:
    """Go through the notes that need attention, or re-attach one.

    Without a terminal, it lists them with their numbered choices, for --pick and --to.

    \b
    Examples:
      git tdocs resolve
      git tdocs resolve 3fa9c2e1 --to account.py::sign_in
    """
    ws = console.ws
    if target is not None or pick is not None:
        if note is None or (target is not None and pick is not None):
            raise click.UsageError("give a note's ID, and either --to or --pick")
        done = revise.attach(ws, note, target) if target is not None else revise.pick(ws, note, pick or 0)
        console.answer(done, lambda: render.brief(done.notes, "Resolved"), page=False)
        return
    pending = Listing(by_id(ws, [targets.note(ws, note).id], ws.live)) if note else check(ws)
    if console.as_json or not pending.notes or not sys.stdin.isatty():
        console.answer(pending, lambda: render.listing(pending, all_clear(console), with_advice=True))
        return
    for number, each in enumerate(pending.notes, 1):
        console.print([[], [(f"({number}/{len(pending.notes)})", "dim")]])
        if not _go_through(console, each):
            break
    left = len(check(ws).notes)
    console.print([[], [f"{counted(left, 'note')} left to resolve." if left else all_clear(console)]])


def _go_through(console: Console, note: Note) -> bool:
    """Ask until the note is settled or skipped. False means that the user quits."""
    while True:
        patch = show(console.ws, note.id, with_file=False).since.get(note.id, "")
        console.print([*render.in_full(note, render.whereabouts(note)), *patch_lines(patch, ["  "])])
        keys = ["a number"] * bool(note.conflicts or note.candidates) + ["[c]onfirm"] * (note.state == "stale")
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
        remaining = by_id(console.ws, [note.id], console.ws.live)
        if not remaining or not remaining[0].needs_attention:
            return True
        note = remaining[0]


def _act(console: Console, note: Note, reply: str) -> tuple[str, Notes]:
    ws, word = console.ws, reply.lower()
    if word.isascii() and word.isdigit():
        return "Resolved", revise.pick(ws, note.id, int(word))
    if word in ("c", "confirm"):
        return "Confirmed", revise.confirm(ws, [note.id])
    if word in ("e", "edit"):
        return "Saved", in_editor(ws, note.id)
    if word in ("r", "remove"):
        return "Removed", revise.remove(ws, [note.id])
    return "Resolved", revise.attach(ws, note.id, reply)
