"""Captures and the inbox as text."""

from collections.abc import Iterator

from gitdocs.api.capture import Captured
from gitdocs.api.contexts import Context, Forgotten, Restored
from gitdocs.api.inbox import Overview, Page, Removed, Runs, Saved, Unreadable
from gitdocs.inbox import dates, digest
from gitdocs.render.notes import brief
from gitdocs.render.styled import Line, counted

_SKIPS_SHOWN = 3


def captured(run: Captured) -> Iterator[Line]:
    found, short = run.metadata, run.run_id[:8]
    period = f"on {run.since}" if run.since == run.until else f"from {run.since} to {run.until}"
    period = f"up to {run.until}" if run.since == str(dates.FIRST_DAY) else period
    share = f"{found.filtered_message_count:,} of " * (found.filtered_message_count != found.message_count)
    amounts = f"{share}{counted(found.message_count, 'message')}, {counted(found.edited_file_count, 'edited file')}"
    yield [
        f"Captured {counted(found.session_count, 'conversation')} {period} as run ",
        (short, "yellow"),
        f": {amounts}.",
    ]
    if found.redacted:
        kinds = ", ".join(f"{number:,} {label}" for label, number in sorted(found.redacted.items()))
        yield [f"Redacted {counted(found.redacted_count, 'secret')}: {kinds}."]
    if found.skipped_line_count:
        yield [(f"Skipped {counted(found.skipped_line_count, 'broken line')}:", "yellow")]
        yield from ([f"  {each.path}, line {each.line}: {each.cause}"] for each in found.skipped[:_SKIPS_SHOWN])
    if found.session_count:
        yield [
            (
                f"Read it with 'git tdocs inbox show {short}'; keep it with 'git tdocs inbox save {short} --attach'.",
                "dim",
            )
        ]
    else:
        wider = "another --filter" if found.message_count else "--since 7d or --all-projects"
        yield [(f"Claude Code and Codex have nothing that matches. Try {wider}.", "dim")]


def listing(answer: Overview) -> Iterator[Line]:
    for run in answer.runs:
        amounts = [counted(run.session_count, "conversation"), counted(run.message_count, "message")]
        amounts += [counted(run.edited_file_count, "edited file")] * bool(run.edited_file_count)
        expiry = ("expired", "red") if run.expired else (f"expires {run.expires_at[:10]}", "dim")
        about = f"  {_local(run.fetched_at)}  {run.source} {run.schema_version}  {', '.join(amounts)}  "
        yield [(run.run_id[:8], "yellow"), about, expiry]
    yield from _unreadable(answer.unreadable)
    if not answer.runs and not answer.unreadable:
        yield ["The inbox is empty. Fill it with 'git tdocs capture'."]
    yield from _contexts(answer.contexts)


def _contexts(saved: list[Context]) -> Iterator[Line]:
    if saved:
        yield from ([], [("Saved privately", "bold blue")])
    for context in saved:
        state = {
            "present": "",
            "missing": "missing",
            "replaced": f"another file has its place; the saved text is at {context.copy}",
            "elsewhere": f"saved in the worktree '{context.worktree}'",
        }[context.state]
        yield [f"  {context.path}  ", (state, "yellow")]
    if any(context.state in ("missing", "elsewhere") for context in saved):
        yield [("'git tdocs inbox restore [NAME]' brings a file back; 'inbox forget NAME' deletes it for good.", "dim")]


def restored(answer: Restored) -> Iterator[Line]:
    yield from ([f"Restored {path}"] for path in answer.restored)
    if not answer.restored:
        yield ["Nothing to restore."]


def forgotten(answer: Forgotten) -> Iterator[Line]:
    return ([f"Forgot {path}"] for path in answer.forgotten)


def conversations(page: Page) -> Iterator[Line]:
    yield ["Run ", (page.run_id, "yellow"), f", captured {_local(page.fetched_at)}"]
    for session in page.data.sessions:
        yield []
        yield [(digest.origin(session), "bold blue")]
        for path in session.edited_files:
            yield [("edited ", "dim"), path]
        for message in session.messages:
            style = "bold green" if message.type == "user" else "bold cyan"
            yield []
            yield [(message.type, style), (f"  {_local(message.timestamp)}", "dim")]
            yield from (["  ", line] for line in message.content.split("\n"))


def saved(answer: Saved, attach: bool, share: bool) -> Iterator[Line]:
    state = "commit it to share it" if share else "private: git ignores it"
    state = "your ignore rules hide it, so commit it with 'git add -f'" if share and answer.ignored else state
    yield ["Saved ", (answer.path, "bold"), f" ({state})"]
    if not share:
        yield [("If 'git clean -x' deletes it, 'git tdocs inbox restore' brings it back.", "dim")]
    yield from brief(answer.notes, "Attached")
    if answer.attached_before:
        yield [f"{counted(answer.attached_before, 'note was', 'notes were')} attached already."]
    for path in answer.unplaced:
        yield [(f"No note on {path}: it is gone, ignored or outside this repository.", "dim")]
    if attach and not (answer.notes or answer.attached_before or answer.unplaced):
        yield ["The run records no edits, so there is nothing to attach notes to."]


def removed(answer: Removed) -> Iterator[Line]:
    yield from ([f"Removed {path}"] for path in answer.removed)
    yield from _unreadable(answer.unreadable)
    if not answer.removed:
        yield ["Nothing to remove."]


def migrated(answer: Runs) -> Iterator[Line]:
    yield from ([f"Migrated {run.path} to {run.schema_version}"] for run in answer.runs)
    if not answer.runs:
        yield ["No run has that version."]


def _unreadable(files: list[Unreadable]) -> Iterator[Line]:
    return ([("unreadable", "red"), f"  {file.reason}"] for file in files)


def _local(time: str | None) -> str:
    return time or "" if dates.seconds(time) is None else f"{dates.moment(time or '').astimezone():%Y-%m-%d %H:%M}"
