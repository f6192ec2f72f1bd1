"""Lines of styled pieces. Every piece is escaped on its way out, so no note or file name can control the terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gitdocs.model.text import CONTROL

Piece = str | tuple[str, str]
"""A text, or a text and its styles, such as `bold red`."""
Line = Sequence[Piece]

_CODES = {"bold": 1, "dim": 2, "italic": 3, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
_CONTROL = re.compile(CONTROL + "|\n")


def visible(text: str) -> str:
    """Spell out control characters, direction overrides and the stray bytes of file names."""
    return text if text.isascii() and text.isprintable() else _CONTROL.sub(_spell, text)


def _spell(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\u{code:04x}" if 0xFF < code < 0x10000 else f"\\x{code & 0xFF:02x}"


def to_text(lines: Iterable[Line], colour: bool) -> str:
    return "".join(line_texts(lines, colour))


def line_texts(lines: Iterable[Line], colour: bool) -> Iterator[str]:
    return ("".join([_piece(piece, colour) for piece in line]).rstrip(" ") + "\n" for line in lines)


def _piece(piece: Piece, colour: bool) -> str:
    if isinstance(piece, str):
        return visible(piece)
    text, style = piece
    if not (colour and style and text):
        return visible(text)
    return f"\x1b[{';'.join(str(_CODES[word]) for word in style.split())}m{visible(text)}\x1b[m"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def patch_lines(patch: str, indent: Line = ()) -> Iterator[Line]:
    styles = {"+": "green", "-": "red", "@": "cyan"}
    for found in re.finditer("(.*)\n", patch):
        yield [*indent, (found[1], styles.get(patch[found.start()], "dim"))]
