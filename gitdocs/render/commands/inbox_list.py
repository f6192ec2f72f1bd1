"""The text of `inbox list`."""

from collections.abc import Iterable, Iterator

from gitdocs.features.capture.commands.inbox_list import Inbox, InboxListCommand
from gitdocs.features.capture.saved_contexts import SavedContext
from gitdocs.render.inbox import local_time, unreadable_files
from gitdocs.render.styled import Line, counted
from gitdocs.workspace.workspace import Workspace


def text(answer: Inbox, command: InboxListCommand, ws: Workspace) -> Iterable[Line]:
    for run in answer.runs:
        amounts = [counted(run.session_count, "conversation"), counted(run.message_count, "message")]
        amounts += [counted(run.edited_file_count, "edited file")] * bool(run.edited_file_count)
        expiry = ("expired", "red") if run.expired else (f"expires {run.expires_at[:10]}", "dim")
        about = f"  {local_time(run.fetched_at)}  {run.source} {run.schema_version}  {', '.join(amounts)}  "
        yield [(run.run_id[:8], "yellow"), about, expiry]
    yield from unreadable_files(answer.unreadable)
    if not answer.runs and not answer.unreadable:
        yield ["The inbox is empty. Fill it with 'git tdocs capture'."]
    yield from _contexts(answer.contexts)


def _contexts(saved: list[SavedContext]) -> Iterator[Line]:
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
