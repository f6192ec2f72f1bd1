"""What both `init` and `uninstall` print."""

from collections.abc import Iterator

from gitdocs.render.styled import Line


def stranded(paths: list[str]) -> Iterator[Line]:
    for path in paths:
        yield [("Not run any more: ", "bold"), path]
    if paths:
        yield ["Another tool put these hooks there, and yours have the same names. Install that tool's hooks again."]
