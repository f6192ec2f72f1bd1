"""Claude Code's transcripts: `~/.claude/projects/<folder>/<session>.jsonl`."""

import os
import re
from collections.abc import Iterator
from glob import glob
from typing import Any

import msgspec
from msgspec import Raw, Struct

from gitdocs.features.capture.inbox import dates
from gitdocs.features.capture.inbox.decoding import UNREADABLE, decode
from gitdocs.features.capture.inbox.schema import CLAUDE_CODE, Edit, Message
from gitdocs.features.capture.inbox.transcripts import (
    Agent,
    Failure,
    Item,
    Scope,
    Skip,
    ToolText,
    TranscriptEvent,
    home,
    records,
    shortened,
)

_FOLDER_LENGTH = 200
"""Claude Code cuts a longer folder name, and adds a hash that differs between its releases."""
_INJECTED_TEXT = re.compile(
    r"\s*(?:<(?:local-command-\w+|bash-std\w+|session-start-hook|task-notification|tick)>|\[Request interrupted by)"
)
_ASIDES = ("system-reminder", "ide_opened_file", "ide_selection", "command-message")


class _Block(Struct):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = Raw(b"{}")
    content: Raw = Raw(b"null")
    tool_use_id: str = ""
    is_error: bool | None = None


class _Body(Struct):
    content: str | list[_Block | str] | None = None
    type: str = ""
    prompt: str | list[_Block | str] | None = None


class _Record(Struct, rename="camel"):
    type: str = ""
    uuid: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    timestamp: str | float | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    message: Raw = Raw(b"null")
    attachment: Raw = Raw(b"{}")


class _Kind(Struct):
    type: Any = None


class _Change(Struct):
    file_path: str = ""
    notebook_path: str = ""
    content: str = ""
    old_string: str = ""
    new_string: str = ""
    replace_all: bool = False
    edits: "list[_Change]" = []


_RECORD = msgspec.json.Decoder(_Record)
_KIND = msgspec.json.Decoder(_Kind)
_BODY = msgspec.json.Decoder(_Body)
_CHANGE = msgspec.json.Decoder(_Change, strict=False)


def projects_folder() -> str:
    return os.path.join(home("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")


def folder_name(project: str) -> str:
    """Return the name of the folder in which Claude Code keeps a project's transcripts.

    As in JavaScript, a character outside the basic plane counts as two.
    """
    return re.sub(r"[^a-zA-Z0-9]", lambda found: "-" * (1 + (ord(found[0]) > 0xFFFF)), project)[:_FOLDER_LENGTH]


def files(scope: Scope) -> Iterator[str]:
    """Yield the transcripts that may belong to the project.

    A conversation that began in a subdirectory has a folder whose name starts with the project's.
    """
    root, wanted = projects_folder(), _words(folder_name(scope.project or ""))
    for name in glob("*/*.jsonl", root_dir=root):
        if _words(os.path.dirname(name)).startswith(wanted):
            yield os.path.join(root, name)


def _words(folder: str) -> str:
    """Reduce a folder's name to its letters and digits, since releases differ in which characters they replace."""
    return re.sub(r"[^a-zA-Z0-9]+", "-", f"-{folder}-")


def read(path: str, scope: Scope) -> Iterator[Item]:
    folder, name = os.path.split(path)
    session = os.fsencode(name.removesuffix(".jsonl")).decode(errors="replace")
    in_project = scope.project is None or os.path.basename(folder) == folder_name(scope.project)
    for found in records(path, _RECORD):
        if isinstance(found, Skip):
            yield from [found] if in_project else []
            continue
        line, record = found
        if record.is_meta or record.is_sidechain or record.is_compact_summary or record.is_api_error_message:
            continue
        session = record.session_id or session
        in_project = scope.holds(record.cwd) if record.cwd else in_project
        try:
            parts = list(_parts(record))
        except UNREADABLE:
            yield Skip(line, "not a record")
            continue
        time = dates.seconds(str(record.timestamp)) if parts and record.timestamp else None
        for number, part in enumerate(parts):
            if isinstance(part, Failure | ToolText):
                yield from [part] if in_project else []
            else:
                key = f"{record.uuid or (session, line)} {number}"
                yield TranscriptEvent(session, key, time, in_project, *part, interjected=record.type == "attachment")


def _message_of(record: _Record) -> tuple[str, list[_Block]]:
    """Return who speaks in a record, and its blocks. A record that is no message has no blocks."""
    if record.type in ("user", "assistant"):
        role, content = record.type, decode(_BODY, bytes(record.message)).content
    elif record.type == "attachment" and decode(_KIND, bytes(record.attachment)).type == "queued_command":
        role, content = "user", decode(_BODY, bytes(record.attachment)).prompt
    else:
        return "", []
    blocks = [content] if isinstance(content, str) else content or []
    return role, [_Block("text", block) if isinstance(block, str) else block for block in blocks]


def _parts(record: _Record) -> Iterator[tuple[Message | Edit, str] | Failure | ToolText]:
    """Yield what a record holds. A message or edit comes with the id of its tool call, which a message lacks."""
    role, blocks = _message_of(record)
    texts = [_typed(block.text) if role == "user" else block.text for block in blocks if block.type == "text"]
    if text := "\n\n".join(filter(None, texts)).strip():
        yield Message(role, shortened(text)), ""
    for block in blocks:
        if block.type == "tool_result" and block.is_error and block.tool_use_id:
            yield Failure(block.tool_use_id)
        elif block.type == "tool_use" and block.name in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
            yield from (
                (edit, block.id) for edit in _edits(block.name, decode(_CHANGE, bytes(block.input)), record.cwd or "")
            )
        elif block.type in ("tool_use", "tool_result"):
            yield ToolText(block.input if block.type == "tool_use" else block.content)


def _typed(text: str) -> str:
    """Return what the user wrote, without what the program put around it."""
    if _INJECTED_TEXT.match(text):
        return ""
    for tag in _ASIDES:
        first, *rest = text.split(f"<{tag}>")
        text = first + "".join(
            part.partition(f"</{tag}>")[2] if f"</{tag}>" in part else f"<{tag}>{part}" for part in rest
        )
    return " ".join(part.strip() for part in re.split(r"</?command-(?:name|args)>", text) if part.strip())


def _edits(tool: str, change: _Change, cwd: str) -> Iterator[Edit]:
    given = change.file_path or change.notebook_path
    path = given and os.path.join(cwd, given)
    if path and tool == "Write":
        yield Edit(path, "", shortened(change.content), whole=True)
    elif path:
        for each in change.edits or [change]:
            yield Edit(path, shortened(each.old_string), shortened(each.new_string), everywhere=each.replace_all)


AGENT = Agent(CLAUDE_CODE, files, read)
