import pytest

from gitdocs.cli.forms import read_batch, read_form
from gitdocs.features.notes.card_changes import CardChanges
from gitdocs.features.notes.writing import Annotation
from gitdocs.model.errors import TdocsError

GUIDE = "# Guide\n\n## Use\n\nRun it.\n"


@pytest.fixture
def editing(repo, tmp_path, monkeypatch):
    """Sets an editor that runs a sed script on the form."""
    repo.commit({"guide.md": GUIDE, "other.md": "# Other\n"})

    def set_editor(script):
        (tmp_path / "script").write_text(script)
        monkeypatch.setenv("GIT_EDITOR", f"sed -i.old -f {tmp_path / 'script'}")

    return set_editor


def test_a_form_is_read_as_text():
    form = (
        "Text: |\n  no\ntype: 12 # a comment\nsummary: Fixes #12\ntags: a, b\ntodo:\n- Ask: why\n- #3 next\nlinks: ~\n"
    )
    card = CardChanges("12", None, "Fixes #12", ["a", "b"], ["Ask: why", "#3 next"], [], replace=True)
    assert read_form(form, "a.md", False) == [Annotation("a.md", "no", (), card)]


def test_sections_become_notes_of_their_own():
    form = "sections:\n- heading: Use\n  note: One\n  tags: [a]\n  private: yes\n- lines: [3, 5]\n  note: Two\n"
    assert read_form(form, "a.md", False) == [
        Annotation("a.md#Use", "One", ("a",), None, True, "line 2"),
        Annotation("a.md:3-5", "Two", (), None, False, "line 6"),
    ]


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ("type: a\nsumary: b\n", "line 2: unknown field 'sumary'\nhint: did you mean summary"),
        ("text: a\ntext: b\n", "line 2: 'text' is given twice"),
        ("text: a\nnote: b\n", "line 2: 'note' is given twice"),
        ("text: a: b\n", "line 1: mapping values are not allowed"),
        ("summary: [a, b]\n", "line 1: 'summary' must be a text"),
        ("just words\n", "line 1: the form must be made of"),
    ],
)
def test_bad_forms(form, error):
    with pytest.raises(TdocsError, match=error):
        read_form(form, "a.md", False)


def test_the_editor_writes_a_note_and_a_card_and_keeps_the_rest(repo, editing):
    repo.text("annotate", "guide.md", "--summary", "One: 'two'\nthree #4", "--todo", "no", "--related", "other.md")
    editing("s/^  $/  A note./\ns/^lifecycle:/& stable/\ns/$/\r/\n")
    repo.text("annotate", "guide.md")
    card, note = sorted(repo.notes(), key=lambda note: note["text"] or "")
    assert note["text"] == "A note."
    assert (card["lifecycle"], card["summary"]) == ("S", "One: 'two'\nthree #4")
    assert (card["todo"], card["related"]) == (["no"], ["other.md"])


def test_an_unchanged_form_saves_nothing(repo, editing):
    editing("")
    assert repo.text("annotate", "guide.md") == "Nothing to save.\n"


def test_text_that_cannot_be_used_is_not_lost(repo, editing):
    editing("s/^  $/  Long thoughts./\ns/^lifecycle:/& someday/\n")
    error = repo.error("annotate", "guide.md")
    with open(error.rpartition("your text is in ")[2].strip()) as file:
        assert "Long thoughts." in file.read()
    assert repo.notes() == []


def test_a_failing_editor_writes_nothing(repo, editing, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", "false")
    assert "the editor 'false' failed" in repo.error("annotate", "guide.md")


def test_batches_and_note_files_as_people_save_them(repo, editing):
    batch = (
        '\ufeff{"target": "guide.md", "text": "a\u2028b"}\r\n\r\n {"Target": "guide.md", "TEXT": "c", "tags": "x, y"}'
    )
    repo.text("annotate", "--batch", stdin=batch)
    repo.text("annotate", "guide.md", "-F", "-", stdin="\ufeff\r\nd\r\ne\rf\r\n\r\n")
    assert repo.texts() == ["a\u2028b", "c", "d\ne\nf"]
    assert len(repo.notes("--tag", "y")) == 1


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ('{"target": "a", "txet": "b"}', "line 2: .*unknown field `txet`"),
        ('{"text": "b"}', "line 2: .*`target`"),
        ('{"target": "a", "text": "b", "text": "c"}', "line 2: 'text' is given twice"),
        ('{"target": "a", "text": "\\ud800"}', "line 2: "),
        ("[1]", "line 2: "),
        ("{", "line 2: "),
    ],
)
def test_bad_batches(line, error):
    with pytest.raises(TdocsError, match=error):
        read_batch(['{"target": "a", "text": "b"}', line], False)
