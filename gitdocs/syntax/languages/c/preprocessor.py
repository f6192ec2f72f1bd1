"""Hiding the uses of the preprocessor that the grammars of C and its relatives cannot read.

They are replaced by spaces for the parser alone. Offsets stay the same, and fingerprints still cover the real text.
"""

import re

_TO_SPACES = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:\\\r?\n|(?!/[*/])[^\n])*", re.M)
_NOT_CODE = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*#[^\n]*""", re.S | re.M
)
_LONG_MACRO = re.compile(rb"^[ \t]*#[ \t]*define(?:[^\n]*\\\r?\n)+[^\n]*", re.M)
_ANNOTATIONS = [
    re.compile(pattern, re.M)
    for pattern in (
        # LIB_EXPORT int f(), and class LIB_EXPORT Name {
        rb"^[ \t]*(?:[A-Z][A-Z0-9_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|THREAD_LOCAL)(?=\s+\w)|Q_OBJECT\b)",
        rb"(?:(?<=class )|(?<=struct ))[A-Z][A-Z0-9_]+(?= +(?!final\b)\w+\s*(?:final\b|[:{]))",
        # Calling conventions
        rb"(?<=[ (])(?:WINAPI|WSAAPI|NTAPI|APIENTRY|CALLBACK|PASCAL)(?=\s+\w|\s*\*)",
        # Annotations for thread safety
        rb"(?<=\s)[A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)\([^()]*\)(?=\s*[;{=:])",
    )
]
_MACRO_LINE = re.compile(
    rb"^(?:[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+|[ \t]*[A-Z][A-Z0-9_]+ ?\([^\n;{}]*\))(?=[ \t\r]*\n\s*+[\w}])", re.M
)
# list_for_each(item, list) { ... } reads as a call and a block once a semicolon parts them.
_LOOP_MACRO = re.compile(rb"^([ \t]+\w*(?i:for_?each)\w* ?\([^\n;{}]*\)) (?=\{)", re.M)


def readable(source: bytes) -> bytes:
    source = _without_conditionals(source)
    source = _LONG_MACRO.sub(lambda macro: re.sub(rb"/\*[^\n]*?\*/", _blank, macro[0]), source)
    for annotation in _ANNOTATIONS:
        source = annotation.sub(_blank, source)
    source = _without_macro_lines(source)
    return _LOOP_MACRO.sub(rb"\1;", source)


def _without_conditionals(source: bytes) -> bytes:
    """Blank out `#if` lines. All branches stay if they are whole statements, and otherwise only the first does."""
    text = bytearray(source)
    # For each open conditional: where its current branch began, and whether an earlier one was a fragment.
    branches: list[tuple[int, bool]] = []
    for directive in _CONDITIONAL.finditer(source):
        text[directive.start() : directive.end()] = _blank(directive)
        hide = False
        if directive[1] != b"if" and branches:
            start, hide = branches.pop()
            if hide:
                text[start : directive.start()] = _spaces(source[start : directive.start()])
            elif directive[1] == b"el":
                hide = _is_fragment(bytes(text[start : directive.start()]))
        if directive[1] != b"endif":
            branches.append((directive.end(), hide))
    return bytes(text)


def _without_macro_lines(source: bytes) -> bytes:
    """Blank out macros that stand for members or statements, which have a line to themselves and no semicolon."""
    code = _NOT_CODE.sub(_blank, _LONG_MACRO.sub(_blank, source))
    text = bytearray(source)
    reached = 0
    last = b";"
    for line in _MACRO_LINE.finditer(code):
        last = code[reached : line.start()].rstrip()[-1:] or last
        reached = line.start()
        if last in b";{}":
            text[line.start() : line.end()] = _blank(line)
            reached = line.end()
    return bytes(text)


def _is_fragment(branch: bytes) -> bool:
    code = _NOT_CODE.sub(b"", _LONG_MACRO.sub(b"", branch)).rstrip()
    return code[-1:] not in b";}," or code.count(b"{") != code.count(b"}") or code.count(b"(") != code.count(b")")


def _blank(match: re.Match[bytes]) -> bytes:
    return _spaces(match[0])


def _spaces(text: bytes) -> bytes:
    return text.translate(_TO_SPACES)
