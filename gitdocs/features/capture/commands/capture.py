"""Reading coding agents' transcripts into the inbox."""

import os
import pwd
import uuid
from contextlib import closing, suppress
from datetime import date
from typing import Annotated

import msgspec
from msgspec import Struct

from gitdocs import __version__
from gitdocs.features.capture.inbox import dates, folder, schema
from gitdocs.features.capture.inbox.collect import Collection, Metadata, transcripts
from gitdocs.features.capture.inbox.transcripts import Scope, canonical
from gitdocs.features.capture.runs import redactor
from gitdocs.features.command import Command, Group, Words, option
from gitdocs.model import days
from gitdocs.model.errors import TdocsError
from gitdocs.model.text import from_os, timestamp, to_os
from gitdocs.workspace.workspace import Workspace


class Captured(Struct, frozen=True):
    run_id: str
    path: str
    metadata: Metadata
    since: str
    until: str


class CaptureCommand(Command, frozen=True):
    """Copy conversations with Claude Code and Codex into the inbox, without their secrets.

    The inbox is .ctx/inbox. Only you can read it, and git ignores it.

    \b
    Example:
      git tdocs capture --since 7d --filter cookie
    """

    group = Group.CAPTURE
    writes = True
    over_http = False

    since: Annotated[
        str | None, option("--since DAY", "The first day: a date, yesterday or 7d. By default, today.")
    ] = None
    until: Annotated[str | None, option("--until DAY", "The last day. Without --since, everything up to it.")] = None
    keyword: Annotated[str, option("--filter WORD", "Keep only the messages that have this text.")] = ""
    project: Annotated[
        str | None, option("--project PATH", "Read the conversations held in this folder, not in this repository.")
    ] = None
    all_projects: Annotated[bool, option("--all-projects", "Read the conversations of every project.")] = False
    patterns: Annotated[Words, option("--redact REGEX", "Also redact this, like tdocs.redact.")] = ()

    def run(self, ws: Workspace) -> Captured:
        ws.require_worktree("capture")
        if self.project is not None and self.all_projects:
            raise TdocsError("--project and --all-projects exclude each other", "give one of them")
        first, last = _days(self.since, self.until)
        redact = redactor(ws, self.patterns)
        root = canonical(ws.repo.root if self.project is None else os.path.expanduser(to_os(self.project)))
        scope = Scope(None if self.all_projects else root, *dates.period(first, last))
        run_id = str(uuid.uuid4())
        path = f"{folder.INBOX}/session/{run_id}.json"

        with closing(Collection(redact, self.keyword)) as collection:
            collection.gather(transcripts(scope), scope, ws.index.progress.report)
            if collection.is_empty and not os.path.isdir(root):
                raise TdocsError(
                    f"no folder '{self.project}', and no conversation in these dates was held there", "check the path"
                )
            query = {
                "project": from_os(root),
                "scope": "all_projects"
                if self.all_projects
                else "current_project"
                if self.project is None
                else "specific_project",
                "date_range": {"since": str(first), "until": str(last)},
                "filter": self.keyword,
            }
            provenance = {"tool": schema.TOOL, "version": __version__, "user": _user(), "cwd": from_os(os.getcwd())}
            head = {"schema_version": schema.VERSION, "run_id": run_id, "source": "session", "fetched_at": timestamp()}
            about = head | redact.everything({"query": query, "provenance": provenance})
            with folder.replacing(ws.repo, path) as file:
                folder.require_ignored(ws.repo, path, f"make {folder.INBOX}/.gitignore the one line *")
                file.write(msgspec.json.format(msgspec.json.encode(about), indent=1).removesuffix(b"\n}"))
                file.write(b',\n "data": {"sessions": [\n')
                metadata = collection.write(file)
                file.write(b'\n]},\n "metadata": ' + msgspec.json.encode(metadata) + b"\n}\n")
                if file.tell() > folder.MAX_RUN_BYTES:
                    raise TdocsError(
                        f"the run would be larger than {folder.MAX_RUN_BYTES >> 30} GiB, which is the limit",
                        "capture fewer days, or use --filter",
                    )
        return Captured(run_id, path, metadata, str(first), str(last))


def _days(since: str | None, until: str | None) -> tuple[date, date]:
    last = date.today() if until is None else days.day(until)
    first = days.day(since) if since is not None else last if until is None else days.FIRST_DAY
    if first > last:
        raise TdocsError(f"the period starts on {first}, after its end on {last}", "check --since and --until")
    return first, last


def _user() -> str:
    with suppress(KeyError):
        return from_os(pwd.getpwuid(os.getuid()).pw_name)
    return str(os.getuid())
