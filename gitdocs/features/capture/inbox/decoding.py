"""Decoding JSON that JavaScript wrote, where a text that was cut short can end in half a character."""

import re
from typing import TypeVar

import msgspec
from msgspec import Raw

T = TypeVar("T")

ANYTHING = msgspec.json.Decoder()
UNREADABLE = (msgspec.MsgspecError, ValueError, RecursionError)
_SURROGATE = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)


def decode(decoder: msgspec.json.Decoder[T], data: bytes) -> T:
    """Decode JSON, allowing lone surrogates. Bad input raises one of `UNREADABLE`."""
    try:
        return decoder.decode(data)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        return decoder.decode(_whole_characters(data))


def _whole_characters(data: bytes) -> bytes:
    """Put a replacement character in place of each lone surrogate. The length stays the same."""
    return _SURROGATE.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)


def explained(data: bytes, error: Exception) -> str:
    """Return the line and the cause of an error that `decode` raised."""
    cause, _, path = str(error).partition(" - at `$")
    if isinstance(error, msgspec.ValidationError):
        line, cause = line_of(data, path), cause + (f", in {path.strip('.`')}" if path else "")
    elif at := re.search(r" \(byte (\d+)\)", cause):
        line, cause = data.count(b"\n", 0, int(at[1])) + 1, cause[: at.start()]
    else:
        line = data.rstrip().count(b"\n") + 1
    return f"line {line}: {cause}"


def line_of(data: bytes, path: str) -> int:
    """Return the line on which the value at a path such as `.data.sessions[2]` begins.

    If the file is too damaged for that, return the line of the nearest value around it.
    """
    start, value = 0, _whole_characters(data)
    for key, number in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        try:
            if key:
                inner = bytes(msgspec.json.decode(value, type=dict[str, Raw])[key])
                start += value.find(inner, max(0, value.find(f'"{key}"'.encode())))
            else:
                inner = bytes(msgspec.json.decode(value, type=list[Raw])[int(number)])
                start += value.find(inner)
        except (*UNREADABLE, LookupError):
            break
        value = inner
    return data.count(b"\n", 0, start) + 1
