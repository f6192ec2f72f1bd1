"""Records from a remote and words from a user can be anything. They cost a clear error at most."""

import json
import re
import resource
import subprocess
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.model.errors import TdocsError
from gitdocs.notes import store
from gitdocs.notes.records import MAX_LINE_BYTES, MAX_TEXT_BYTES
from gitdocs.workspace import targets
from gitdocs.workspace.workspace import Workspace
from tests.promises.probes import LOGIN, NOTES, add_lines, remote_of, start, stored_lines, stored_records, sync

CONTROLS = "\x1b]0;title\x07\x1b[2J\x9b31m\r\x08\u202e"
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def variant(records, number, anchor=(), **text):
    """The lines of a note like the one with these records."""
    note = f"{number:016x}"
    by_field = {record["field"]: record | {"note": note} for record in records}
    first = by_field["anchor"] | {"id": note, "value": by_field["anchor"]["value"] | dict(anchor)}
    return [json.dumps(first), json.dumps(by_field["text"] | {"id": f"f{number:015x}"} | text)]


def nested(anchor, depth):
    return json.loads((json.dumps(anchor)[:-1] + ',"basis":') * depth + json.dumps(anchor) + "}" * depth)


def test_lines_that_cannot_be_read_are_kept_shared_and_reported(team):
    first, second = team
    first.annotate("auth.py::login", "good")
    records = stored_records(first)
    text = next(record for record in records if record["field"] == "text")
    unreadable = [
        "plain words",
        "caf\udce9",
        '{"v":1,"note":',
        "[" * 100_000,
        json.dumps(text | {"v": 2, "id": "a" * 16}),
        json.dumps(text | {"field": "reactions", "id": "b" * 16}),
        json.dumps(text | {"value": 7, "id": "c" * 16}),
        json.dumps(text | {"value": "x" * MAX_LINE_BYTES, "id": "d" * 16}),
        json.dumps(text | {"note": "e" * 16, "id": "e" * 16}),
    ]
    add_lines(first, unreadable)
    sync(first, second)
    second.annotate("auth.py", "also good")
    sync(second, first)
    assert first.texts() == ["also good", "good"]
    assert set(unreadable) <= set(stored_lines(first)) & set(stored_lines(second))
    assert second.json("status")["unreadable"] == {first.git("rev-parse", "HEAD:auth.py"): len(unreadable)}


def test_a_blob_too_large_to_read_stays_and_stops_no_other_note(team):
    first, second = team
    first.write({"bomb": b"x" * (store.MAX_BODY_BYTES + 1)})
    bomb = first.git("hash-object", "-w", "bomb")
    first.write({"bomb": None})
    key = first.git("rev-parse", "HEAD:auth.py")
    inner = first.git("mktree", input=f"100644 blob {bomb}\t{key[2:]}\n")
    tree = first.git("mktree", input=f"040000 tree {inner}\t{key[:2]}\n100644 blob {key}\tREADME\n")
    first.git("push", "origin", f"{first.git('commit-tree', '-m', 'odd', tree)}:{NOTES}")
    second.annotate("auth.py", "beside it")
    sync(second, first)
    assert (first.texts(), first.json("status")["unreadable"]) == (["beside it"], {key: 1})
    assert {bomb, "README"} <= set(remote_of(first).git("ls-tree", "-r", NOTES).split())


def test_a_remote_whose_notes_ref_is_no_commit_stops_no_read(team):
    first, _ = team
    first.annotate("auth.py", "mine")
    remote_of(first).git("update-ref", NOTES, "main:auth.py")
    first.text("pull")
    assert "cannot push" in first.error("push")
    assert first.texts() == ["mine"]


def test_anchors_that_lie_stop_no_command_and_lead_nowhere_outside(team, tmp_path):
    clone, _ = team
    (tmp_path / "outside.py").write_text(LOGIN + "# confidential\n")
    clone.commit({"docs/a.md": "# A\n", "empty.py": ""})
    (clone.path / "link").symlink_to(tmp_path)
    good = clone.annotate("auth.py::login", "good")
    records = stored_records(clone)
    own = next(record["value"] for record in records if record["field"] == "anchor")
    commit, tree, empty = clone.git("rev-parse", "HEAD", "HEAD^{tree}", "HEAD:empty.py").split()
    paths = [str(tmp_path / "outside.py"), "../outside.py", "link/outside.py", ".git/config", "docs", "auth.py/x"]
    paths += ["--output=x", ":(glob)*", "a\nb", "a\0b", "x" * 200_000, "a/" * 3000 + "a"]
    lies = [{"path": path, "kind": kind} for path in paths for kind in ("file", "function")]
    for kind in ("file", "range", "function", "section", "", "module"):
        lies += [{"kind": kind, "name": None}, {"kind": kind, "lines": [0, 0]}, {"kind": kind, "lines": [9, 2**31]}]
        lies += [{"kind": kind, "blob": blob} for blob in (commit, tree, empty, "1" * 40, "2" * 64)]
    lies += [{"commit": it, "name": "gone"} for it in (None, own["blob"], tree, "0" * 40, "3" * 64)]
    lies += [{"commit": it, "uncommitted": True, "blob": "1" * 40} for it in (None, own["blob"], tree, "3" * 64)]
    lies += [{"name": name, "blob": "1" * 40} for name in ("", "\0", "a\nb", "-e", "." * 200_000, "(")]
    lies += [{"sketch": it, "context": it, "blob": "1" * 40, "name": "gone"} for it in ("", "a", "abc", "f" * 1024)]
    lies += [{"time": it, "commit": None, "name": "gone"} for it in (-1, 2**63 - 1, 10**30)]
    lies += [{"lines": [2, 1], "kind": "range"}, {"branch": "\0-x"}, {"basis": nested(own, 300)}, {"target": ""}]
    lines = [line for number, lie in enumerate(lies, 1) for line in variant(records, number, lie)]
    for number, text in enumerate([{"time": ""}, {"time": "9" * 99}, {"author": ""}, {"value": "\0"}], 1000):
        lines += variant(records, number, **text)
    add_lines(clone, lines)

    for change in ({}, {"auth.py": "import os\n" + LOGIN.replace("login", "sign_in")}, None):
        clone.commit() if change is None else clone.write(change)
        for command in (["list"], ["list", "--json"], ["show", "auth.py"], ["diff", "HEAD~"], ["log"], ["status"]):
            assert "confidential" not in clone.text(*command)
        clone.text("scan")
        assert clone.where(good)[0] == "fresh"
    for note in sorted(clone.notes(), key=lambda note: note["id"])[::5]:
        assert "confidential" not in clone.text("show", note["id"])
    clone.text("export", str(tmp_path / "exported"))
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "exported",
        "first",
        "outside.py",
        "remote.git",
        "second",
    ]


def test_no_text_from_anyone_controls_the_terminal(team):
    clone, _ = team
    path, hostile = f"d{CONTROLS}/f{CONTROLS}.py", f"x{CONTROLS}y"
    clone.git("checkout", "-qb", "b\x9b31m\u202e")
    clone.git("config", "user.name", hostile)
    source = f"# {hostile}\n".replace("\r", "") + LOGIN
    clone.commit({path: source, "a.md": f"# H{CONTROLS.replace(chr(13), '')}\n\n{hostile}\n"}, hostile)
    note = clone.annotate(f"{path}::login", hostile, "--tag", hostile)
    card = [word for option in ("--type", "--summary", "--todo", "--link", "--tag") for word in (option, hostile)]
    clone.text("annotate", path, *card, "--related", f"{path}::login")
    clone.annotate("a.md:1", hostile)
    records = [record for record in stored_records(clone) if record["note"] == note]
    text = next(record for record in records if record["field"] == "text")
    lie = dict.fromkeys(("target", "path", "branch", "name", "kind"), hostile) | {"blob": "1" * 40}
    others = [text | {"id": "a" * 16, "value": hostile * 2}, text | {"id": "b" * 16, "field": "removed", "value": {}}]
    add_lines(clone, [*variant(records, 1, lie, time=hostile), *map(json.dumps, others)], f"HEAD:{path}")
    clone.write({path: source.replace("check", "verify"), "a.md": "# Other\n", f"z{CONTROLS}.py": b"\0"})

    commands = [["scan"], ["list"], ["search", "x"], ["status"], ["check"], ["resolve"], ["entities"], ["log"]]
    commands += [[name, path] for name in ("show", "log", "blame", "cite", "context", "deps", "impact")]
    commands += [["show", note], ["show", f"{1:016x}"], ["show", "a.md"], ["graph"], ["doctor"], ["confirm", note]]
    commands += [["diff", "HEAD~", *options] for options in ([], ["--patch"], ["--patch", "--format=markdown"])]
    commands += [["show", hostile], ["diff", hostile], ["push", hostile], [hostile], ["list", f"--{hostile}"]]
    for command in commands:
        for form in ([], ["--json"]):
            done = clone.run(*command, *form)
            assert done.out or done.err
            assert not RAW.search(done.out + done.err), [*command, *form]


def test_any_target_gives_a_place_or_an_error(repo):
    repo.commit({"a.py": LOGIN, "d/b.md": "# Usage\n\n## Usage\n", "c": "text\n"})
    note, blob = repo.annotate("a.py"), repo.git("rev-parse", "HEAD:a.py")
    parts = ["a.py", "d", "d/b.md", "c", "login", "Usage", note[:8], "hash:", blob[:12], "python:fn:", ":T1_001"]
    parts += [
        "::",
        ":",
        "#",
        "~",
        "-",
        "/",
        ".",
        "..",
        "0",
        "2",
        "9" * 5000,
        "L",
        " ",
        "\n",
        "\0",
        "*",
        "²",
        "\U0010fe80",
    ]
    with Workspace(str(repo.path)) as ws:

        @settings(max_examples=300)
        @given(st.lists(st.sampled_from(parts) | st.text(max_size=3), max_size=6).map("".join))
        def resolves(target):
            try:
                spot = targets.resolve(ws, target, ws.snapshot())
            except TdocsError as error:
                assert type(error) is TdocsError  # noqa: PT017
            else:
                assert spot.path in ("a.py", "d/b.md", "c")

        resolves()


def test_a_file_too_large_to_read_is_followed_whole_and_measured_rightly(repo):
    data = (b"x" * 1023 + b"\n") * (33 << 10)
    repo.write({"big.txt": data})
    note = repo.annotate("big.txt")
    for _ in ("uncommitted", "committed"):
        file = repo.json("show", "big.txt")["file"]
        assert (file["content_hash"], file["size"], file["lines"]) == (sha256(data).hexdigest(), len(data), 33 << 10)
        repo.commit()
    repo.git("mv", "big.txt", "moved.txt")
    assert repo.where(note) == ("fresh", "moved.txt")


@pytest.mark.parametrize("what", ["note", "input", "file"])
def test_past_a_limit_the_answer_is_quick_and_needs_little_memory(team, tmp_path, what):
    clone, _ = team
    with (clone.path / "huge.py").open("wb") as file:
        file.truncate({"note": MAX_TEXT_BYTES + 1, "input": 50 << 30, "file": 40 << 20}[what])
    source = (clone.path / "huge.py").rename(tmp_path / "huge") if what != "file" else None

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (768 << 20, 768 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    args = ("annotate", "auth.py", "-F", str(source)) if source else ("status",)
    process = start(clone, *args, preexec_fn=cap, stderr=subprocess.STDOUT)
    said = process.communicate()[0]
    assert (process.returncode, "limit" in said or "larger than" in said) == (2 if source else 0, True), said
    assert clone.git("for-each-ref", NOTES) == ""
