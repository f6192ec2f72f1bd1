"""Taking secrets out of text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from gitdocs.features.capture.inbox import patterns
from gitdocs.features.capture.inbox.patterns import Span
from gitdocs.model.errors import TdocsError, missing_extra

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

T = TypeVar("T")

MARKER = re.compile(r"\[REDACTED:\w+\]", re.ASCII)
_MARKER_BYTES = re.compile(MARKER.pattern.encode())
_OF_THE_FORMAT = ("schema_version", "fetched_at", "started_at", "timestamp")
_CLUTTER = re.compile(rb"\x1b\[[0-9;]*m|\xc2\xa0|\0")
"""Colour codes and no-break spaces hide where a word begins, and with NULs the scanner takes a text for UTF-16."""
_REMEMBERED = 50_000
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))


@cache
def _scanner() -> "Scanner":
    """Return the library's scanner.

    Only its `scan` may be called: its validators would send what it finds over the network.
    """
    try:
        from kingfisher_sdk import Scanner
    except ImportError:
        raise missing_extra("taking secrets out of transcripts", "capture") from None
    return Scanner()


class Redactor:
    """Replaces secrets with markers.

    It remembers those that it has seen, so that a secret is also removed where nothing beside it gives it away.
    """

    def __init__(self, own_patterns: Iterable[str] = ()) -> None:
        self._own = list(map(_compiled, own_patterns))
        self._scanner = _scanner()
        self._known: dict[bytes, dict[bytes, str]] = {}
        """The secrets seen so far with their labels, grouped by the longest word in each secret."""

    def learn(self, text: str) -> None:
        self._find(text, text.encode())

    def text(self, text: str) -> str:
        data = text.encode()
        spans = [*self._find(text, data), *self._repeats(data)]
        if not spans:
            return text
        parts, done = [], 0
        markers = {at for found in _MARKER_BYTES.finditer(data) for at in range(*found.span())}
        # The sort is stable, so of two findings that start together the label of our own pattern is used.
        for start, end, label in sorted(spans, key=lambda span: span.start):
            if start < end and not markers.issuperset(range(start, end)):
                if start >= done:
                    parts += [data[done:start], f"[REDACTED:{label}]".encode()]
                done = max(done, end)
        return b"".join([*parts, data[done:]]).decode(errors="ignore")

    def everything(self, value: T) -> T:
        """Redact every string in a value that JSON can hold, including its keys."""
        plain = msgspec.to_builtins(value)
        self._walk(plain)  # The first pass only learns the secrets.
        return msgspec.convert(self._walk(plain), type(value))

    def _walk(self, value: Any) -> Any:
        if isinstance(value, dict):
            return dict(self._field(key, item) for key, item in value.items())
        if isinstance(value, list | tuple):
            return list(map(self._walk, value))
        return self.text(value) if isinstance(value, str) else value

    def _field(self, name: str, value: Any) -> tuple[str, Any]:
        """Redact one field, whose name can show that its value is a secret.

        The format's own field names and times are left alone, so that no pattern of the user's can break them.
        """
        if isinstance(value, str) and name in _OF_THE_FORMAT and re.fullmatch(r"[0-9TZ:.+ -]{1,32}", value):
            return name, value
        if isinstance(value, str) and len(value) < 200 and (span := patterns.given_to(name, value)):
            self.learn(f'{name}="{value}"')
            value = f"[REDACTED:{span.label}]"
        return name if re.fullmatch(r"[a-z_]{1,24}", name) else self.text(name), self._walk(value)

    def _find(self, text: str, data: bytes) -> list[Span]:
        plain = _CLUTTER.sub(lambda found: b" " * len(found[0]), data)
        spans = [*patterns.find(plain), *self._scan(plain), *self._find_own(text)]
        for start, end, label in spans:
            secret = data[start:end]
            if _is_distinctive(secret) and len(self._known) < _REMEMBERED:
                word = max(secret.translate(_WORDS_ONLY).split(), key=len)
                self._known.setdefault(word, {}).setdefault(secret, label)
        return spans

    def _scan(self, data: bytes) -> Iterator[Span]:
        # The words of a marker would be taken for the context of a secret.
        masked = _MARKER_BYTES.sub(lambda marker: b"*" * len(marker[0]), data)
        for finding in self._scanner.scan(masked):
            label = re.sub(r"\W+", "_", re.split(r"[./]", finding.rule_id)[-1], flags=re.ASCII).upper()
            yield Span(finding.location["start_offset"], finding.location["end_offset"], label)

    def _find_own(self, text: str) -> Iterator[Span]:
        for pattern in self._own:
            done = offset = 0
            for found in pattern.finditer(text):
                start = offset + len(text[done : found.start()].encode())
                done, offset = found.end(), start + len(found[0].encode())
                yield Span(start, offset, "CUSTOM")

    def _repeats(self, data: bytes) -> Iterator[Span]:
        for word in self._known.keys() & data.translate(_WORDS_ONLY).split() if self._known else ():
            for secret, label in self._known[word].items():
                at = data.find(secret)
                while at >= 0:
                    yield Span(at, at + len(secret), label)
                    at = data.find(secret, at + len(secret))


def labels(data: bytes) -> list[str]:
    """Return the labels of the markers in a redacted text."""
    return [marker.decode()[:-1].partition(":")[2] for marker in _MARKER_BYTES.findall(data)]


def _is_distinctive(secret: bytes) -> bool:
    """Return whether a secret is unusual enough to be removed wherever it occurs.

    A password such as `postgres` is also a word, and removing every use of it would give it away.
    """
    if not 6 <= len(secret) <= 512 or b"REDACTED" in secret or not re.search(rb"[A-Za-z]", secret):
        return False
    return bool(re.search(rb"[0-9!@#$%^&*+]", secret)) or (len(secret) >= 20 and secret.isalpha())


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise TdocsError(
            f"the pattern '{pattern}' is not a regular expression: {error}", "correct --redact or tdocs.redact"
        ) from None
