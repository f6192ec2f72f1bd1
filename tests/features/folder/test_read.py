import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.features.exchange.folder import read, stanzas, values, write
from gitdocs.features.exchange.folder.dates import moment
from gitdocs.features.exchange.folder.values import Value
from gitdocs.model.errors import TdocsError

META = """\
hash: 1234567e8901
fm_hash:
current_path: ./docs/a #1.md
type: spec
lifecycle: W
tags: api, v2
created: 2025-01-15T10:30:00Z
paths:
  - path: ./docs/a #1.md
    seen: 2025-01-15T10:30:00Z

summary: "Fast" mode: see #3
note: First line
Warning: the second

todo:
- Ask: who: why
- Ship
links:
https://example.com/a
why_so: Because.
  - path: old.md
    seen: 2025-01-16T10:30:00Z
"""
NOTES = """\
hash: 1234567e8901
related:
  - abc456: FLOW.md (depends on this)
sections:
  - heading: "Use"
    note: |
      One.
      Two.
    lines: [45, 67]
"""
FILES = {"db/1234567e8901.meta": META, "db/1234567e8901.notes": NOTES, "db/1234567e8901.tags": "api\nauth\n"}
FILES |= {"index.json": '{"version": "1.0", "by_hash": {"1234567e8901": {"path": "b.md"}}}', "paths.json": "{}"}


def parsed(folder, files):
    (folder / "db").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    (found,) = read.read(str(folder), lambda *_: None)
    return found.sha256, found.paths, found.created, found.card.fields, [(n.selector, n.fields) for n in found.notes]


EXPECTED = (
    "1234567e8901",
    ["./docs/a #1.md", "b.md", "old.md"],
    "2025-01-15T10:30:00Z",
    {
        "type": "spec",
        "lifecycle": "W",
        "tags": ("api", "v2", "auth"),
        "summary": '"Fast" mode: see #3',
        "todo": ("Ask: who: why", "Ship"),
        "links": ("https://example.com/a",),
        "related": ("abc456: FLOW.md (depends on this)",),
    },
    [
        ("", {"text": "First line\nWarning: the second"}),
        ("", {"text": "why_so: Because."}),
        ("#Use", {"text": "One.\nTwo."}),
    ],
)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("  ", "\t"),
        lambda text: "\n\n" + text.rstrip("\n"),
        lambda text: text.replace("1234567e8901", "1234567E8901").replace("type:", "Type :"),
        lambda text: text.replace("hash: 1234567e8901", "---\n# About\nhash: '1234567e8901'  # short"),
        lambda text: text.replace("api, v2", "[api, v2]").replace("[45, 67]", "45-67").replace("W\n", "W  # now\n"),
        lambda text: text.replace("api, v2", "\n  - api\n  - v2").replace("api\nauth", "api, auth,"),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    assert parsed(tmp_path, {name: saved(text) for name, text in FILES.items()}) == EXPECTED


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-01-15 10:30", "2025-01-15T11:30:00.5+01:00", "2025/01/15 10:30:00", "15.01.2025 10:30", "1736937000",
        "01/15/2025 10:30 AM", "15/01/2025 10:30", "Jan 15, 2025 10:30", "Wed, 15 Jan 2025 05:30:00 -0500",
        "Wed Jan 15 10:30:00 UTC 2025", "1736937000000", "2025-01-15t10:30:00z",
    ],
)  # fmt: skip
def test_dates(spelling):
    assert moment(Value(1, spelling), "created") == "2025-01-15T10:30:00Z"


@pytest.mark.parametrize("spelling", ["01/02/2025", "Jan 2025", "10:30", "soon", "2025-01-15 10:30 CST", "2025-02-30"])
def test_dates_that_are_not_guessed(spelling):
    with pytest.raises(TdocsError, match=f"line 7: '{spelling}'"):
        moment(Value(7, spelling), "created")


@pytest.mark.parametrize(
    ("reader", "source", "error"),
    [
        (values.load, "a: 1\nb: 2\na: 3\n", "line 3: 'a' is given twice"),
        (values.load, "a: &x [1]\nb: *x\n", "line 1: YAML takes a value"),
        (values.load, "a:\n  - !important thing\n", "line 2: YAML takes a value"),
        (values.load, "a: " + "[" * 100_000, "line 1: .*nest"),
        (values.load, "a: " + "[" * 20 + "]" * 20, "line 1: the values are nested"),
        (values.load, "a: 1\n---\nb: 2\n", "line 3: a second YAML document"),
        (values.load, "a: 1\nb: \x07\n", "line 2: YAML allows no control"),
        (values.load, "a: 1\nb:\xa02\nc: 3\n", "line 2: a no-break space"),
        (stanzas.read, "type: a\ntype: b\n", "line 2: 'type' is given twice"),
        (stanzas.read, "type: a\nstray words\n", "line 2: 'stray words' is no field"),
        (stanzas.read, "note: a\n<<<<<<< HEAD\n", "line 2: a merge conflict"),
    ],
    ids=range(11),
)
def test_nothing_is_dropped_silently(reader, source, error):
    with pytest.raises(TdocsError, match=error):
        reader(source)


def test_repeated_notes_and_lists_in_a_meta_are_joined():
    found = stanzas.read("note: a\ntodo: b\ntype: c\nnote: d\ntodo:\n- e\ntype: c\nnote:\n")
    assert (found["note"].data, values.texts(found["todo"], "todo"), found["type"].data) == ("a\n\nd", ["b", "e"], "c")


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(read, "MAX_FILE_BYTES", 200)
    with pytest.raises(TdocsError, match=r"\.meta is larger than"):
        parsed(tmp_path, FILES)
    monkeypatch.setattr(read, "MAX_FILES", 2)
    with pytest.raises(TdocsError, match="holds more than 2 files"):
        parsed(tmp_path, FILES)


TEXTS = st.text(st.sampled_from("\n\r\t #:-'\"|>[]{}~&*!\\,a1.\x85\u2028\ufeffé") | st.characters(codec="utf-8"))


@given(TEXTS, st.lists(TEXTS, max_size=3))
def test_any_text_is_read_back_as_it_was_written(text, items):
    found = values.fields(values.load(values.dump({"note": text, "todo": items, "last": text})), "it")
    assert (found["note"].data, [item.data for item in found["todo"].data], found["last"].data) == (text, items, text)
    found = stanzas.read(write.meta({"current_path": text, "tags": text}, [(text, "2025-01-01")]))
    assert found["current_path"].data == found["tags"].data == found["paths"].data[0].data == text


PIECES = st.sampled_from([*"\n\t:-[]{}'\"|>#&*? ", "\n  ", "\n- ", "\nnote: ", "\nnotes:", "\ncards: ", "\npaths: "])
DAMAGE = st.tuples(st.integers(0, 400), st.integers(0, 12), PIECES.map(str.encode) | st.binary(max_size=3))


@settings(max_examples=400)
@given(st.sampled_from(sorted(FILES)), st.lists(DAMAGE, min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_named_with_its_line(tmp_path, name, damage):
    data = FILES[name].encode()
    for start, length, piece in damage:
        start %= len(data) + 1
        data = data[:start] + piece + data[start + length :]
    try:
        outcome = parsed(tmp_path, FILES | {name: data})[0]
    except TdocsError as error:
        outcome = error.message
    assert re.match(r"[0-9a-f]+\Z|.*(\.meta|\.notes|\.tags|\.json)(, line \d+: |: the format has)", outcome), outcome
