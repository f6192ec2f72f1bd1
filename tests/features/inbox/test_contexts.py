"""A privately saved context outlasts its file."""

import shutil

import pytest

from tests.clone import Clone
from tests.features.inbox.test_inbox import from_ctx, put

PATH = ".ctx/contexts/why not.md"


def saving(text, *options):
    return "inbox", "save", "772", "--name", "why not", "-m", text, *options


def states(clone):
    return {it["name"]: it["state"] for it in clone.json("inbox list")["contexts"]}


def text_in(clone):
    return (clone.path / PATH).read_text()


@pytest.fixture
def saved(repo):
    repo.commit({"a.txt": "a\n"})
    put(repo, from_ctx())
    assert "inbox restore" in repo.text(*saving("The first text."))
    return repo


@pytest.fixture
def linked(saved, tmp_path):
    saved.git("worktree", "add", "-q", str(tmp_path / "topic"))
    put(clone := Clone(tmp_path / "topic"), from_ctx())
    return clone


def test_a_context_comes_back_after_a_clean_but_only_when_asked(saved):
    before = text_in(saved)
    saved.git("clean", "-fdx")
    saved.drop_cache()
    assert "inbox restore" in saved.text("inbox")
    assert states(saved) == {"why not": "missing"}
    assert saved.json("inbox restore") == {"restored": [PATH]}
    assert (text_in(saved), saved.git("status", "--porcelain")) == (before, "")
    assert (saved.path / PATH).stat().st_mode & 0o077 == 0
    assert saved.json("inbox restore") == {"restored": []}


def test_edits_are_kept_and_never_overwritten(saved):
    saved.write({PATH: "My own words.\n"})
    assert saved.json("inbox restore", "why not") == {"restored": []}
    saved.git("clean", "-fdx")
    saved.text("inbox", "restore", PATH)
    assert text_in(saved) == "My own words.\n"


def test_a_context_without_a_copy_gets_one_and_other_files_do_not(saved):
    shutil.rmtree(saved.path / ".git/tdocs/local.git/contexts")
    saved.write({".ctx/contexts/by-hand.md": "Not saved from the inbox.\n"})
    assert states(saved) == {"why not": "present"}
    saved.git("clean", "-fdx")
    saved.text("inbox", "restore")
    assert "The first text." in text_in(saved)


def test_forgetting_leaves_nothing(saved):
    assert "no private context 'other'" in saved.error("inbox", "forget", "why not", "other")
    assert saved.json("inbox forget", "why not.md") == {"forgotten": [PATH]}
    assert states(saved) == {}
    assert not [file for file in saved.path.rglob("*") if file.is_file() and b"The first text." in file.read_bytes()]
    assert "contexts" not in (saved.path / ".git/info/exclude").read_text()


def test_replacing_a_missing_context_needs_force(saved):
    saved.write({PATH: None})
    assert "--force" in saved.error(*saving("The second text."))
    saved.text(*saving("The second text.", "--force"))
    saved.git("clean", "-fdx")
    saved.text("inbox", "restore")
    assert "The second text." in text_in(saved)


def test_a_shared_context_is_left_to_git(saved):
    saved.text(*saving("The first text.", "--share"))
    assert (states(saved), saved.git("status", "--porcelain")) == ({}, "?? .ctx/")


def test_a_tracked_file_of_the_same_name_neither_replaces_the_copy_nor_is_touched(saved):
    saved.write({PATH: "A teammate's text.\n"})
    saved.git("add", "-f", PATH)
    (context,) = saved.json("inbox list")["contexts"]
    assert context["state"] == "replaced"
    assert "The first text." in (saved.path / context["copy"]).read_text()
    assert context["copy"] in saved.error("inbox", "restore", "why not")
    saved.text("inbox", "forget", "why not")
    assert text_in(saved) == "A teammate's text.\n"


def test_each_worktree_keeps_its_own_text_private(saved, linked):
    assert states(linked) == {"why not": "elsewhere"}
    assert "worktree 'main'" in linked.error("inbox", "forget", "why not")
    linked.text(*saving("The topic's text."))
    linked.text(*saving("The topic's text.", "--share"))
    assert saved.git("status", "--porcelain") == ""
    saved.git("clean", "-fdx")
    saved.text("inbox", "restore")
    assert "The first text." in text_in(saved)


def test_a_context_outlasts_its_worktree(saved, linked):
    linked.text("inbox", "save", "772", "--name", "topic", "-m", "The topic's text.")
    saved.git("worktree", "remove", str(linked.path))
    assert saved.json("inbox restore") == {"restored": []}
    saved.text("inbox", "restore", "topic")
    assert "The topic's text." in (saved.path / ".ctx/contexts/topic.md").read_text()
    saved.text("inbox", "forget", "topic")
    assert states(saved) == {"why not": "present"}
