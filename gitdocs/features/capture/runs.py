"""Finding, reading and removing the runs in the inbox."""

import os
import time
from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from gitdocs.features.capture.inbox import folder, schema
from gitdocs.features.capture.inbox.redact import Redactor
from gitdocs.features.capture.inbox.schema import Run
from gitdocs.features.command import argument
from gitdocs.model import days
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import timestamp, to_os
from gitdocs.workspace.workspace import Workspace

KEPT_DAYS = 7
DAY = 24 * 3600


class Summary(Struct, frozen=True):
    run_id: str
    path: str
    schema_version: str
    source: str
    fetched_at: str
    expires_at: str
    expired: bool
    session_count: int
    message_count: int
    edited_file_count: int


class Unreadable(Struct, frozen=True):
    path: str
    reason: str


class Runs(Struct, frozen=True):
    runs: list[Summary]
    unreadable: list[Unreadable] = []


class RemovedRuns(Struct, frozen=True):
    removed: list[str]
    unreadable: list[Unreadable] = []


def list_runs(ws: Workspace) -> Runs:
    """Return the runs, newest first. A file that cannot be read is reported, and hides no other."""
    ws.require_worktree("the inbox")
    runs, unreadable = [], []
    for path in folder.run_files(ws.repo):
        try:
            runs.append((summary_of(path, read_run(ws, path)), os.path.getmtime(ws.repo.on_disk(path))))
        except TdocsError as error:
            unreadable.append(Unreadable(path, error.message))
        except OSError as error:
            unreadable.append(Unreadable(path, f"{path}: {error.strerror}"))
    runs.sort(key=lambda item: (item[0].fetched_at, item[1]), reverse=True)
    return Runs([summary for summary, _ in runs], unreadable)


def read_run(ws: Workspace, path: str) -> Run:
    return schema.parse(folder.read(ws.repo, path), path)


def find_run(ws: Workspace, run: str) -> str:
    """Return the file of a run that is named by `latest`, the start of its id, or its file's name or path."""
    ws.require_worktree("the inbox")
    wanted = run.strip().lower().rpartition("/")[2].removesuffix(".json")
    names = {path: folder.run_name(path).lower() for path in folder.run_files(ws.repo)}
    paths = [path for path in names if names[path] == wanted]
    paths = [path for path in paths if run.endswith(path.removeprefix(folder.INBOX + "/"))] or paths
    if not paths and wanted == "latest":
        paths = [each.path for each in list_runs(ws).runs[:1]]
    elif not paths and wanted:
        paths = [path for path in names if names[path].startswith(wanted)]
        paths = paths or [each.path for each in list_runs(ws).runs if each.run_id.lower().startswith(wanted)]
    if len(paths) > 1:
        raise TdocsError(f"'{run}' could be several runs", f"choose one of {', '.join(paths)}")
    if not paths:
        hint = "'git tdocs inbox list' shows the runs" if names else "it is empty; 'git tdocs capture' fills it"
        raise TdocsError(f"no run '{run}' in the inbox", hint)
    return paths[0]


def summary_of(path: str, run: Run) -> Summary:
    sessions, expiry = run.data.sessions, days.moment(run.fetched_at).timestamp() + KEPT_DAYS * DAY
    about = (run.run_id, path, run.schema_version, run.source, run.fetched_at, timestamp(expiry), expiry < time.time())
    files = {file for session in sessions for file in session.edited_files}
    return Summary(*about, len(sessions), sum(len(session.messages) for session in sessions), len(files))


def remove_runs(ws: Workspace, paths: list[str]) -> RemovedRuns:
    for path in paths:
        parent, _, name = path.rpartition("/")
        os.unlink(os.path.join(folder.on_disk(ws.repo, parent), to_os(name)))
    return RemovedRuns(paths)


def redactor(ws: Workspace, patterns: Sequence[str] = ()) -> Redactor:
    return Redactor([*ws.repo.settings("tdocs.redact"), *patterns])


RunName = Annotated[str, argument("RUN", "The start of a run's id, or `latest`.")]
