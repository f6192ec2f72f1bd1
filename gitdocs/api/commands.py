"""The commands as servers call them: a name and plain arguments, checked, to the answer that `--json` prints.

Each command is a struct of its arguments, so that one declaration gives the checks, the schema and the help.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from gitdocs.api import annotate, context, diff, entities, evidence, graph, impact, log, notes, revise, show, status
from gitdocs.api.workspace import Workspace
from gitdocs.model.errors import TdocsError, did_you_mean

_TARGET = "A file (app.py), an entity (app.py::Flask.route or Flask.route), a section (a.md#Setup) or lines (a.py:4-9)."
Target = Annotated[str, Meta(description=_TARGET)]
Id = Annotated[str, Meta(description="A note's id, or a unique prefix of it.")]
At = Annotated[str | None, Meta(description="Look at this commit instead of the working tree.")]
Since = Annotated[str | None, Meta(description="A revision: only what the work since then bears on.")]
Paths = Annotated[tuple[str, ...], Meta(description="Files or folders, from the root. None means all.")]
Depth = Annotated[int, Meta(ge=0, description="Steps to follow, or 0 for all.")]
Words = tuple[str, ...]


class Command(Struct, frozen=True, forbid_unknown_fields=True):
    writes: ClassVar[bool] = False
    """It changes notes."""

    def run(self, ws: Workspace) -> object:
        raise NotImplementedError


class Show(Command, frozen=True):
    """The notes on and inside a target, with what changed under the stale ones."""

    target: Target
    at: At = None

    def run(self, ws: Workspace) -> object:
        return show.show(ws, self.target, self.at)


class _Filtered(Command, frozen=True, kw_only=True):
    state: Words = ()
    tag: Words = ()
    type: Words = ()
    lifecycle: Words = ()
    author: Words = ()
    at: At = None

    def filters(self) -> notes.Filters:
        return notes.Filters(self.state, self.tag, self.type, self.lifecycle, self.author)


class List(_Filtered, frozen=True):
    """Notes, in the whole repository or under some paths."""

    paths: Paths = ()

    def run(self, ws: Workspace) -> object:
        return notes.list_notes(ws, self.paths, self.filters(), self.at)


class Search(_Filtered, frozen=True):
    """The notes that have every word. Double quotes make a phrase."""

    words: Words

    def run(self, ws: Workspace) -> object:
        return notes.search(ws, self.words, self.filters(), self.at)


class Check(Command, frozen=True):
    """The notes that are stale, ambiguous, orphaned or in conflict."""

    since: Since = None
    at: At = None

    def run(self, ws: Workspace) -> object:
        return notes.check(ws, self.since, self.at)


class Status(Command, frozen=True):
    """How many notes are in each state and unpushed, and which files were skipped."""

    at: At = None

    def run(self, ws: Workspace) -> object:
        return status.status(ws, self.at)


class Entities(Command, frozen=True):
    """The functions, classes, sections and keys that notes can be attached to."""

    paths: Paths = ()
    at: At = None

    def run(self, ws: Workspace) -> object:
        return entities.entities(ws, self.paths, self.at)


class Diff(Command, frozen=True):
    """The entities that were added, deleted, modified, renamed or moved, and the notes on them."""

    revisions: Annotated[Words, Meta(description="As for git diff. None compares HEAD with the working tree.")] = ()
    staged: bool = False
    paths: Paths = ()
    patch: Annotated[bool, Meta(description="Give each entity's own line changes.")] = False

    def run(self, ws: Workspace) -> object:
        return diff.diff(ws, self.revisions, self.staged, self.paths, self.patch)


class Log(Command, frozen=True):
    """The commits that changed a target, across renames and moves, newest first."""

    target: Target | None = None
    limit: Annotated[int, Meta(ge=0)] | None = None
    patch: bool = False
    at: At = None

    def run(self, ws: Workspace) -> object:
        return log.log(ws, self.target, self.at, self.limit, self.patch)


class Blame(Command, frozen=True):
    """Who last changed each entity of a file."""

    path: str
    at: At = None

    def run(self, ws: Workspace) -> object:
        return log.blame(ws, self.path, self.at)


class Deps(Command, frozen=True):
    """What an entity or file calls, uses, imports, implements and extends."""

    target: Target
    depth: Depth = 1
    at: At = None

    def run(self, ws: Workspace) -> object:
        return impact.deps(ws, self.target, self.depth, self.at)


class Impact(Command, frozen=True):
    """What a change to a target, or the work since a revision, may break."""

    target: Target | None = None
    since: Since = None
    depth: Depth | None = None
    tests: Annotated[bool, Meta(description="List only the tests to run.")] = False
    at: At = None

    def run(self, ws: Workspace) -> object:
        return impact.impact(ws, self.target, self.since, self.depth, self.tests, self.at)


class Graph(Command, frozen=True):
    """The dependency graph, whole or around some targets or folders, or its cycles."""

    targets: Words = ()
    depth: Depth = 1
    by: graph.Level = "entity"
    cycles: bool = False
    type: Words = ()
    certain: bool = False
    at: At = None

    def run(self, ws: Workspace) -> object:
        return graph.graph(ws, self.targets, self.depth, self.by, self.cycles, self.type, self.certain, self.at)


class Cite(Command, frozen=True):
    """A hash: reference to a target's exact content, which outlives moves and edits."""

    target: Target
    at: At = None

    def run(self, ws: Workspace) -> object:
        return evidence.cite(ws, [self.target], self.at)


class Cat(Command, frozen=True):
    """The content that a hash: reference names, where it is now, and whether it has changed."""

    target: Annotated[str, Meta(description="A reference, such as hash:7a3c8f9e1b2d:45-67.")]
    at: At = None

    def run(self, ws: Workspace) -> object:
        return evidence.cat(ws, self.target, self.at)


class Context(Command, frozen=True):
    """A target's code, notes, dependencies and callers within a budget of tokens, the most useful first."""

    target: Target
    budget: Annotated[int, Meta(description="At most this many tokens of text.")] = context.DEFAULT_BUDGET
    private: Annotated[bool, Meta(description="Include private notes.")] = False
    at: At = None

    def run(self, ws: Workspace) -> object:
        return context.context(ws, self.target, self.budget, self.at, self.private)


class _Writing(Command, frozen=True):
    writes: ClassVar[bool] = True


class Annotate(_Writing, frozen=True):
    """Add a note to a target. The other fields, and tags without text, update the target's card."""

    target: Target
    text: Annotated[str | None, Meta(description="The note, in Markdown.")] = None
    tags: Words = ()
    private: Annotated[bool, Meta(description="Keep it in this clone; no push ever carries it.")] = False
    type: str | None = None
    lifecycle: str | None = None
    summary: str | None = None
    todo: Words | None = None
    links: Words | None = None
    related: Words | None = None
    at: At = None

    def card(self) -> annotate.Card | None:
        """The changes to the target's card, if there are any."""
        tags = self.tags if self.tags and self.text is None else None
        card = annotate.Card(self.type, self.lifecycle, self.summary, tags, self.todo, self.links, self.related)
        return None if card == annotate.Card() else card

    def run(self, ws: Workspace) -> object:
        annotation = annotate.Annotation(self.target, self.text, self.tags, self.card(), self.private)
        return annotate.annotate(ws, [annotation], self.at)


class Edit(_Writing, frozen=True):
    """Change a note's text, or add and remove tags. A stale note stays stale until it is confirmed."""

    id: Id
    text: str | None = None
    tags: Words = ()
    untag: Words = ()
    was: Annotated[str | None, Meta(description="The text as you read it; the edit is refused if it changed.")] = None

    def run(self, ws: Workspace) -> object:
        if self.text is None and not self.tags and not self.untag:
            raise TdocsError("edit: there is nothing to change", "give text, tags or untag")
        return revise.edit(ws, self.id, self.text, self.tags, self.untag, self.was)


class Rm(_Writing, frozen=True):
    """Remove a note."""

    id: Id

    def run(self, ws: Workspace) -> object:
        return revise.remove(ws, [self.id])


class Confirm(_Writing, frozen=True):
    """Say that a stale note still holds for its target as that is now."""

    id: Id
    at: At = None

    def run(self, ws: Workspace) -> object:
        return revise.confirm(ws, [self.id], self.at)


class Resolve(_Writing, frozen=True):
    """Attach a note to another target, or pick one of its candidates or conflicting versions."""

    id: Id
    to: Target | None = None
    pick: Annotated[int | None, Meta(description="The number of a candidate or version, from 1.")] = None

    def run(self, ws: Workspace) -> object:
        if self.to is not None and self.pick is None:
            return revise.attach(ws, self.id, self.to)
        if self.pick is not None and self.to is None:
            return revise.pick(ws, self.id, self.pick)
        raise TdocsError("resolve needs either 'to' or 'pick'", "'check' lists the notes with their candidates")


Table = Mapping[str, type[Command]]


def table(*commands: type[Command]) -> Table:
    return {command.__name__.lower(): command for command in commands}


COMMANDS = table(
    Show,
    List,
    Search,
    Check,
    Status,
    Entities,
    Diff,
    Log,
    Blame,
    Deps,
    Impact,
    Graph,
    Cite,
    Cat,
    Context,
    Annotate,
    Edit,
    Rm,
    Confirm,
    Resolve,
)

_SUBJECTS = ("targets", "paths", "path", "id", "words", "revisions")
"""What `target` stands for in a command that has no argument of that name."""


def prepare(name: str, arguments: Mapping[str, object], commands: Table = COMMANDS) -> Command:
    """A list may be given as its one item, and a number or a flag as text."""
    return _checked(name, [(key, value) for key, value in arguments.items() if value is not None], commands)


def from_query(name: str, pairs: Iterable[tuple[str, str]], commands: Table = COMMANDS) -> Command:
    """A list's name is repeated for each item, and a flag needs no value."""
    return _checked(name, pairs, commands)


def schema(command: type[Command]) -> dict[str, Any]:
    """Its arguments as JSON Schema. The description says what it does."""
    _, components = msgspec.json.schema_components([command])
    return dict(components[command.__name__])


def _checked(name: str, pairs: Iterable[tuple[str, object]], commands: Table) -> Command:
    if name not in commands:
        known = f"the commands are {', '.join(commands)}"
        raise TdocsError(f"unknown command '{name}'", did_you_mean(name, commands, known))
    kinds = _kinds(commands[name])
    usage = f"its arguments are {', '.join(kinds)}" if kinds else "it takes no arguments"
    values: dict[str, Any] = {}
    for given, value in pairs:
        # The command line's options are singular where a list is plural.
        spellings = (given, given + "s", given.removesuffix("s"), *(_SUBJECTS if given == "target" else ()))
        key = next((spelling for spelling in spellings if spelling in kinds), None)
        if key is None:
            raise TdocsError(f"{name} has no argument '{given}'", did_you_mean(given, kinds, usage))
        if kinds[key] is list:
            values.setdefault(key, []).extend(value if isinstance(value, list | tuple) else [value])
        elif key in values:
            raise TdocsError(f"{name} takes '{key}' only once")
        else:
            values[key] = True if kinds[key] is bool and value == "" else value
    try:
        return msgspec.convert(values, commands[name], strict=False)
    except msgspec.ValidationError as error:
        raise TdocsError(f"{name}: {error}".replace("`$.", "`"), usage) from None


@cache
def _kinds(command: type[Command]) -> dict[str, type]:
    def kind(about: dict[str, Any]) -> type:
        types = [form.get("type") for form in about.get("anyOf", [about])]
        return list if "array" in types else bool if "boolean" in types else object

    return {name: kind(about) for name, about in schema(command)["properties"].items()}
