import pytest

from tests.features.inbox import fakes
from tests.features.inbox.transcripts import Claude, Codex, places_of

APP = """\
import time


class Sessions:
    lifetime = 3600

    @staticmethod
    def expiry(session):
        if session.permanent:
            return time.time() + Sessions.lifetime
        return None

    def cookie_name(self, app):
        if app.config:
            return app.config["COOKIE_NAME"].strip()
        return None


def greet(name):
    audit.record("greeting", name)
    message = "Hello, " + name.title()
    return message.center(40, "*")
"""
OLD, NEW = "time.time() + Sessions.lifetime", "time.time() + Sessions.lifetime - CLOCK_SKEW"
REASON = "Browsers with a fast clock dropped the cookie early, so the expiry now allows for skew."
EXPIRY = ["app.py", "app.py::Sessions.expiry"]


@pytest.fixture
def chat(repo):
    repo.commit({"app.py": APP})
    return Claude(repo.path).user("Users get logged out too early. Find out why.")


def attach(repo, *options):
    repo.text("capture")
    return sorted(note["place"]["target"] for note in repo.json("inbox save", "latest", "--attach", *options)["notes"])


def change(repo, old, new, name="app.py"):
    source = (repo.path / name).read_text()
    assert old in source
    repo.write({name: source.replace(old, new)})


def test_the_reason_outlives_a_rename_and_the_token_is_nowhere(repo, chat):
    token = fakes.token()
    chat.user(f"Use {token} to read the bug report.").edit("app.py", OLD, NEW).says(f"{REASON} I used {token}.")
    repo.commit()
    assert attach(repo) == EXPIRY
    assert repo.git("status", "--porcelain") == ""
    change(repo, "def expiry", "def expires_at")
    repo.commit()
    (note,) = repo.json("show", "Sessions.expires_at")["notes"]
    assert REASON in note["text"]
    assert (note["state"], note["private"]) == ("fresh", True)
    assert places_of(token, repo) == []
    assert repo.git("for-each-ref", "refs/notes") == ""


@pytest.mark.parametrize("edit_committed", [False, True])
@pytest.mark.parametrize("rename_committed", [False, True])
def test_a_function_that_was_renamed_before_the_save(repo, chat, edit_committed, rename_committed):
    head = "def expiry(session):\n        if session.permanent:\n            return "
    chat.edit("app.py", head + OLD, head + NEW).says(REASON)
    if edit_committed:
        repo.commit()
    change(repo, "def expiry", "def expires_at")
    if rename_committed:
        repo.commit()
    assert attach(repo) == ["app.py", "app.py::Sessions.expires_at"]


@pytest.mark.parametrize("committed", [False, True])
def test_a_file_that_was_moved_before_the_save(repo, chat, committed):
    chat.edit("app.py", OLD, NEW).says(REASON)
    if committed:
        repo.commit()
    repo.git("mv", "app.py", "core.py")
    assert attach(repo) == ["core.py", "core.py::Sessions.expiry"]


def test_an_edit_that_was_overwritten_since(repo, chat):
    chat.edit("app.py", OLD, NEW).says(REASON)
    repo.commit()
    change(repo, NEW, "deadline(Sessions.lifetime)")
    change(repo, "message.center", f"({NEW}) and message.center")
    assert attach(repo) == EXPIRY


def test_an_edit_that_was_undone_is_not_pinned_on_its_lookalike(repo, chat):
    chat.edit("app.py", f"return {OLD}", 'return app.config["COOKIE_NAME"].strip()').says(REASON)
    repo.git("checkout", "app.py")
    assert attach(repo) == ["app.py"]


def test_slight_new_text_is_placed_by_what_it_replaced(repo, chat):
    chat.edit("app.py", f"return {OLD}", "return None").says(REASON)
    assert attach(repo) == EXPIRY


def test_a_deleted_line_and_a_deleted_function(repo, chat):
    chat.edit("app.py", '    audit.record("greeting", name)\n', "")
    chat.edit("app.py", APP[APP.index("    def cookie_name") : APP.index("def greet")], "\n").says(REASON)
    assert attach(repo) == ["app.py", "app.py::greet"]


def test_an_inserted_function_and_not_its_neighbour(repo, chat):
    head = "    @staticmethod\n    def expiry(session):"
    chat.edit("app.py", head, f"    @staticmethod\n    def skew():\n        return measure_clock_skew()\n\n{head}")
    assert attach(repo) == ["app.py", "app.py::Sessions.skew"]


def test_a_replacement_everywhere(repo, chat):
    chat.edit("app.py", "return None", "return 0", everywhere=True)
    assert attach(repo) == ["app.py", "app.py::Sessions.cookie_name", "app.py::Sessions.expiry"]


def test_a_file_that_was_written_whole(repo, chat):
    chat.write("app.py", APP.replace(OLD, NEW)).write("new.py", "def first():\n    return compute(1)\n")
    assert attach(repo) == [*EXPIRY, "new.py", "new.py::first"]


def test_an_edit_with_a_secret_in_it(repo, chat):
    chat.edit("app.py", '    message = "Hello', f'    client = connect("{fakes.token()}")\n    message = "Hello')
    assert attach(repo) == ["app.py", "app.py::greet"]


def test_crlf_sections_and_another_directory(repo, chat):
    repo.commit({"docs/guide.md": "# Guide\r\n\r\n## Install\r\n\r\nRun it.\r\n\r\n## Use\r\n\r\nCall it.\r\n"})
    chat.edit("docs/guide.md", "## Use\n\nCall it.", "## Use\n\nCall it with a session.")
    repo.text("capture", cwd="docs")
    notes = repo.json("inbox save", "latest", "--attach", cwd="docs")["notes"]
    assert [note["place"]["target"] for note in notes] == ["docs/guide.md", "docs/guide.md#Use"]


def test_keys_that_share_a_line_are_not_guessed_between(repo, chat):
    repo.commit({"a.json": '{"retries": 1, "timeout": 30}\n'})
    chat.edit("a.json", '"retries": 1', '"retries": 1000000')
    assert attach(repo) == ["a.json"]


def test_failed_edits_and_files_that_cannot_take_a_note(repo, chat, tmp_path):
    repo.commit({".gitignore": "local.py\n"})
    chat.edit("app.py", OLD, NEW, failed=True).write("local.py", "a = 1\n").write("../outside.py", "b = 2\n")
    repo.text("capture")
    saved = repo.json("inbox save", "latest", "--attach")
    assert (saved["notes"], saved["unplaced"]) == ([], ["local.py", f"{repo.path}/../outside.py"])


def test_each_entity_gets_the_reason_of_its_own_turn(repo, chat):
    chat.edit("app.py", OLD, NEW).says(REASON + "\n```python\nunpushed = code\n```")
    chat.user("The greeting is too wide for phones, narrow it.").edit("app.py", "center(40", "center(20").says("Done.")
    attach(repo)
    (expiry,), (greet,) = (repo.json("show", name)["notes"] for name in ("expiry", "greet"))
    assert expiry["text"].startswith(f"Asked: Users get logged out too early. Find out why.\n{REASON}\n\nFrom Claude")
    assert greet["text"].startswith("Asked: The greeting is too wide for phones, narrow it.\nDone.\n\n")


def test_saving_again_adds_only_what_is_new(repo, chat):
    chat.edit("app.py", OLD, NEW).says(REASON)
    assert attach(repo) == EXPIRY
    assert repo.json("inbox save", "latest", "--attach")["attached_before"] == 2
    change(repo, "def expiry", "def expires_at")
    repo.commit()
    assert attach(repo) == []
    chat.user("Now narrow the greeting, for phones.").edit("app.py", "center(40", "center(20")
    assert attach(repo) == ["app.py", "app.py::greet"]
    assert sum(REASON in text for text in repo.texts()) == 2


def test_sharing_what_was_saved_privately(repo, chat):
    chat.edit("app.py", OLD, NEW).says(REASON)
    repo.commit()
    attach(repo)
    path = repo.json("inbox save", "latest", "--attach", "--share")["path"]
    assert [note["private"] for note in repo.notes()] == [False, False]
    assert repo.git("status", "--porcelain", "-uall") == f"?? {path}"


def test_nothing_is_left_where_the_notes_cannot_be_written(repo, chat, home):
    chat.edit("app.py", OLD, NEW)
    repo.text("capture")
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    before = (repo.path / ".git/info/exclude").read_bytes()
    assert "who you are" in repo.error("inbox", "save", "latest", "--attach")
    assert list(repo.path.glob(".ctx/contexts/*")) == list(repo.path.glob(".ctx/inbox/.tdocs*")) == []
    assert (repo.notes(), (repo.path / ".git/info/exclude").read_bytes()) == ([], before)


def test_a_codex_patch(repo):
    repo.commit({"app.py": APP})
    hunk = f"@@ class Sessions:\n         if session.permanent:\n-            return {OLD}\n+            return {NEW}"
    Codex(repo.path).message("user", "Fix it.").patch(f"*** Update File: app.py\n{hunk}").message("assistant", REASON)
    change(repo, OLD, NEW)
    assert attach(repo, "-m", "Allows for clock skew.") == EXPIRY
    assert all(text.startswith("Allows for clock skew.\n\nFrom .ctx/contexts/") for text in repo.texts())
