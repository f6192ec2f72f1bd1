"""Syntax highlighting, as lines of pieces with CSS classes.

The page makes elements of them, so no text is ever read as HTML.
"""

from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound

Pieces = list[tuple[str, str]]
"""The pieces of one line. Each is a CSS class, which may be empty, and a text."""

_MAX_CHARACTERS = 400_000
_MAX_LINE = 3_000
_CLASSES = {
    String.Doc: "doc",
    Comment: "comment",
    Keyword.Constant: "number",
    Keyword.Type: "type",
    Keyword: "keyword",
    Operator.Word: "keyword",
    String: "string",
    Number: "number",
    Name.Function: "function",
    Name.Decorator: "function",
    Name.Class: "type",
    Name.Exception: "type",
    Name.Builtin: "builtin",
    Name.Tag: "builtin",
    Name.Attribute: "function",
    Name.Constant: "number",
    Generic.Heading: "heading",
    Generic.Subheading: "heading",
    Generic.Inserted: "string",
    Generic.Deleted: "keyword",
}


def of_file(path: str, lines: list[str]) -> list[Pieces]:
    return _highlight(find_lexer_class_for_filename(path.rpartition("/")[2]), lines)


def of_language(name: str, lines: list[str]) -> list[Pieces]:
    try:
        return _highlight(find_lexer_class_by_name(name), lines)
    except ClassNotFound:
        return _highlight(None, lines)


def _highlight(lexer: type[Lexer] | None, lines: list[str]) -> list[Pieces]:
    plain: list[Pieces] = [[("", line)] for line in lines]
    if lexer is None or sum(map(len, lines)) > _MAX_CHARACTERS or max(map(len, lines), default=0) > _MAX_LINE:
        return plain
    found: list[Pieces] = [[]]
    for _, token, text in lexer().get_tokens_unprocessed("\n".join(lines) + "\n"):
        name = _class_of(token)
        for number, part in enumerate(text.split("\n")):
            if number:
                found.append([])
            if found[-1] and (found[-1][-1][0] == name or part.isspace()):
                found[-1][-1] = (found[-1][-1][0], found[-1][-1][1] + part)
            elif part:
                found[-1].append((name, part))
    # A few lexers drop or reorder text, and the page must show the file as it is.
    return found[:-1] if ["".join(text for _, text in pieces) for pieces in found[:-1]] == lines else plain


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for family, name in _CLASSES.items() if token[: len(family)] == family), "")
