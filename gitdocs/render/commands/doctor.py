"""The text of `doctor`."""

from collections.abc import Iterable

from gitdocs.features.setup.commands.doctor import Diagnosis, DoctorCommand
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Diagnosis, command: DoctorCommand, ws: Workspace) -> Iterable[Line]:
    for problem in answer.problems:
        yield [("fixed:   ", "green") if problem.fixed else ("problem: ", "red"), problem.message]
        if not problem.fixed:
            yield [(f"         {problem.hint}", "dim")]
    for remark in answer.remarks:
        yield [("note:    ", "yellow"), remark]
    if not answer.problems:
        yield ["No problems found."]
