import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.features.capture.commands.inbox_show import InboxShowCommand
from gitdocs.features.capture.inbox import digest, markdown_file, schema
from gitdocs.model.errors import TdocsError
from gitdocs.workspace.workspace import Workspace
from tests.features.inbox import fakes
from tests.features.inbox.test_capture import damaged
from tests.features.inbox.transcripts import Claude, contents, places_of, stamp

STORED = Path(__file__).parents[2] / "fixtures/formats/v1/inbox-1.1.json"


def from_ctx(run_id="772g0622", messages=None, session=None, **fields):
    messages = messages or [{"type": "user", "content": "Why?"}, {"type": "assistant", "content": "Because."}]
    return {
        "schema_version": "1.0",
        "run_id": run_id,
        "source": "session",
        "fetched_at": stamp(),
        "query": {"project": "/srv/shop", "scope": "current_project"},
        "data": {
            "sessions": [{"session_id": "s1", "file_path": "~/gone.jsonl", "messages": messages} | (session or {})]
        },
        "metadata": {"session_count": 1, "redacted_count": 0},
        "provenance": {"tool": "ctx-capture", "version": "1.0.0", "user": "a", "cwd": "/srv/shop"},
    } | fields


def put(repo, run):
    path = f".ctx/inbox/{run['source']}/{run['run_id']}.json"
    repo.write({path: json.dumps(run, indent=1)})
    return repo.path / path


def saved(repo, *options, **how):
    _, front, text = (repo.path / repo.json("inbox save", *options, **how)["path"]).read_text().split("---\n", 2)
    return yaml.safe_load(front), text.strip()


def test_a_file_of_this_version_is_read_whole(repo):
    stored = json.loads(STORED.read_text())
    put(repo, stored)
    assert repo.json("inbox show", "latest") == stored | {"next_offset": None}


def test_the_digest(repo):
    put(repo, stored := json.loads(STORED.read_text()))
    front, text = saved(repo, "latest")
    assert (front["what"], front["keywords"]) == (
        "Orders are charged twice when the gateway is slow.",
        ["pay", "retry"],
    )
    origin = {
        "source": "session",
        "project": "/srv/shop",
        "captured_at": stored["fetched_at"],
        "run_id": stored["run_id"],
    }
    assert origin.items() <= front["captured_from"].items()
    assert "**Request**\n\n> Orders are charged twice" in text
    assert "**Conclusion**\n\n> Each charge now has an idempotency key" in text
    assert "**Edited**\n\n- `/srv/shop/pay.py`" in text
    assert repo.git("status", "--porcelain") == ""


def test_own_text_is_redacted_wherever_it_is_given(repo):
    put(repo, from_ctx())
    token = fakes.token()
    text = f"\ufeff---\r\nwhat: Retries\r\nkeywords: [pay]\r\npassword: tulips\r\n---\r\n\r\nWe used {token}.\r\n"
    front, body = saved(repo, "772", "-F", "-", "--keyword", token, stdin=text)
    assert (front["what"], front["keywords"]) == ("Retries", ["[REDACTED:GITHUB_TOKEN]", "pay"])
    assert (front["password"], body) == ("[REDACTED:PASSWORD]", "We used [REDACTED:GITHUB_TOKEN].")
    assert repo.json("inbox save", "772", "--title", f"On {token}")["path"] == ".ctx/contexts/on-772g0622.md"
    assert token not in repo.error("inbox", "save", "772", "--name", token)
    assert places_of(token, repo) == []
    assert "empty" in repo.error("inbox", "save", "772", "-m", " ")
    assert "line 3" in repo.error("inbox", "save", "772", "-m", "---\na: b\nc: d: e\n---\ntext")


def test_what_ctx_let_through_is_not_passed_on(repo):
    text, secret = fakes.shapes()["database URL"]
    put(repo, from_ctx(messages=[{"type": "user", "content": f"Try {secret}"}, {"type": "assistant", "content": text}]))
    assert secret not in str(saved(repo, "772")) + repo.text("inbox", "show", "772")


def test_overwriting_sharing_and_names(repo):
    put(repo, from_ctx())
    save = ("inbox", "save", "772", "--name", "why not.md")
    repo.text(*save, "-m", "one")
    assert "--force" in repo.error(*save, "-m", "two")
    assert repo.git("status", "--porcelain") == ""
    repo.text(*save, "-m", "two", "--force", "--share")
    repo.commit()
    assert repo.git("ls-files") == ".ctx/contexts/why not.md"
    assert "would not be private" in repo.error(*save, "-m", "three", "--force")
    assert repo.git("status", "--porcelain") == ""
    assert "cannot name a file" in repo.error("inbox", "save", "772", "--name", "../../x")


def test_pages_hold_each_message_once(repo):
    Claude(repo.path).user("a" * 500).says("b").user("c")
    Claude(repo.path).user("d").says("e")
    repo.text("capture")
    pages, offset = [], 0
    with Workspace(str(repo.path)) as ws:
        while offset is not None:
            page = InboxShowCommand("latest", offset).run(ws, budget=350)
            pages.append("".join(message.content[0] for each in page.data.sessions for message in each.messages))
            offset = page.next_offset
        with pytest.raises(TdocsError, match="no offset 5"):
            InboxShowCommand("latest", 5).run(ws)
    assert pages == ["a", "bcd", "e"]


def test_list_drop_and_clean(repo):
    assert "empty" in repo.text("inbox")
    put(repo, from_ctx("aa1", fetched_at=stamp(7.1)))
    put(repo, from_ctx("aa2", fetched_at=stamp(6.9)))
    put(repo, from_ctx("bb", schema_version="1.7", source="slack", data={"messages": [{"user": "U1", "text": "hi"}]}))
    put(repo, from_ctx("cc", schema_version="2.0", data=[], fetched_at=stamp(30)))
    listed = json.loads(repo.text("inbox", "--json", "list"))
    found = [(run["run_id"], run["expired"], run["message_count"]) for run in listed["runs"]]
    assert found == [("bb", False, 1), ("aa2", False, 2), ("aa1", True, 2)]
    assert "schema version 2.0" in listed["unreadable"][0]["reason"]
    assert "reads only 1.x" in repo.error("inbox", "show", "cc")
    assert "several runs" in repo.error("inbox", "drop", "aa")
    assert "no run 'zz'" in repo.error("inbox", "drop", "bb", "zz")
    assert repo.json("inbox clean")["removed"] == [".ctx/inbox/session/aa1.json"]
    assert repo.json("inbox drop", "cc")["removed"] == [".ctx/inbox/session/cc.json"]
    assert len(repo.json("inbox clean", "--all")["removed"]) == 2


def test_files_as_people_and_agents_save_them(repo):
    messages = [
        {"type": "User", "content": [{"type": "text", "text": "a\r\nb"}, {"type": "tool_result", "content": "no"}]},
        {"type": "assistant", "texts": ["c \ud83d"], "timestamp": 1767434400000},
    ]
    path = put(repo, from_ctx(messages=messages, schema_version=1.0, fetched_at="3 Jan 2026 10:00"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    run = repo.json("inbox show", "772G")
    assert contents(run) == ["a\nb", "c \ufffd"]
    assert run["fetched_at"] == run["data"]["sessions"][0]["messages"][1]["timestamp"] == "2026-01-03T10:00:00Z"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"Because."', b"Because.", "malformed"),
        (b'"Because."', b"17", "got `int`, in data.sessions[0].messages[1].content"),
        (b"Because.", b"Weil \xe4", "not UTF-8"),
        (b"2026-01-03", b"01/03/2026", "fetched_at"),
    ],
)
def test_an_unreadable_file_is_named_with_its_line(repo, old, new, cause):
    path = put(repo, from_ctx(fetched_at="2026-01-03"))
    line = path.read_bytes().partition(old)[0].count(b"\n") + 1
    path.write_bytes(path.read_bytes().replace(old, new))
    error = repo.error("inbox", "save", "772")
    assert f"772g0622.json, line {line}: " in error
    assert cause in error


def test_migration_brings_the_edits_and_keeps_the_rest(repo):
    repo.commit({"a.py": "def f():\n    return compute_the_old_way()\n"})
    chat = Claude(repo.path).user("Why?", timestamp=(asked := stamp())).edit("a.py", "the_old_way", "the_new_way")
    chat.user("Not in the run", timestamp=stamp(0.0001)).write("b.py", "b = 1\n")
    messages = [{"type": "user", "content": f"Why {fakes.shapes()['npm'][1]}?", "timestamp": asked, "mood": "calm"}]
    path = put(repo, from_ctx(messages=messages, session={"file_path": str(chat.path)}, extra=[1]))
    migrate = ("inbox", "migrate", "--from", "1.0", "--to", "1.1")
    put(repo, from_ctx("broken", data=5))
    before = path.read_bytes()
    assert "nothing was migrated" in repo.error(*migrate)
    assert path.read_bytes() == before
    repo.text("inbox", "drop", "broken")
    assert "Migrated" in repo.text(*migrate)
    run = json.loads(path.read_text())
    (session,) = run["data"]["sessions"]
    assert (run["schema_version"], run["extra"], run["metadata"]["redacted_count"]) == ("1.1", [1], 1)
    assert (session["agent"], session["edited_files"]) == ("claude-code", [str(repo.path / "a.py")])
    assert session["messages"] == [messages[0] | {"content": "Why [REDACTED:API_KEY]?"}]
    assert repo.json("inbox save", "772", "--attach")["notes"][1]["place"]["target"] == "a.py::f"
    assert "No run" in repo.text(*migrate)
    assert "no migration" in repo.error("inbox", "migrate", "--from", "1.0", "--to", "2.0")


def test_a_message_cannot_control_the_terminal(repo):
    put(repo, from_ctx(messages=[{"type": "user", "content": "\x1b[2Jgone"}]))
    assert "\\x1b[2Jgone" in repo.text("inbox", "show", "772")


@settings(max_examples=400)
@given(data=st.data())
def test_a_damaged_file_is_digested_or_refused_by_name(data):
    text = json.dumps(damaged(data, json.loads(STORED.read_text())), indent=1).encode()
    cut = data.draw(st.none() | st.integers(0, len(text)))
    try:
        run = schema.parse(
            text if cut is None else text[:cut] + data.draw(st.binary(max_size=3)) + text[cut + 1 :], "x"
        )
    except TdocsError as error:
        assert error.message.startswith(("x, line ", "x has schema version"))  # noqa: PT017
    else:
        title = digest.title(run, None)
        document = markdown_file.document(run, title, [], digest.body(run, title, str), {})
        assert markdown_file.split_front_matter(document)[0]["what"] == title
