"""The server. A call that fits no tool's schema is a protocol error; one that the repository refuses is a result."""

import asyncio
import os
from contextlib import closing, nullcontext
from typing import Annotated, Any

import msgspec
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from gitdocs import __version__, commands
from gitdocs.features.capture.commands.inbox_save import InboxSaveCommand
from gitdocs.features.capture.commands.inbox_show import InboxShowCommand, Page
from gitdocs.features.changes.commands.diff import DiffCommand
from gitdocs.features.command import Command
from gitdocs.features.notes.commands.annotate import AnnotateCommand
from gitdocs.features.notes.commands.check import CheckCommand
from gitdocs.mcp import tools
from gitdocs.mcp.fit import TRUNCATED, fit
from gitdocs.model.errors import TdocsError
from gitdocs.watch.shared_workspace import SharedWorkspace
from gitdocs.workspace.workspace import Workspace

_MESSAGE_CHARACTERS = 2000


def serve(limit: int, with_private: bool, with_inbox: bool) -> None:
    """Over standard input and output, until the client leaves. `limit` is the size of an answer in bytes."""
    with closing(SharedWorkspace(with_private=with_private)) as shared:
        asyncio.run(_run(build(shared, limit, with_inbox)))


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def build(shared: SharedWorkspace, limit: int, with_inbox: bool = False) -> Server[Any]:
    table = tools.table(with_inbox)

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.described(table))

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        command, paged, skip = _read(params.name, dict(params.arguments or {}), table)
        try:
            answer = await asyncio.to_thread(shared.call, _answer, command, limit)
        except (TdocsError, OSError) as error:
            return types.CallToolResult(content=[_text(_brief(error))], is_error=True)
        except Exception as error:
            if os.environ.get("TDOCS_TRACEBACK"):
                raise
            raise MCPError(types.INTERNAL_ERROR, f"internal error: {error!r}"[:_MESSAGE_CHARACTERS]) from None
        assert isinstance(answer, msgspec.Struct)
        return _result(fit(answer, limit, paged, skip))

    return Server(
        "git-tdocs",
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _answer(ws: Workspace, command: Command, limit: int) -> object:
    if isinstance(command, InboxShowCommand):
        return _page(ws, command, limit)
    if isinstance(command, CheckCommand | DiffCommand) and command.source not in (None, *ws.repo.remotes()):
        # An address that an agent chooses could carry what it has read to anyone.
        raise TdocsError("this server reads only the remotes that the user has added", "give a remote's name")
    is_private_write = isinstance(command, AnnotateCommand) and command.private
    if isinstance(command, AnnotateCommand) and is_private_write and command.card_changes() and not ws.with_private:
        # The answer would show the card's other fields.
        raise TdocsError("private cards are closed to this server", "write a private note, or a shared card")
    # These answer only with the notes that the agent has just written.
    with ws.showing_private() if is_private_write or isinstance(command, InboxSaveCommand) else nullcontext():
        return command.run(ws)


def _page(ws: Workspace, command: InboxShowCommand, limit: int) -> Page:
    """Give fewer messages rather than cut ones, so that `next_offset` skips none."""
    budget = limit
    while True:
        page = command.run(ws, budget)
        size = len(msgspec.json.encode(page))
        if size <= limit or sum(len(session.messages) for session in page.data.sessions) <= 1:
            return page
        budget = min(budget * 3 // 4, budget * limit // size)


def _read(name: str, arguments: dict[str, Any], table: commands.Table) -> tuple[Command, str | None, int]:
    if name in tools.OFFERS and name not in table:
        raise MCPError(types.INVALID_PARAMS, f"{name} is off; the user can start the server with --inbox")
    paged = tools.OFFERS[name].paged if name in tools.OFFERS else None
    try:
        given = arguments.pop("skip", None) if paged else None
        skip = msgspec.convert(given or 0, Annotated[int, msgspec.Meta(ge=0)], strict=False)
        return commands.prepare(name, arguments.items(), table), paged, skip
    except msgspec.ValidationError as error:
        raise MCPError(types.INVALID_PARAMS, f"{name}: {error} - at `skip`") from None
    except TdocsError as error:
        raise MCPError(types.INVALID_PARAMS, _brief(error)) from None


def _result(answer: dict[str, Any]) -> types.CallToolResult:
    """The JSON comes as text too, for clients that show a model nothing else."""
    remarks = [tools.QUOTED]
    if account := answer.get(TRUNCATED):
        further = f"call again with skip={account['next_skip']}, or " if "next_skip" in account else ""
        remarks.append(f"It was cut to fit, and `{TRUNCATED}` counts what is missing: {further}ask for less at once.")
    content: list[types.ContentBlock] = [_text(msgspec.json.encode(answer).decode()), _text(" ".join(remarks))]
    return types.CallToolResult(content=content, structured_content=answer)


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _brief(error: Exception) -> str:
    """An error may repeat an argument of any length."""
    text = str(error)
    half = _MESSAGE_CHARACTERS // 2
    return text if len(text) <= _MESSAGE_CHARACTERS else f"{text[:half]} … {text[-half:]}"
