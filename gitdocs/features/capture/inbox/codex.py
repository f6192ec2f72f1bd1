"""Codex CLI's transcripts: `~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`, which may be compressed or archived."""

import os
import re
from collections.abc import Iterator
from glob import glob
from typing import Any

import msgspec
from msgspec import Raw, Struct

from gitdocs.features.capture.inbox import dates
from gitdocs.features.capture.inbox.decoding import ANYTHING, UNREADABLE, decode
from gitdocs.features.capture.inbox.schema import Edit, Message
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

_DAY = 24 * 3600
_INJECTED_TEXT = re.compile(
    r"\s*(?:<(?:environment_context|user_instructions|user_shell_command|skill|turn_aborted|subagent_notification)>"
    r"|# AGENTS\.md instructions|</?image\b[^>]*>\s*\Z)",
    re.IGNORECASE,
)
_BEGIN, _END = "*** Begin Patch", "*** End Patch"
_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")
_FAILED = re.compile(
    rb'verification failed|rejected|aborted|Failed to|(?:exit_code\\?": ?|Exit code: |with code )[1-9]'
)


class _Line(Struct):
    type: str = ""
    timestamp: str | float | None = None
    payload: Raw = Raw(b"{}")


class _Context(Struct):
    id: str | None = None
    cwd: str | None = None
    source: Any = None


class _Part(Struct):
    text: str = ""


class _Response(Struct):
    type: str = ""
    role: str = ""
    content: str | list[_Part] | None = None
    name: str | None = None
    call_id: str | None = None
    input: Any = None
    arguments: Any = None
    action: Any = None
    output: Raw = Raw(b"null")


_LINE = msgspec.json.Decoder(_Line)
_CONTEXT = msgspec.json.Decoder(_Context)
_RESPONSE = msgspec.json.Decoder(_Response)


def files(scope: Scope) -> Iterator[str]:
    """Yield the transcripts that may have begun before the end of the period.

    A file's name has the day on which its conversation began, in a time zone that may not be ours.
    """
    root = home("CODEX_HOME", "~/.codex")
    for pattern in ("sessions/**/rollout-*.jsonl*", "archived_sessions/rollout-*.jsonl*"):
        for name in glob(pattern, root_dir=root, recursive=True):
            began = dates.seconds(os.path.basename(name).removeprefix("rollout-")[:10])
            if name.endswith((".jsonl", ".jsonl.zst")) and (began or 0) < scope.end + _DAY:
                yield os.path.join(root, name)


def read(path: str, scope: Scope) -> Iterator[Item]:
    name = os.fsencode(os.path.basename(path).partition(".jsonl")[0]).decode(errors="replace")
    session, cwd, patches = "", "", set[str]()
    for found in records(path, _LINE):
        if isinstance(found, Skip):
            yield from [found] if not cwd or scope.holds(cwd) else []
            continue
        number, line = found
        try:
            if line.type in ("session_meta", "turn_context"):
                context = decode(_CONTEXT, bytes(line.payload))
                if isinstance(context.source, dict) and "subagent" in context.source:
                    return
                session, cwd = session or context.id or "", context.cwd or cwd
            if line.type != "response_item" or not scope.holds(cwd):
                continue
            item = decode(_RESPONSE, bytes(line.payload))
            parts = list(_parts(item, cwd))
        except UNREADABLE:
            yield Skip(number, "not a record")
            continue
        call = f"{name} {item.call_id}" if item.call_id else ""
        yield from _tool_items(line, item, call, bool(parts), patches)
        time = dates.seconds(str(line.timestamp)) if parts and line.timestamp else None
        for at, part in enumerate(parts):
            yield TranscriptEvent(session or name, f"{name} {number} {at}", time, True, part, call)


def _tool_items(
    line: _Line, item: _Response, call: str, has_parts: bool, patches: set[str]
) -> Iterator[ToolText | Failure]:
    """Yield a tool's input or output, and the failure of a patch. `patches` collects the calls that made edits."""
    if not has_parts and item.type.endswith(("_call", "_output")):
        yield ToolText(line.payload)
    if call in patches and item.type.endswith("_output"):
        output = bytes(item.output)
        if b"Success. Updated" not in output and _FAILED.search(output):
            yield Failure(call)
    elif call and has_parts:
        patches.add(call)


def _parts(item: _Response, cwd: str) -> Iterator[Message | Edit]:
    """Yield the message that an item holds, or the edits that its tool call makes."""
    if item.type == "message" and item.role in ("user", "assistant"):
        texts = [item.content] if isinstance(item.content, str) else [part.text for part in item.content or []]
        written = [text for text in texts if item.role == "assistant" or not _INJECTED_TEXT.match(text)]
        if text := "\n\n".join(written).strip():
            yield Message(item.role, shortened(text))
    elif item.type.endswith("_call"):
        text, cwd = _tool_input(item, cwd)
        if "apply_patch" in f"{item.name} {text}":
            command, *patches = text.split(_BEGIN)
            moved = re.search(r"\bcd +[\"']?([^\s\"'&;]+)[\"']? *&& *apply_patch", command)
            for patch in patches:
                yield from _edits(patch.partition(_END)[0], os.path.join(cwd, moved[1]) if moved else cwd)


def _tool_input(item: _Response, cwd: str) -> tuple[str, str]:
    """Return the command or patch that a tool was given, which may be empty, and the folder in which it ran."""
    given = item.input or item.arguments or item.action
    if isinstance(given, str) and _BEGIN in given and given.lstrip().startswith("{"):
        given = decode(ANYTHING, given.encode())
    if isinstance(given, dict):
        folder = given.get("workdir") or given.get("working_directory")
        cwd = os.path.join(cwd, folder) if isinstance(folder, str) else cwd
        given = given.get("input") or given.get("patch") or given.get("command") or given.get("cmd")
    text = "\n".join(map(str, given)) if isinstance(given, list) else given
    return text if isinstance(text, str) else "", cwd


def _edits(patch: str, cwd: str) -> Iterator[Edit]:
    """Yield one edit for each hunk of a patch. The old and the new text both include the hunk's context lines."""
    if patch.startswith("\\n"):  # The patch is inside a string literal of a script.
        patch = decode(ANYTHING, f'"{patch}"'.encode())
    sections: list[tuple[str, str, list[list[str]]]] = []
    for line in patch.replace("\r\n", "\n").split("\n")[:-1]:
        if header := _HEADER.fullmatch(line.rstrip()):
            sections.append((header[1], os.path.normpath(os.path.join(cwd, header[2].strip())), [[]]))
        elif sections and line.startswith("@@"):
            sections[-1][2].append([])
        elif sections and line[:1] in " +-":
            sections[-1][2][-1].append(line)
    for kind, path, hunks in sections:
        for hunk in [hunk for hunk in hunks if hunk] or [[]]:
            old, new = (shortened("\n".join(line[1:] for line in hunk if line[:1] != sign)) for sign in "+-")
            yield Edit(path, old, new, whole=kind == "Add File")


AGENT = Agent("codex", files, read)
