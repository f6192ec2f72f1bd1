"""Patterns for the secrets that the scanner misses: those recognised by the words beside them, and damaged tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str


class _Shape(NamedTuple):
    label: str
    needles: tuple[bytes, ...]
    """One of these is in the lower-cased text wherever the pattern matches, and is far quicker to look for."""
    pattern: re.Pattern[bytes]
    """The secret is the pattern's group if it has one, and otherwise the whole match."""


def _shape(label: str, needles: str, pattern: str) -> _Shape:
    return _Shape(label, tuple(needles.encode().split(b"|")), re.compile(pattern.encode()))


def _prefixed(label: str, prefixes: str, rest: str) -> _Shape:
    """Return the shape of a token with a known prefix. The prefix starts a word, or follows an escape such as `\\n`."""
    starts = "|".join(map(re.escape, prefixes.split("|")))
    return _shape(label, prefixes.lower(), rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F]))(?:{starts}){rest}")


_KEY_LINE = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_GAP = r"(?:[\s\"'+,>#]|\\[nr]){0,80}+"
_RANDOM = r"(?=[\w-]{0,60}[A-Z0-9])"

_SHAPES = (
    _shape("PRIVATE_KEY", "private key", rf"(?s)-----BEGIN {_KEY_LINE}(?:(?!-----).){{40,}}+-----END {_KEY_LINE}"),
    _shape(
        "PRIVATE_KEY",
        "private key",
        rf"-----BEGIN {_KEY_LINE}(?:{_GAP}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[\w+/=]{{16,}}))++"
        r"(?:\r?\n[\w+/=]+(?![^\r\n.]))?",
    ),
    _shape("PRIVATE_KEY", "private key", rf"(?m)(?:^[ \t]*+[\w+/=]{{4,80}}+\r?\n){{1,120}}+ *-----END {_KEY_LINE}"),
    _prefixed("AWS_KEY", "AKIA|ASIA|ABIA|ACCA", r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _prefixed("GITHUB_TOKEN", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"\w{20,}"),
    _prefixed("GITLAB_TOKEN", "glpat-|glrt-|gldt-", r"[\w-]{16,}(?:\.\w+)*"),
    _prefixed("SLACK_TOKEN", "xox", r"[abeprs]-[\w-]{10,}"),
    _prefixed("SLACK_TOKEN", "xapp-", r"\d-[\w-]{10,}"),
    _prefixed("API_KEY", "sk-", rf"{_RANDOM}[\w-]{{20,}}"),
    _prefixed("API_KEY", "sk_live_|sk_test_|rk_live_|whsec_|hf_|npm_|gsk_|shpat_", rf"{_RANDOM}[A-Za-z0-9]{{20,}}"),
    _prefixed("API_KEY", "AIza|ya29.|GOCSPX-|pypi-AgE|dop_v1_|hvs.|AGE-SECRET-KEY-", r"[\w-]{24,}"),
    _prefixed("API_KEY", "SG.", r"[\w-]{16,}\.[\w-]{16,}"),
    _shape("JWT", "eyj", r"(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+(?:\.[\w-]*)?"),
    _shape("WEBHOOK", "hooks.slack.com|/api/webhooks/", r"(?:slack\.com/services|/api/webhooks)/([\w/-]{20,})"),
    _shape("BEARER", "bearer", r"(?i:bearer)[ \t]+((?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/-]{6,}=*)"),
    _shape(
        "AUTHORIZATION",
        "authorization",
        r"(?i:authorization)[\"'\]]{0,2} ?[:=,] ?[\"']?(?i:basic|bearer|token|apikey) ([\w.~+/-]{8,}=*)",
    ),
    _shape("PASSWORD", "://", r"://[^\s:/@\"'<>]{0,100}:([^\s/\"'<>]{1,200})@[\w\[]"),
    _shape("PASSWORD", "curl ", r"curl [^\n]{0,300}?(?<= )(?:-u|--user)[ =]?[\"']?[^\s:]{1,100}:([^\s\"']{3,})"),
    _shape("PASSWORD", "mysql|sshpass", r"(?:mysql[^\n]{0,200}? -p|sshpass -p ?)[\"']?([^\s\"']{3,})"),
    _shape("PASSWORD", "password>", r"(?i:password)>([^<>\s]{3,200})</"),
    _shape("PASSWORD", "identified by", r"(?i:identified by) '([^'\n]{3,200})'"),
    _shape("COOKIE", "cookie:", r"(?i:cookie): [^\n]{0,200}?(?i:sess|sid|auth)\w{0,20}=([\w.%+/=-]{16,})"),
    _shape("SIGNATURE", "sig=|signature=", r"[?&](?:sig|X-Amz-Signature|Signature)=([\w%+/=-]{20,})"),
)

_NAME = re.compile(rb"pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth")
_KEY_KINDS = re.compile(rb"(?:api|access|secret|private|account|auth|signing|encryption|master|license|app)[_ .-]?\Z")
_JUDGED = 200
_UNBROKEN = re.compile(rb"[^\s\"'`]+")
_GIVEN = re.compile(
    rb"""(?:[_-]?(?:key_base|key|value|prod|dev|[0-9]))?(?:\\?["'`]|\*\*)?\]?
    (?P<sign>(?::\ ?(?:str|string|String|&str))?[ \t]{0,20}(?::=|=>|=(?!=))[ \t]{0,20}
      |[ \t]{0,20}:(?:\*\*)?[ \t]{0,20}
      |(?:\ (?:for|of|on)(?:\ [\w.@-]{1,40}){1,4}?)?(?P<prose>\ (?:is|was|to):?\ |:\ )|\ )
    (?:[bru]?(?P<quote>\\?["'`])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){1,2000}+)(?P=quote)
      |["'`]?(?P<bare>[^\s"'`]{1,%d}+))"""
    % _JUDGED,
    re.VERBOSE | re.IGNORECASE,
)
_STAND_IN = re.compile(
    rb"""\[REDACTED.*|\$\{.*|\$\(.*|\$[A-Za-z_]+|\{.*\}|\{\{.*|<.*>|%\(?\w*\)?s|%\w+%|[x*.#_-]+|\W{1,3}
    |your[_-][a-z_-]+|[a-z_-]+[_-]here|none|null|nil|true|false|undefined|str|string|bytes|bool|boolean|int|any|text
    |required|optional|value|await|new|self|this|not|lambda|u?int\d+(?:array)?|(?:bytes|base|sha|oauth|argon|pbkdf)\d{1,3}""",
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(rb"[(\[{*&!-]*[A-Za-z_][\w.]*(?:[(\[<].*|\.[A-Za-z_]+\W*)|[(\[{].*")
_PATH = re.compile(rb"(?:\.\.?|~|/(?:home|Users|root|etc|var|tmp|run|opt|srv|usr|path|app|mnt|private))/\S*")
_IDENTIFIER = re.compile(rb"[A-Za-z_-]+")
_NEXT_FIELD = re.compile(rb"[&;,][A-Za-z_ ]+=|\\n")


def find(data: bytes) -> Iterator[Span]:
    lower = data.lower()
    for label, needles, pattern in _SHAPES:
        if any(map(lower.__contains__, needles)):
            for found in pattern.finditer(data):
                if not _STAND_IN.fullmatch(found[pattern.groups]):
                    yield Span(*found.span(pattern.groups), label)
    done = 0
    for name in _NAME.finditer(lower):
        given = _GIVEN.match(data, name.end()) if name.start() >= done else None
        if given and (span := _secret_given(data, name, given)):
            done = span.end
            yield span


def given_to(name: str, value: str) -> Span | None:
    """Return a span if the name of a field shows that its value is a secret, and otherwise None."""
    start = len(name.encode()) + 2
    found = find(f'{name}="{value}"'.encode()) if _NAME.search(name.lower().encode()) else ()
    return next((span for span in found if span.start == start), None)


class _Assignment(NamedTuple):
    """A value that is given to a name such as `password`, `token` or `key`."""

    word: bytes
    """The word in the name that suggests a secret, in lower case."""
    is_upper: bool
    """True if that word is written in capitals."""
    before: bytes
    """The text just before the word, in lower case."""
    sign: bytes
    """What stands between the name and the value, such as `=`, `: ` or ` is `."""
    is_prose: bool
    is_quoted: bool
    value: bytes
    after: bytes
    """The one character after the value."""

    @property
    def label(self) -> str:
        word = self.word
        return "PASSWORD" if word.startswith(b"p") else "API_KEY" if word == b"key" else word.decode().upper()

    @property
    def is_option(self) -> bool:
        """Return whether the name is a command-line option, such as `--password`."""
        return bool(re.search(rb"(?<![\w-])--[\w-]*\Z", self.before))

    @property
    def is_word(self) -> bool:
        """Return whether the value has only letters, dashes and underscores."""
        return bool(_IDENTIFIER.fullmatch(self.value))

    @property
    def is_mixed(self) -> bool:
        """Return whether the value has both letters and digits, and no space."""
        value = self.value
        return b" " not in value and bool(re.search(rb"[0-9]", value) and re.search(rb"[A-Za-z]", value))


def _secret_given(data: bytes, name: re.Match[bytes], given: re.Match[bytes]) -> Span | None:
    """Return the span of the value that is given to a name, if that value is a secret.

    This tells `password=hunter2` from `password=password`, `token = next(tokens)` and `the password is wrong`.
    """
    word, before = name[0], name.string[max(0, name.start() - 24) : name.start()]
    sign, is_quoted, is_upper = given["sign"], bool(given["quoted"]), data[name.start() : name.end()].isupper()
    start, value = given.start("quoted" if is_quoted else "bare"), given["quoted"] or given["bare"]
    if _STAND_IN.fullmatch(value) or _PATH.fullmatch(value) or (word in (b"pass", b"auth") and before[-1:].isalpha()):
        return None
    if not is_quoted:
        value = _bare_value(value, may_be_setting=sign == b"=" and is_upper)
    if len(value) < 3 or _STAND_IN.fullmatch(value):
        return None
    end = start + len(value)
    assignment = _Assignment(word, is_upper, before, sign, bool(given["prose"]), is_quoted, value, data[end : end + 1])
    if not _is_secret(assignment):
        return None
    # Only the start of a long value is judged, so that the time for each name is bounded.
    rest = _UNBROKEN.match(data, end) if len(value) > _JUDGED - 10 else None
    return Span(start, rest.end() if rest else end, assignment.label)


def _bare_value(text: bytes, may_be_setting: bool) -> bytes:
    """Return an unquoted value without what follows it, or nothing if it is code, such as a call or an attribute."""
    value = _NEXT_FIELD.split(text)[0]
    is_setting = may_be_setting and b"(" not in value and b"[" not in value
    if _CODE.fullmatch(value) and not is_setting and not _looks_random(value.partition(b"(")[0].partition(b"[")[0]):
        return b""
    return value.rstrip(b".,;:)]}\\")


def _is_secret(given: _Assignment) -> bool:
    word, value = given.word, given.value
    if word in (b"auth", b"key") and not _KEY_KINDS.search(given.before):
        # Most keys are no secrets, and one in hex digits is usually a hash or an id.
        is_variable = given.before.endswith(b"_") and given.is_upper
        return given.sign != b" " and _looks_random(value) and (is_variable or not re.fullmatch(rb"[0-9a-f-]+", value))
    if _looks_random(value):
        return True
    is_like_password = given.is_mixed and len(value) >= 6
    if given.sign == b" " and not given.is_option:
        return word == b"password" and (is_like_password or (given.is_quoted and b" " not in value))
    if given.is_prose:
        return is_like_password or (given.is_quoted and given.label == "PASSWORD")
    return not _repeats_name(given) and _is_secret_in_code(given)


def _repeats_name(given: _Assignment) -> bool:
    """Return whether the value only repeats the name, as in `password=password1` or `token: next_token`."""
    word, value = given.word, given.value.lower()
    if value.rstrip(b"0123456789") == word and len(value) <= len(word) + 1:
        return True
    return given.is_word and word in value and not given.is_quoted and given.sign != b"="


def _is_secret_in_code(given: _Assignment) -> bool:
    """Judge a value that does not look random, and that is given in code, in settings or on a command line."""
    value, label = given.value, given.label
    if value.isdigit() and label != "PASSWORD":
        return len(value) >= 8
    if given.is_quoted:
        is_likely = label in ("PASSWORD", "SECRET") or (len(value) >= 8 and b" " not in value)
        return is_likely and not value.endswith((b" ", b":"))
    if given.sign == b"=" or given.is_option:
        return not given.is_word or given.after not in (b",", b")")
    if given.is_word:
        is_likely = label in ("PASSWORD", "SECRET") or len(value) >= 16
        return is_likely and b"_" not in value and given.after in (b"", b"\n", b"\r")
    return len(value) >= 6 and (given.is_mixed or label == "PASSWORD")


def _looks_random(value: bytes) -> bool:
    """Return whether a value is long, and changes between letters, digits and cases more often than any name does."""
    if len(value) < 16 or not re.fullmatch(rb"[\w.+/=~-]+", value):
        return False
    return len(re.findall(rb"[0-9][A-Za-z]|[A-Za-z][0-9]|[a-z][A-Z](?![a-z]{2})", value[:64])) >= 4
