"""The secrets that the scanner lets through: those known by what stands beside them, and tokens that were mangled."""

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
    """The secret is its group, if it has one."""


def _shape(label: str, needles: str, pattern: str) -> _Shape:
    return _Shape(label, tuple(needles.encode().split(b"|")), re.compile(pattern.encode()))


def _prefixed(label: str, prefixes: str, rest: str) -> _Shape:
    """The prefix starts a word, or follows an escape such as `\\n`."""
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
    """Whether the name of a field says that its value is a secret."""
    start = len(name.encode()) + 2
    found = find(f'{name}="{value}"'.encode()) if _NAME.search(name.lower().encode()) else ()
    return next((span for span in found if span.start == start), None)


def _secret_given(data: bytes, name: re.Match[bytes], given: re.Match[bytes]) -> Span | None:
    """Tells `password=hunter2` from `password=password`, `token = next(tokens)` and `the password is wrong`."""
    word, before = name[0], name.string[max(0, name.start() - 24) : name.start()]
    sign, is_quoted = given["sign"], bool(given["quoted"])
    start, value = given.start("quoted" if is_quoted else "bare"), given["quoted"] or given["bare"]
    if _STAND_IN.fullmatch(value) or _PATH.fullmatch(value) or (word in (b"pass", b"auth") and before[-1:].isalpha()):
        return None
    if not is_quoted:
        value = _NEXT_FIELD.split(value)[0]
        is_setting = (
            sign == b"=" and data[name.start() : name.end()].isupper() and b"(" not in value and b"[" not in value
        )
        if _CODE.fullmatch(value) and not is_setting and not _looks_random(value.partition(b"(")[0].partition(b"[")[0]):
            return None
        value = value.rstrip(b".,;:)]}\\")
    if len(value) < 3 or _STAND_IN.fullmatch(value):
        return None

    label = "PASSWORD" if word[0] == ord("p") else "API_KEY" if word == b"key" else word.decode().upper()
    is_option = bool(re.search(rb"(?<![\w-])--[\w-]*\Z", before))
    is_word = bool(_IDENTIFIER.fullmatch(value))
    is_mixed = b" " not in value and bool(re.search(rb"[0-9]", value) and re.search(rb"[A-Za-z]", value))
    after = data[start + len(value) : start + len(value) + 1]
    if word in (b"auth", b"key") and not _KEY_KINDS.search(before):
        is_variable = before.endswith(b"_") and data[name.start() : name.end()].isupper()
        secret = sign != b" " and _looks_random(value) and (is_variable or not re.fullmatch(rb"[0-9a-f-]+", value))
    elif _looks_random(value):
        secret = True
    elif sign == b" " and not is_option:
        secret = word == b"password" and ((is_mixed and len(value) >= 6) or (is_quoted and b" " not in value))
    elif given["prose"]:
        secret = (is_mixed and len(value) >= 6) or (is_quoted and label == "PASSWORD")
    elif (value.lower().rstrip(b"0123456789") == word and len(value) <= len(word) + 1) or (
        is_word and word in value.lower() and not is_quoted and sign != b"="
    ):
        secret = False
    elif value.isdigit() and label != "PASSWORD":
        secret = len(value) >= 8
    elif is_quoted:
        secret = label in ("PASSWORD", "SECRET") or (len(value) >= 8 and b" " not in value)
        secret = secret and not value.endswith((b" ", b":"))
    elif sign == b"=" or is_option:
        secret = not is_word or after not in (b",", b")")
    elif is_word:
        secret = (
            (label in ("PASSWORD", "SECRET") or len(value) >= 16) and b"_" not in value and after in (b"", b"\n", b"\r")
        )
    else:
        secret = len(value) >= 6 and (is_mixed or label == "PASSWORD")
    end = start + len(value)
    # Only the start of a long value is judged, so that the time for each name is bounded.
    rest = _UNBROKEN.match(data, end) if secret and len(value) > _JUDGED - 10 else None
    return Span(start, rest.end() if rest else end, label) if secret else None


def _looks_random(value: bytes) -> bool:
    """Long, and changing between letters and digits, or between cases, more often than any name does."""
    if len(value) < 16 or not re.fullmatch(rb"[\w.+/=~-]+", value):
        return False
    return len(re.findall(rb"[0-9][A-Za-z]|[A-Za-z][0-9]|[a-z][A-Z](?![a-z]{2})", value[:64])) >= 4
