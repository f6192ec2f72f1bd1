"""Who did what to a note: in show, diff, pull and activity, and from a fork."""

import pytest

from tests.clone import Clone
from tests.promises.probes import LOGIN, remote_of

CHANGED = LOGIN.replace("check(", "verify(")


def said(events):
    return [(it["event"], it["author"][0], it["before"], it["after"]) for it in events]


@pytest.fixture
def note(team):
    """A has written a note, and B has it on a topic branch that changes its target."""
    first, second = team
    note = first.annotate("auth.py::login", "Constant time.")
    first.text("push")
    second.text("pull")
    second.git("checkout", "-qb", "topic")
    second.commit({"auth.py": CHANGED})
    return note


def test_every_change_bears_its_own_name(team, note):
    first, second = team
    second.text("edit", note, "-m", "Any time.")
    second.text("confirm", note)
    second.text("rm", note)
    second.text("restore", note)
    expected = [
        ("written", "A", None, "Constant time."),
        ("edited", "B", "Constant time.", "Any time."),
        ("confirmed", "B", None, "Any time."),
        ("removed", "B", "Any time.", None),
        ("restored", "B", None, "Any time."),
    ]
    shown = second.json("show", note)
    assert said(shown["events"]) == said(second.json("activity")["events"])[::-1] == expected
    assert [shown["notes"][0][key]["author"][0] for key in ("edited", "confirmed")] == ["B", "B"]
    assert "reworded by B" in second.text("show", "auth.py")
    assert "Constant time." in second.text("show", note)
    assert said(second.json("diff", "main...topic")["note_events"]) == expected[1:]
    assert "+Any time." in second.text("diff", "main...topic", "--format", "markdown")
    second.text("push")
    assert said(first.json("pull")["events"]) == expected[1:]
    assert (first.note(note)["edited"], first.json("pull")["events"]) == (None, [])
    assert said(first.json("activity", "--at", "main")["events"]) == expected[:1]
    assert first.json("activity", "--since", "2999-01-01")["events"] == []


@pytest.mark.parametrize("options", [(), ("--everywhere",)])
def test_a_removal_from_the_base_is_shown_with_the_changed_code(team, note, options):
    second = team[1]
    second.git("checkout", "-q", "main")
    second.text("rm", note, *options)
    assert said(second.json("diff", "main...topic")["note_events"]) == [("removed", "B", "Constant time.", None)]
    assert "**removed**" in second.text("diff", "main...topic", "--format", "markdown")
    second.commit({"other.py": "LIMIT = 1\n"})
    assert second.json("diff", "HEAD~1")["note_events"] == []


def test_a_comment_leaves_out_the_events_of_private_notes(team, note):
    second = team[1]
    second.annotate("auth.py::login", "hunter2", "--private")
    assert said(second.json("diff", "main")["note_events"]) == [("written", "B", None, "hunter2")]
    assert "hunter2" not in second.text("diff", "main", "--format", "markdown")


@pytest.fixture
def fork(team, note, tmp_path):
    """B shares notes with a fork of their own, and A has B's branch checked out."""
    first, second = team
    fork = Clone.init(tmp_path / "fork.git", "--bare")
    second.git("remote", "set-url", "origin", str(fork.path))
    first.git("fetch", "-q", str(second.path), "topic:topic")
    first.git("checkout", "-q", "topic")
    return str(fork.path)


def test_a_fork_is_read_and_not_stored(team, note, fork):
    first, second = team
    second.text("edit", note, "-m", "Any time.")
    second.text("confirm", note)
    second.text("push", "origin")
    first.text("check", "--since", "main", status=1)
    refs = first.git("for-each-ref")
    first.text("check", "--since", "main", "--from", fork)
    diff = first.json("diff", "main...topic", "--from", fork)
    assert [it["event"] for it in diff["note_events"]] == ["edited", "confirmed"]
    assert [(it["text"], it["state"]) for it in diff["notes"]] == [("Any time.", "fresh")]
    assert first.json("pull", fork, "--dry-run")["events"] == diff["note_events"]
    assert (first.git("for-each-ref"), first.where(note)[0]) == (refs, "stale")
    assert first.json("pull", fork)["events"] == diff["note_events"]
    assert (first.texts(), first.json("push")["sent"]) == (["Any time."], 1)
    assert "unknown remote" in first.error("check", "--from", "frok")


@pytest.mark.parametrize("options", [("--purge",), ("--everywhere",), ()])
@pytest.mark.parametrize("named", [False, True])
def test_a_stranger_cannot_remove_a_note_from_main_unasked(team, note, fork, options, named):
    first, second = team
    second.git("checkout", "-q", "main")
    second.text("rm", note, *options)
    second.text("push", "origin")
    if named:
        first.git("remote", "add", "fork", fork)
    source = "fork" if named else fork
    first.text("check", "--from", source, status=1)
    for _ in range(2):
        assert [it["event"] for it in first.json("pull", source)["refused"]] == ["removed"]
    first.text("push")
    assert (first.texts(), remote_of(first).texts()) == (["Constant time."],) * 2
    first.text("pull", source, "--allow-removals")
    assert first.texts() == []


def test_a_stranger_removes_a_note_from_their_own_version(team, note, fork):
    first, second = team
    second.text("rm", note)
    second.text("push", "origin")
    first.text("check", "--from", fork)
    assert [it["event"] for it in first.json("diff", "main", "--from", fork)["note_events"]] == ["removed"]
    first.text("pull", fork)
    assert (first.notes(), first.where(note, "--at", "main")[0]) == ([], "fresh")


def test_a_restoration_travels_with_the_removal_that_it_answers(team, note, fork):
    first, second = team
    for command in (["rm", note], ["restore", note], ["rm", note, "--everywhere"], ["push", "origin"]):
        second.text(*command)
    first.text("pull", fork)
    assert first.texts() == ["Constant time."]


def test_an_export_leaves_out_words_that_no_branch_shows(team, note, tmp_path):
    second = team[1]
    second.text("edit", note, "-m", "hunter2")
    second.text("edit", note, "-m", "Any time.")
    second.text("export", str(tmp_path / "out"))
    exported = "".join(path.read_text() for path in (tmp_path / "out/db").iterdir())
    assert [text in exported for text in ("hunter2", "Any time.", "Constant time.")] == [False, True, True]


@pytest.mark.parametrize("route", ["reattached", "stale"])
def test_a_stranger_cannot_remove_a_note_from_main_by_way_of_a_new_anchor(team, note, fork, route):
    first, second = team
    second.git("checkout", "-q", "main")
    if route == "stale":
        first.git("push", "-q", "origin", "topic:main")
        second.git("merge", "-q", "topic")
    else:
        second.text("resolve", note, "--to", "auth.py")
    second.text("rm", note)
    second.text("push", "origin")
    assert [it["event"] for it in first.json("pull", fork)["refused"]] == ["removed"]
    assert [it["text"] for it in first.notes("--at", "origin/main")] == ["Constant time."]


def test_a_large_pull_names_its_authors(team):
    first, second = team
    first.text("annotate", "--batch", stdin='{"target": "auth.py", "text": "x"}\n' * 30)
    first.text("push")
    assert "A wrote or changed 30" in second.text("pull")
