"""The inbox: reading runs, saving what is worth keeping, and clearing them away."""

import os
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from functools import partial

from msgspec import Struct
from msgspec.structs import asdict, replace

from gitdocs.api import attach as attaching
from gitdocs.api.annotate import annotate
from gitdocs.api.capture import redactor
from gitdocs.api.contexts import Context, list_contexts, updated
from gitdocs.api.workspace import Workspace
from gitdocs.git.worktree import is_ignored
from gitdocs.inbox import contexts, dates, digest, folder, markdown_file, schema
from gitdocs.inbox.schema import Data, Run
from gitdocs.inbox.upgrade import upgraded
from gitdocs.model.errors import TdocsError
from gitdocs.model.results import Note
from gitdocs.model.text import timestamp, to_os

KEPT_DAYS = 7
MAX_TEXT = 1_000_000
_DAY = 24 * 3600
_NAME = re.compile(r"\w[\w. -]*")
_MAX_NAME_BYTES = 200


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


class Overview(Runs, frozen=True, kw_only=True):
    contexts: list[Context]
    """The contexts that were saved privately."""


class Page(Run, frozen=True, kw_only=True):
    """A run with some of its messages."""

    next_offset: int | None


class Saved(Struct, frozen=True):
    path: str
    notes: list[Note]
    """Those that this call added."""
    ignored: bool
    """Git does not see the Markdown."""
    attached_before: int
    unplaced: list[str]


class Removed(Struct, frozen=True):
    removed: list[str]
    unreadable: list[Unreadable] = []


def overview(ws: Workspace) -> Overview:
    return Overview(**asdict(list_runs(ws)), contexts=list_contexts(ws))


def list_runs(ws: Workspace) -> Runs:
    """Newest first. A file that cannot be read hides no other."""
    ws.require_worktree("the inbox")
    runs, unreadable = [], []
    for path in folder.run_files(ws.repo):
        try:
            runs.append((_summary(path, _read(ws, path)), os.path.getmtime(ws.repo.on_disk(path))))
        except TdocsError as error:
            unreadable.append(Unreadable(path, error.message))
        except OSError as error:
            unreadable.append(Unreadable(path, f"{path}: {error.strerror}"))
    runs.sort(key=lambda item: (item[0].fetched_at, item[1]), reverse=True)
    return Runs([summary for summary, _ in runs], unreadable)


def show(ws: Workspace, run: str, offset: int = 0, budget: int | None = None) -> Page:
    """The messages from number `offset` on: all, or those that fit in `budget` characters, but at least one.

    A page with a budget names the edited files and leaves out the text of the edits.
    """
    found = _read(ws, _find(ws, run))
    if found.provenance.get("tool") != schema.TOOL:
        found = redactor(ws).everything(found)
    sizes = [len(message.content) + 100 for session in found.data.sessions for message in session.messages]
    if not 0 <= offset < max(1, len(sizes)):
        raise TdocsError(f"the run has {len(sizes):,} messages, so there is no offset {offset}", "offsets count from 0")
    end, spent = offset, 0
    while end < len(sizes) and (budget is None or end == offset or spent + sizes[end] <= budget):
        end, spent = end + 1, spent + sizes[end]
    sessions, start = [], 0
    for session in found.data.sessions:
        messages = session.messages[max(0, offset - start) : max(0, end - start)]
        if messages or not (session.messages or offset):
            sessions.append(replace(session, messages=messages, edits=session.edits if budget is None else []))
        start += len(session.messages)
    return Page(**asdict(replace(found, data=Data(sessions))), next_offset=end if end < len(sizes) else None)


def save(
    ws: Workspace,
    run: str,
    text: str | None = None,
    *,
    name: str | None = None,
    title: str | None = None,
    keywords: Sequence[str] = (),
    attach: bool = False,
    share: bool = False,
    force: bool = False,
) -> Saved:
    """Writes `text`, or else a digest, as Markdown, and with `attach` as notes too: all of it or nothing."""
    found = _read(ws, _find(ws, run))
    if text is None and not any(session.messages or session.edited_files for session in found.data.sessions):
        raise TdocsError(f"run {found.run_id[:8]} is empty", "capture more days with --since, or give a text with -m")
    if text is not None and len(text) > MAX_TEXT:
        raise TdocsError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT:,}", "shorten it")
    redact = redactor(ws)
    given = [text or "", title or "", name or "", *keywords]
    for each in given:
        redact.learn(each)
    found = redact.everything(found)
    fields, own = markdown_file.split_front_matter(
        (text or "").removeprefix("\ufeff").replace("\r\n", "\n").strip("\n")
    )
    fields, own = redact.everything(fields), redact.text(own).rstrip()
    if text is not None and not own:
        raise TdocsError("the text is empty", "give some, or leave it out to save a digest")

    what = redact.text(title) if title else str(fields.get("what") or digest.title(found, own))
    stem = markdown_file.file_name(what, found) if name is None else _name(redact.text(name))
    path = contexts.path_of(stem)
    relative = partial(attaching.relative, ws)
    listed = fields.get("keywords") or []
    words = [*map(redact.text, keywords), *map(str, listed if isinstance(listed, list) else [listed])]
    content = markdown_file.document(
        found, what, words or _keywords(found), own or digest.body(found, what, relative), fields
    )

    with updated(ws):
        if not force:
            _require_same_text(ws, stem, content.encode())
        plan = attaching.plan(ws, found, own, path, not share) if attach else attaching.Plan([], 0, [])
        was_changed = not share and folder.set_excluded(ws.repo, path, True)
        try:
            copying = nullcontext() if share else contexts.replacing(ws.repo, stem)
            with folder.replacing(ws.repo, path) as file, copying as copy:
                if not share:
                    folder.require_ignored(ws.repo, path, "save it with --share, or under another --name")
                for each_file in filter(None, (file, copy)):
                    each_file.write(content.encode())
                    each_file.flush()
                notes = annotate(ws, plan.annotations).notes if plan.annotations else []
        except BaseException:
            if was_changed:
                folder.set_excluded(ws.repo, path, False)
            raise
        if share:
            contexts.release(ws.repo, stem, content.encode())
            # All worktrees share the ignore rule, so it stays while it hides a private context of another one.
            folder.set_excluded(ws.repo, path, any(it.name == stem for it in contexts.copies(ws.repo)))
            attaching.remove_private_twins(ws, notes)
    return Saved(path, notes, is_ignored(ws.repo, path), plan.attached_before, plan.unplaced)


def _require_same_text(ws: Workspace, name: str, content: bytes) -> None:
    """Refuses to replace another text, whether that is in the worktree or only in the private store."""
    path, copy = contexts.path_of(name), contexts.own_copy(ws.repo, name)
    if os.path.exists(folder.on_disk(ws.repo, path)) and folder.read(ws.repo, path) != content:
        raise TdocsError(f"{path} exists, with another text", "replace it with --force, or choose another --name")
    if copy.exists() and copy.read_bytes() != content:
        raise TdocsError(
            f"{path} was saved before, with another text",
            "bring that back with 'git tdocs inbox restore', replace it with --force, or choose another --name",
        )


def drop(ws: Workspace, runs: Sequence[str]) -> Removed:
    """Also those that cannot be read."""
    return _remove(ws, list(dict.fromkeys(_find(ws, run) for run in runs)))


def clean(ws: Workspace, everything: bool = False) -> Removed:
    """Removes the expired runs. The age of a file that cannot be read is not known, so it stays."""
    found = list_runs(ws)
    folder.remove_leftovers(ws.repo, time.time() - _DAY)
    if everything:
        return _remove(ws, folder.run_files(ws.repo))
    return replace(_remove(ws, [run.path for run in found.runs if run.expired]), unreadable=found.unreadable)


def migrate(ws: Workspace, source: str, target: str) -> Runs:
    """Upgrades every run of version `source`. None is replaced before all have been read and written anew."""
    if (schema.version(source), schema.version(target)) != ((1, 0), (1, 1)):
        raise TdocsError(f"there is no migration from {source} to {target}", "the only one is --from 1.0 --to 1.1")
    found = list_runs(ws)
    if found.unreadable:
        raise TdocsError(found.unreadable[0].reason, "repair it or 'git tdocs inbox drop' it; nothing was migrated")
    old, redact = [run for run in found.runs if run.schema_version == "1.0"], redactor(ws)
    with ExitStack() as replacements:
        for run in old:
            data = folder.read(ws.repo, run.path)
            file = replacements.enter_context(folder.replacing(ws.repo, run.path))
            file.write(upgraded(data, schema.parse(data, run.path), redact))
            file.flush()
    return Runs([_summary(run.path, _read(ws, run.path)) for run in old])


def _read(ws: Workspace, path: str) -> Run:
    return schema.parse(folder.read(ws.repo, path), path)


def _find(ws: Workspace, run: str) -> str:
    """The file of a run that is named by `latest`, the start of its id, or its file's name or path."""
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


def _summary(path: str, run: Run) -> Summary:
    sessions, expiry = run.data.sessions, dates.moment(run.fetched_at).timestamp() + KEPT_DAYS * _DAY
    about = (run.run_id, path, run.schema_version, run.source, run.fetched_at, timestamp(expiry), expiry < time.time())
    files = {file for session in sessions for file in session.edited_files}
    return Summary(*about, len(sessions), sum(len(session.messages) for session in sessions), len(files))


def _remove(ws: Workspace, paths: list[str]) -> Removed:
    for path in paths:
        parent, _, name = path.rpartition("/")
        os.unlink(os.path.join(folder.on_disk(ws.repo, parent), to_os(name)))
    return Removed(paths)


def _name(given: str) -> str:
    name = re.sub(r"(?i)\.md\Z", "", given.strip())
    if not _NAME.fullmatch(name) or len(name.encode()) > _MAX_NAME_BYTES:
        raise TdocsError(
            f"'{given}' cannot name a file in {folder.CONTEXTS}",
            f"use up to {_MAX_NAME_BYTES} letters, digits, dots and dashes",
        )
    return name


def _keywords(run: Run) -> list[str]:
    """The keyword of the capture, and the names of the first files edited."""
    paths = [path for session in run.data.sessions for path in session.edited_files]
    stems = [os.path.splitext(os.path.basename(path))[0] for path in paths[:8]]
    return [word for word in [run.query.get("filter"), *stems] if word and isinstance(word, str)] or [run.source]
