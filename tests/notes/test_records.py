import json

from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack

from gitdocs.model.anchor import Anchor
from gitdocs.notes import records
from gitdocs.notes.fold import StoredNote, fold, outdated
from gitdocs.notes.records import ANCHOR, KEPT, REMOVED, Removal

NOTE = "0" * 16
PLACE = Anchor(target="a.py", path="a.py", blob="1" * 40, sha256="2", kind="file", lines=(1, 2), fingerprint="3")
FIRST = records.make(NOTE, ANCHOR, PLACE, "A", "2026", id=NOTE)
TEXT = records.make(NOTE, "text", "words", "A", "2026")

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from([10**30, -(10**30)])
    | st.floats()
    | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(Anchor.__struct_fields__), inner),
    max_leaves=4,
)


def survives(line):
    """Whatever can be read can be folded and cached."""
    record = records.parse(line)
    entry = fold([FIRST, TEXT, record], private=False) if record else None
    assert entry is None or msgpack.decode(msgpack.encode(entry), type=StoredNote) == entry


@given(st.sampled_from([FIRST, TEXT]), st.sampled_from(list(json.loads(TEXT.line))), values)
def test_any_value_in_any_key_of_a_record(record, key, value):
    survives(json.dumps(json.loads(record.line) | {key: value}).encode())


@given(values)
def test_any_value_in_any_key_of_an_anchor(value):
    line = json.loads(FIRST.line)
    for key in Anchor.__struct_fields__:
        survives(json.dumps(line | {"id": "1" * 16, "value": line["value"] | {key: value}}).encode())


@given(st.integers(0, len(FIRST.line)), st.integers(0, 9), st.binary(max_size=9))
def test_any_bytes_in_a_line(at, length, noise):
    survives(FIRST.line[:at] + noise + FIRST.line[at + length :])


@given(st.text())
def test_any_text_is_one_line_and_reads_back(text):
    record = records.make(NOTE, "text", text, text, "2026")
    assert records.parse_all(records.split(records.join([record.line]))) == [record]


def test_a_body_saved_on_windows_has_the_same_lines():
    assert records.split(b"\xef\xbb\xbf" + FIRST.line + b"\r\n\r\n" + TEXT.line) == {FIRST.line, TEXT.line}


@st.composite
def histories(draw):
    """Edits and removals of one note, each by someone who had seen some of those before."""
    made = [TEXT]
    for number in range(draw(st.integers(0, 6))):
        field = draw(st.sampled_from(["text", "text", "tags", REMOVED, KEPT]))
        seen = draw(st.lists(st.sampled_from(made), max_size=4))
        seen = [it for it in seen if field == REMOVED or it.field == (REMOVED if field == KEPT else field)]
        value = {"text": str(number), "tags": (str(number),), REMOVED: Removal(), KEPT: True}[field]
        time = draw(st.sampled_from(["1970", "2026", "2100"]))
        made.append(records.make(NOTE, field, value, "A", time, records.ids_with_past(seen), f"{number + 1:016x}"))
    return [FIRST, *made]


def said(entry):
    return entry and (entry.text, entry.tags, entry.conflicts)


@given(histories(), st.randoms())
def test_a_note_depends_on_the_set_of_its_records_alone(history, random):
    assert fold(random.sample(history, len(history)), private=False) == fold(history, private=False)


@given(histories())
def test_leaving_outdated_records_out_of_a_push_changes_nothing(history):
    dead = outdated(history)
    assert said(fold([it for it in history if it not in dead], private=False)) == said(fold(history, private=False))
