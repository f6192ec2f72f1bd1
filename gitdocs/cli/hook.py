"""What hooks/run calls. A user's own pre-push hook may call `pre-push` too."""

import os
from contextlib import suppress
from pathlib import Path

import click

from gitdocs.features.notes.sharing import Shared
from gitdocs.features.setup import hook_worker
from gitdocs.model.text import to_os
from gitdocs.render.sharing import waiting
from gitdocs.render.styled import counted, to_text, visible
from gitdocs.workspace.workspace import Workspace

command = click.Group("hook", hidden=True)


@command.command("work")
@click.argument("folder")
def _work(folder: str) -> None:
    # Out of the terminal's session, so that closing it or pressing Ctrl-C later does not reach us.
    with suppress(PermissionError):
        os.setsid()
    # Git waits for whoever holds its pipes, and the worker waits for git. The shell can close only those up to 9.
    os.closerange(3, 1024)
    hook_worker.work(Path(to_os(folder)))


@command.command("pre-push")
@click.argument("remote")
def _pre_push(remote: str) -> None:
    with Workspace() as ws:
        _report(hook_worker.push_along(ws, remote))


@command.command("post-push")
@click.argument("tracking_ref")
def _post_push(tracking_ref: str) -> None:
    with Workspace() as ws:
        _report(hook_worker.push_after(ws, tracking_ref))


def _report(shared: Shared | None) -> None:
    if shared and shared.sent:
        click.echo(visible(f"git tdocs: sent {counted(shared.sent, 'note')} to {shared.remote}"), err=True)
    if shared:
        click.echo(to_text(waiting(shared), colour=False), err=True, nl=False)
