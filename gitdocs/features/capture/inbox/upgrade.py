"""Upgrading a run from version 1.0 of the inbox format to 1.1."""

import os
from datetime import date
from typing import Any

import msgspec
from msgspec.structs import replace

from gitdocs.features.capture.inbox import claude, dates, schema
from gitdocs.features.capture.inbox.collect import Transcript, items
from gitdocs.features.capture.inbox.redact import Redactor
from gitdocs.features.capture.inbox.schema import Edit, Message, Run, Session
from gitdocs.features.capture.inbox.transcripts import Failure, Scope, TranscriptEvent, canonical
from gitdocs.model import days
from gitdocs.model.text import timestamp


def upgraded(data: bytes, run: Run, redactor: Redactor) -> bytes:
    """Return the file `data`, which parses as `run`, in version 1.1. Unknown fields stay as they are."""
    written = schema.as_written(data)
    written["schema_version"] = schema.VERSION
    for fields, session in zip(written["data"].get("sessions") or (), run.data.sessions, strict=False):
        edits = _edits(session)
        fields.setdefault("agent", session.agent)
        fields.setdefault("edited_files", sorted({edit.path for edit in edits}))
        fields.setdefault("edits", msgspec.to_builtins(edits))
    cleaned: dict[str, Any] = redactor.everything(written)
    if isinstance(before := cleaned.get("metadata", {}).get("redacted_count"), int):
        added = msgspec.json.encode(cleaned).count(b"[REDACTED:") - data.count(b"[REDACTED:")
        cleaned["metadata"]["redacted_count"] = before + max(0, added)
    return msgspec.json.format(msgspec.json.encode(cleaned), indent=2) + b"\n"


def _edits(session: Session) -> list[Edit]:
    """Return the edits that answered a session's requests, if its transcript is still there."""
    path = canonical(os.path.expanduser(session.file_path.replace("\0", "")))
    if not path.startswith(canonical(claude.projects_folder()) + "/") or not os.path.isfile(path):
        return []
    turns = {message.timestamp: message.turn for message in session.messages if message.type == "user"}
    edits: dict[str, tuple[str, Edit]] = {}
    failed, turn = set(), None
    for item in items(Transcript(claude.AGENT, path), Scope(None, *dates.period(days.FIRST_DAY, date.today()))):
        if isinstance(item, Failure):
            failed.add(item.call)
        elif isinstance(item, TranscriptEvent) and item.time is not None:
            if isinstance(item.what, Message):
                turn = turns.get(timestamp(item.time)) if item.what.type == "user" and not item.interjected else turn
            elif turn is not None:
                edits[item.key] = (item.call, replace(item.what, timestamp=timestamp(item.time), turn=turn))
    return [edit for call, edit in edits.values() if call not in failed]
