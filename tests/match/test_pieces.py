"""Reading a text in pieces gives the values that reading it whole gives.

Notes store fingerprints and sketches, so the formulas here are those of release 0.1.0 and must not change.
"""

import re
from collections import Counter
from contextlib import contextmanager
from hashlib import sha256
from itertools import pairwise
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.git import lines as line_diff
from gitdocs.match import anchors, descriptions, hashes, ranges, similarity
from gitdocs.model import pieces
from gitdocs.model.outline import Entity
from gitdocs.model.version import NO_GRAMMAR, Version

BOM = b"\xef\xbb\xbf"
PARTS = [*(part.encode() for part in "a b cd _ 1 , , ) ] } ( # - ``` é 限 — 😀".split()), BOM, b"\xff", b"\xe9\x99"]  # noqa: SIM905
texts = st.lists(st.sampled_from([*PARTS, b" ", b" ", b"\t", b"\n", b"\n", b"\r\n"]), max_size=60).map(b"".join)
few_lines = st.lists(st.sampled_from([b"", b"a", b"a", b" b", *(b"c%d d" % n for n in range(8))]), max_size=30)
documents = few_lines.map(b"\n".join)
sizes = st.sampled_from([1, 2, 3, 7, 1000])
thorough = settings(max_examples=300, deadline=None)


@contextmanager
def small_limits(size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_SIZE", size)
        patch.setattr(pieces, "_STRIDE", size)
        yield patch


def version_of(text):
    return Version("a.txt", "", NO_GRAMMAR, lambda _: text)


def words(text):
    return re.findall(r"[^\W\u2e80-\ud7af]+|\w", text.decode("utf-8", "replace"))


def features(found):
    return {*found, *map(" ".join, pairwise(found))}


def hashed(found):
    return {crc32(feature.encode()) & 0xFFFF for feature in found}


def sketch(found):
    return "".join(f"{value:04x}" for value in sorted(hashed(found))[:64])


def trimmed(text):
    lines = text.removeprefix(BOM).split(b"\n")
    return [line.strip() for line in (lines if lines[-1] else lines[:-1])]


def of_lines(lines):
    return sha256(b"".join(line + b"\n" for line in lines)).hexdigest()[:12]


def cut(text, first, last):
    return b"".join(re.findall(rb"[^\n]*\n|[^\n]+", text)[first - 1 : last])


@thorough
@given(texts, sizes, sizes, st.integers(1, 4), st.integers(0, 9))
def test_a_range_has_the_stored_fingerprint_and_sketches(text, size, most, first, more):
    version, span = version_of(text), (first, first + more)
    code = cut(text, *span).strip() or cut(text, *span)
    tokens = b" ".join(re.findall(rb"[\w\x80-\xff]+|\S", code.removeprefix(BOM)))
    around = cut(text, max(1, first - 3), first - 1) + cut(text, span[1] + 1, span[1] + 3)
    with small_limits(size) as patch:
        patch.setattr(similarity, "MOST_DISTINCT", most)
        spot = version.spot(lines=span)
        assert descriptions.fingerprint(version, spot) == sha256(re.sub(rb", (?=[)\]}])", b"", tokens)).hexdigest()[:16]
        assert similarity.sketch(descriptions.features(version, spot)) == sketch(features(words(code)))
        assert similarity.sketch(descriptions.surroundings(version, span)) == sketch(features(words(around)))


@thorough
@given(texts, sizes, sizes)
def test_a_file_has_the_stored_hashes_and_sketch(text, size, most):
    version, lines = version_of(text), trimmed(text)
    structure = [line for line in lines if re.match(rb"#{1,6} |```|[-*] ", line)]
    with small_limits(size) as patch:
        patch.setattr(similarity, "MOST_DISTINCT", most)
        assert descriptions.fingerprint(version, version.spot()) == of_lines(lines)
        assert hashes.semantic_hash(text, []) == (of_lines(structure) if structure else None)
        assert hashes.semantic_hash(text, ["a", "é"]) == of_lines([b"a", "é".encode()])
        expected = sketch(line.decode("utf-8", "replace") for line in lines if line)
        assert similarity.sketch(descriptions.features(version, version.spot())) == expected


@thorough
@given(texts, texts, st.sampled_from(["a", "a b a", "限"]), sizes)
def test_an_entity_has_the_stored_features(head, rest, name, size):
    entity = Entity("function", name, name, -1, 1, 1, 1, 0, len(head + rest), len(head), 0, 0, 0, 0, 0)
    header, body = words(head), words(rest)
    for word in words(name.encode()):
        if word in (declared := header if head else body):
            declared.remove(word)
    with small_limits(size):
        assert similarity.entity_features(version_of(head + rest), entity) == features(header + body)


def test_a_text_with_more_features_than_are_kept_has_the_stored_sketch():
    text = b" ".join(b"w%x" % (n * n) for n in range(450_000))
    found = similarity.text_features(text)
    assert len(found) < 1.5 * similarity.MOST_DISTINCT
    assert similarity.hashed(found) == hashed(features(words(text)))


@thorough
@given(documents, documents, sizes)
def test_lines_are_counted_as_in_one_table(old, new, size):
    before, after = (Counter(filter(None, trimmed(text))) for text in (old, new))
    longest = max(before.total(), after.total())
    one, other = Counter(old.split(b"\n")), Counter(new.split(b"\n"))
    with small_limits(size):
        assert hashes.lines_kept(old, new) == ((before & after).total() / longest if longest else 1)
        changed = similarity.changed_words(old, new)
    assert changed == (set(words(b" ".join(one - other))), set(words(b" ".join(other - one))))


@thorough
@given(documents, documents, sizes, st.sampled_from([2, 3, 8]))
def test_the_hunks_of_a_long_text_lead_to_the_new_text(old, new, size, window):
    before, after, built, position = old.split(b"\n"), new.split(b"\n"), [], 0
    with small_limits(size) as patch:
        patch.setattr(line_diff, "MOST_LINES", 0)
        patch.setattr(line_diff, "WINDOW_LINES", window)
        for hunk in line_diff.text_hunks(old, new):
            built += before[position : hunk.old_start]
            assert len(built) == hunk.new_start
            built += after[hunk.new_start : hunk.new_end]
            position = hunk.old_end
    assert built + before[position:] == after


def test_a_long_text_is_matched_again_after_a_long_insertion():
    old = [b"line %d" % n if n % 3 else b"" for n in range(150_000)]
    new = [b"first", *old[1:50_000], *(b"new %d" % n for n in range(20_000)), *old[50_000:-1], b"last"]
    assert list(line_diff.text_hunks(b"\n".join(old), b"\n".join(new))) == line_diff.hunks(old, new)


@thorough
@given(few_lines.filter(any), documents, documents, st.integers(1, 4))
def test_pasted_lines_are_found_wherever_they_stand(lines, old, rest, length):
    wanted = [line.replace(b" ", b"") for line in lines if line][:length]
    new = b"\n".join([*lines, rest, *lines])
    keys = new.replace(b" ", b"").split(b"\n")
    filled = [number for number, key in enumerate(keys) if key]
    runs = [filled[at : at + len(wanted)] for at in range(len(filled))]
    everywhere = [(run[0] + 1, run[-1] + 1) for run in runs if [keys[line] for line in run] == wanted]
    changes = line_diff.hunks(old.replace(b" ", b"").split(b"\n"), keys)
    added = {line + 1 for hunk in changes for line in range(hunk.new_start, hunk.new_end)}
    assert ranges.pasted(b"\n".join(wanted), None, version_of(new)) == everywhere
    assert ranges.pasted(b"\n".join(wanted), version_of(old), version_of(new)) == [
        (first, last) for first, last in everywhere if added & set(range(first, last + 1))
    ]


@thorough
@given(documents, documents, st.integers(1, 6), sizes)
def test_the_likely_places_of_a_range_have_most_of_its_sketch(noted, text, length, size):
    version, sketched = version_of(text), sketch(features(words(noted)))
    sample = set(similarity.sampled(sketched))
    hits = [sample & hashed(features(words(line))) for line in text.split(b"\n")]
    shared = {at: len(set().union(*hits[at : at + length])) for at in range(version.line_count)}
    chosen = []
    for at in sorted(shared, key=lambda at: -shared[at]):
        if shared[at] >= 0.3 * len(sample) and all(abs(at - other) >= length for other in chosen):
            chosen.append(at)
    with small_limits(size):
        assert anchors._likely_starts(sketched, version, length) == chosen[:4]
