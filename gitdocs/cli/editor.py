"""Asking the user for text in git's editor."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from gitdocs.cli.console import read_text
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os
from gitdocs.workspace.workspace import Workspace


@contextmanager
def edited(ws: Workspace, text: str, extension: str) -> Iterator[str]:
    """Provide the text after the user has edited it.

    If it then cannot be used, the file stays and the error names it.
    """
    ws.repo.require_writable()
    ws.repo.identity()
    editor = ws.repo.program("GIT_EDITOR")
    if not editor:
        raise TdocsError(
            "there is no editor to open", "give the text with -m, or run: git config --global core.editor EDITOR"
        )
    path = os.path.join(ws.repo.local_dir, f"NOTE-{os.getpid()}{extension}")
    # A command starts again if it meets a damaged cache, and what was typed is then used as it is.
    typed = click.get_current_context().meta.pop(path, False)
    if not typed:
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    try:
        # Standard output may be a pipe that expects only JSON.
        command = ["sh", "-c", f'{editor} "$@"', editor, path]
        if not typed and subprocess.run(command, stdout=2, check=False).returncode:
            raise TdocsError(f"the editor '{editor}' failed", "nothing was written")
        ws.refresh()
        yield read_text(from_os(path))
    except TdocsError as error:
        with suppress(FileNotFoundError), open(path, "rb") as saved:
            if saved.read() == text.encode():
                os.unlink(path)
                raise
        raise TdocsError(
            error.message, "; ".join(filter(None, [error.hint, f"your text is in {from_os(path)}"]))
        ) from None
    except Exception:
        click.get_current_context().meta[path] = True
        raise
    os.unlink(path)
