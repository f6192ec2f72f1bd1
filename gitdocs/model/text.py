"""Bytes from git as text, and back.

File names need not be UTF-8. Python would hold their stray bytes as lone surrogates, which neither SQLite nor JSON
accepts, so inside the program they are private-use characters instead.
"""

import re
import time

from gitdocs.model.errors import TdocsError

_STAND_IN = 0x10FE00
_TO_STAND_IN = {0xDC00 + byte: _STAND_IN + byte for byte in range(0x80, 0x100)}
_FROM_STAND_IN = {stand_in: surrogate for surrogate, stand_in in _TO_STAND_IN.items()}

CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\U0010fe80-\U0010feff]"
"""The pattern of the characters that are shown as escapes and never printed. Tabs and line feeds are not among them."""
FRONT_MATTER = r"(?s)\A---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?=\n|\Z)"


def from_os(text: str) -> str:
    """Convert an argument or file name, as Python received it, to the form that is used inside the program."""
    return text if text.isascii() else text.translate(_TO_STAND_IN)


def to_os(text: str) -> str:
    """Convert a text from the form that is used inside the program to the one that Python's file functions take."""
    return text if text.isascii() else text.translate(_FROM_STAND_IN)


def decode(data: bytes) -> str:
    return from_os(data.decode("utf-8", "surrogateescape"))


def encode(text: str) -> bytes:
    return to_os(text).encode("utf-8", "surrogateescape")


def escape_stray_bytes(json: bytes) -> bytes:
    """Spell stray bytes in encoded JSON as `\\udcXX`, which reads back as the name that the system uses."""
    return re.sub(
        rb"\xf4\x8f[\xba\xbb][\x80-\xbf]", lambda found: b"\\u%04x" % _FROM_STAND_IN[ord(found[0].decode())], json
    )


def user_text(data: bytes, name: str) -> str:
    """Decode a file that a person wrote, with any line endings and with or without a byte order mark."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise not_utf8(error, name) from None


def not_utf8(error: UnicodeDecodeError, name: str) -> TdocsError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return TdocsError(f"{name}, line {line}: the text is not UTF-8", "save it as UTF-8")


def is_binary(source: bytes) -> bool:
    """Return whether git takes this content for binary, which it does if there is a NUL byte near the start."""
    return b"\0" in source[:8000]


def count_lines(source: bytes) -> int:
    return source.count(b"\n") + (source[-1:] not in (b"", b"\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def fence_for(text: str, shortest: int = 3) -> str:
    """Return a Markdown code fence that is longer than any run of backticks in `text`."""
    return "`" * max(shortest, max(map(len, re.findall("`+", text)), default=0) + 1)


def source_lines(source: bytes) -> list[str]:
    """Return a file's lines for display, counted as git counts them."""
    lines = source.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def timestamp(seconds: float | None = None) -> str:
    """Format a time, or else the present, as UTC in ISO 8601."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
