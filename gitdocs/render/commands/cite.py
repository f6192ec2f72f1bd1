"""The text of `cite`."""

from collections.abc import Iterable, Iterator

from gitdocs.features.citations.commands.cite import Citation, Citations, CiteCommand
from gitdocs.render.styled import Line
from gitdocs.workspace.workspace import Workspace


def text(answer: Citations, command: CiteCommand, ws: Workspace) -> Iterable[Line]:
    return map(_citation, answer.citations)


_SUMMARY = 100


def _citation(cited: Citation) -> Line:
    summary = " ".join((cited.summary or "").split())
    summary = summary[:_SUMMARY] + "…" * (len(summary) > _SUMMARY)
    return [(cited.reference, "yellow"), " ", cited.place.target, f" ({summary})" if summary else ""]


def warnings(citations: list[Citation]) -> Iterator[Line]:
    for path in dict.fromkeys(cited.place.path for cited in citations if not cited.committed):
        yield [f"note: this version of {path} is not committed; others can read it only once you commit it as it is"]
