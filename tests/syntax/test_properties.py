"""What holds for every language."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.syntax.error_recovery import recover_outline
from gitdocs.syntax.extract import extract

seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)
fragments = st.sampled_from([b"", b"x", b"\n", b" ", b"(", b"{", b"}", b'"', b"#", b"/*", b"\r", b"\xff", b",", b";"])
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), fragments | st.binary(max_size=8)), max_size=4)


def edited(source, edit):
    share, removed, inserted = edit
    at = int(share * len(source))
    return source[:at] + inserted + source[at + removed :]


def assert_well_formed(outline, source):
    reached = {}
    for index, entity in enumerate(outline.entities):
        assert reached.get(entity.parent, 0) <= entity.start <= entity.body <= entity.end <= len(source)
        assert entity.first <= entity.name_line <= entity.last
        assert entity.first == source.count(b"\n", 0, entity.start) + 1
        assert entity.last == source.count(b"\n", 0, entity.end - 1) + 1
        assert entity.name.endswith(entity.short)
        assert entity.parent < index
        assert entity.parent < 0 or entity.end <= outline.entities[entity.parent].end
        reached[entity.parent], reached[index] = entity.end, entity.start


def described(outline):
    return [(e.name, e.first, e.last, e.own, e.whole, e.layout, e.signature, e.weight) for e in outline.entities]


def test_line_endings_and_a_bom_change_no_entity(sample):
    language, source = sample
    plain, _ = extract(language, source)
    saved, _ = extract(language, b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"))
    assert (described(saved), saved.own) == (described(plain), plain.own)


def test_deleting_an_entity_modifies_no_other(sample):
    language, source = sample
    whole, _ = extract(language, source)
    lines = source.split(b"\n")
    for entity in whole.entities:
        if source[entity.start : entity.end].strip(b",;") != b"\n".join(lines[entity.first - 1 : entity.last]).strip(
            b" \t,;"
        ):
            continue
        rest, _ = extract(language, b"\n".join(lines[: entity.first - 1] + lines[entity.last :]))
        if not rest.damaged:
            assert rest.own == whole.own, entity.name
            assert {other.own for other in rest.entities} <= {other.own for other in whole.entities}, entity.name


@seeded
@given(data=st.data())
def test_rewording_comments_modifies_nothing(sample, data):
    language, source = sample
    before, _ = extract(language, source)
    offsets = memoryview(before.comments).cast("I").tolist()
    word = data.draw(st.text("abc ", max_size=10)).encode()
    for start, end in reversed(list(zip(offsets[::2], offsets[1::2], strict=True))):
        source = source[:start] + re.sub(rb"(?<=\w)\.(?!\w)", word + b"!", source[start:end]) + source[end:]
    after, _ = extract(language, source)
    assert [(e.name, e.own, e.whole) for e in after.entities] == [(e.name, e.own, e.whole) for e in before.entities]
    assert after.own == before.own


@seeded
@given(edits=edits)
def test_any_edit_gives_a_sound_outline_whatever_was_parsed_before(sample, edits):
    language, good = sample
    previous, _ = extract(language, good, "reused")
    source = good
    for number, edit in enumerate(edits):
        source = edited(source, edit)
        outline, _ = extract(language, source, "reused")
        assert outline == extract(language, source, f"fresh {number} {hash(source)}")[0]
        assert_well_formed(outline, source)
        assert_well_formed(recover_outline(previous, good, outline, source), source)


@seeded
@given(source=st.binary(max_size=200))
def test_arbitrary_bytes(sample, source):
    assert_well_formed(extract(sample[0], source)[0], source)
