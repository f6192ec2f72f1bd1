import re

from hypothesis import given
from hypothesis import strategies as st

from gitdocs.match.similarity import changed_words, word_batches


@given(st.text(st.characters(max_codepoint=0x24F)))
def test_words_are_runs_of_letters_and_digits(text):
    assert word_batches(text.encode()) == [re.findall(r"\w+", text)]


def test_scripts_without_spaces_count_each_character():
    assert word_batches("限流 rate_limit".encode()) == [["限", "流", "rate_limit"]]


def test_losing_one_of_two_equal_lines_counts():
    assert changed_words(b"a = f(x)\nb\na = f(x)\n", b"a = f(x)\nb\nc\n") == ({"a", "f", "x"}, {"c"})
