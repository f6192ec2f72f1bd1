"""What is worth keeping of a run, picked without any model: requests, conclusions and what was edited."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gitdocs.features.capture.inbox.schema import Edit, Message, Run, Session
from gitdocs.model.text import one_line

_SLIGHT_REQUEST = 25
_SLIGHT_ANSWER = 200
"""A request or answer with fewer characters, such as "yes, do it" or "Done.", is shown with the one before it."""
_FENCED = re.compile(r"^[ \t]*(`{3,}+|~{3,}+).*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_AGENT_NAMES = {"claude-code": "Claude Code", "codex": "Codex"}


class Turn(NamedTuple):
    """One request of the user, with the agent's last answer to it and the edits that it made."""

    request: str
    conclusion: str
    edits: list[Edit]
    background: str
    """The previous request. It is set only where this one says little by itself."""


def turns(session: Session) -> Iterator[Turn]:
    grouped: dict[int, tuple[list[Message], list[Edit]]] = {}
    for message in session.messages:
        grouped.setdefault(message.turn, ([], []))[0].append(message)
    for edit in session.edits:
        grouped.setdefault(edit.turn, ([], []))[1].append(edit)
    requests: dict[int, str] = {}
    for number, (messages, edits) in sorted(grouped.items()):
        request = requests[number] = "\n\n".join(message.content for message in messages if message.type == "user")
        answers = [message.content for message in messages if message.type != "user"]
        closing = answers[-1:]
        while len(closing) < len(answers) and sum(map(len, closing)) < _SLIGHT_ANSWER:
            closing = answers[-len(closing) - 1 :]
        background = requests.get(number - 1, "") if len(request) < _SLIGHT_REQUEST else ""
        yield Turn(request, "\n\n".join(closing), edits, background)


def origin(session: Session) -> str:
    day = f", {session.started_at[:10]}" if session.started_at else ""
    return one_line(f"{_AGENT_NAMES.get(session.agent, session.agent)} conversation {session.session_id[:8]}{day}")


def reason(turn: Turn) -> str:
    """Return the text of a note about a turn. A note may be pushed, so blocks of code are left out."""
    request = " Then: ".join(
        filter(None, (_cut(one_line(_prose(text)), 300) for text in (turn.background, turn.request)))
    )
    return "\n".join(filter(None, [request and f"Asked: {request}", _cut(_prose(turn.conclusion), 1200)]))


def title(run: Run, text: str | None) -> str:
    """Return the first line of the text, or of the first request."""
    said = (m.content for session in run.data.sessions for m in session.messages if m.type == "user")
    lines = (line.strip("# \t") for source in ([text] if text else said) for line in _prose(source).split("\n"))
    return _cut(next(filter(None, lines), f"Conversations captured on {run.fetched_at[:10]}"), 80)


def body(run: Run, heading: str, relative: Callable[[str], str]) -> str:
    parts = [f"# {_inert(heading)}"]
    for session in run.data.sessions:
        parts.append(f"## {_inert(origin(session))}")
        listed = {edit.path for edit in session.edits}
        for turn in turns(session):
            if turn.request:
                parts.append("**Request**\n\n" + _quoted(_cut(turn.request, 2000)))
            if turn.conclusion:
                parts.append("**Conclusion**\n\n" + _quoted(_cut(turn.conclusion, 6000)))
            parts += _edited([relative(edit.path) for edit in turn.edits])
        parts += _edited([relative(path) for path in session.edited_files if path not in listed])
    return "\n\n".join(parts)


def _edited(paths: list[str]) -> list[str]:
    listed = "\n".join(f"- `{one_line(path).replace('`', '')}`" for path in dict.fromkeys(paths))
    return [f"**Edited**\n\n{listed}"] if paths else []


def _prose(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", _FENCED.sub("", text)).strip()


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0].rstrip() + " …"


def _quoted(text: str) -> str:
    """Set a message as a Markdown quotation, so that its headings and unclosed fences end with it."""
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _inert(text: str) -> str:
    """Put a text on one line, and escape what Markdown would take for HTML or a link."""
    return re.sub(r"[<\\]|(?<=\])\(", r"\\\g<0>", one_line(text))
