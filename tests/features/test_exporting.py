import hashlib
import json
import shutil

import pytest
import yaml

LOGIN = "def login(user):\n    return check(user.name, user.password)\n"
LOGOUT = "\n\ndef logout(user):\n    return revoke(user.session, user.device)\n"
GUIDE = "# Guide\n\n## Use\n\nRun the server on any free port.\n\n## Use\n\nStop it with a signal.\n"


def short(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def comparable(repo):
    def without_key(place):
        return place and place | {"key": None}

    return {note["id"]: note | {"place": without_key(note["place"]), "evidence": None} for note in repo.notes()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def small(repo):
    repo.commit({"auth.py": LOGIN})
    repo.annotate("login", "Constant time.")
    repo.text("annotate", "auth.py", "--type", "spec", "--lifecycle", "W", "--tag", "api", "--summary", "Signing in")
    return repo


def test_a_round_trip_loses_nothing(team, tmp_path, out):
    first, second = team
    first.commit({"auth.py": LOGIN + LOGOUT, "a #1: é.md": GUIDE, "a/__init__.py": "", "b/__init__.py": ""})
    batch = [
        {"target": "login", "text": "  Indented\n\n---\nno: 'yes' # \x1b\u2028\r end", "tags": ["a: b", "#c", "- d"]},
        {"target": "logout", "text": "null", "summary": "On an entity", "related": ["a #1: é.md#Use~2"]},
        {"target": "a #1: é.md#Use~2", "text": "123456789012"},
        {"target": "a #1: é.md:5", "text": "A line.", "private": True},
        {"target": "a #1: é.md", "type": "~", "lifecycle": "X", "tags": ["[x", "# y", "- z"], "todo": ["a\nb", "no"]},
        {"target": "a #1: é.md", "summary": "Private.", "links": ["https://example.com/#a"], "private": True},
        {"target": "a/__init__.py", "text": "Of a."},
        {"target": "b/__init__.py", "text": "Of b.", "related": ["login"]},
    ]
    first.text("annotate", "--batch", stdin="\n".join(map(json.dumps, batch)))
    disputed = first.annotate("auth.py", "Disputed.")
    first.text("push")
    first.git("push", "-q")
    second.git("pull", "-q")
    second.text("pull")
    second.text("edit", disputed, "-m", "Theirs.")
    second.text("push")
    first.text("edit", disputed, "-m", "Mine.")
    first.text("pull")
    first.commit({"auth.py": None, "account.py": LOGIN.replace("user.name", "user.email")})
    (tmp_path / "foreign/db").mkdir(parents=True)
    (tmp_path / "foreign/db/123456789012.meta").write_text("current_path: lost.md\nnote: Never placed.\ntype: plan\n")
    first.text("import", str(tmp_path / "foreign"))
    before = comparable(first)
    assert {note["state"] for note in before.values()} == {"fresh", "stale", "orphaned"}
    assert before[disputed]["conflicts"]

    first.text("export", str(out), "--private")
    assert first.json("import", str(out))["notes"] == []
    fresh = first.clone(tmp_path / "fresh")
    assert fresh.json("import", str(out))["added"] == len(before) + 1  # A private card shows on the shared one.
    assert comparable(fresh) == before
    fresh.text("export", str(tmp_path / "again"), "--private")
    assert contents(tmp_path / "again") == contents(out)
    assert "Private." not in fresh.git("log", "-p", "refs/notes/tdocs")


def test_an_orphan_of_uncommitted_work_stays_one_and_a_note_of_another_branch_is_none(small, tmp_path, out):
    other = small.clone(tmp_path / "other")
    small.git("switch", "-qc", "topic")
    small.commit({"guide.md": GUIDE})
    unmerged = small.annotate("guide.md")
    small.write({"draft.py": LOGOUT})
    orphan = small.annotate("logout")
    small.write({"draft.py": None})
    small.text("export", str(out))
    other.text("import", str(out))
    assert (other.where(orphan), other.where(unmerged)) == (("orphaned", None), ("elsewhere", None))


def test_in_another_repository_notes_are_placed_by_content_or_orphaned(small, tmp_path, out):
    small.commit({"guide.md": GUIDE})
    orphan = small.annotate("guide.md")
    small.text("export", str(out))
    other = small.init(tmp_path / "other")
    other.commit({"lib/auth.py": LOGIN})
    other.text("import", str(out))
    found = {note["place"] and note["place"]["target"]: note["state"] for note in other.notes()}
    assert found == {"lib/auth.py": "fresh", "lib/auth.py::login": "fresh", None: "orphaned"}
    other.commit({"guide.md": GUIDE})
    assert other.where(orphan) == ("fresh", "guide.md")
    assert other.json("import", str(out))["notes"] == []


def test_the_layout(small, out):
    small.commit({"auth.py": None, "lib/auth.py": LOGIN})
    assert small.text("export", str(out)) == f"Exported 2 notes on 1 file to {out}.\n"
    files, name = contents(out), f"db/{short(LOGIN)}"
    kinds = {f"{name}.{kind}" for kind in ("meta", "tags", "notes", "records")}
    assert files.keys() == kinds | {"index.json", "paths.json", "config.json", "history.log"}
    meta, notes = (yaml.load(files[f"{name}.{kind}"], yaml.BaseLoader) for kind in ("meta", "notes"))
    assert meta["content_hash"] == hashlib.sha256(LOGIN.encode()).hexdigest()
    assert "current_path: lib/auth.py\ntype: spec\nlifecycle: W\ntags: api\n" in files[f"{name}.meta"]
    assert [it["path"] for it in meta["paths"]] == ["lib/auth.py", "auth.py"]
    assert (notes["summary"], notes["sections"][0]["note"]) == ("Signing in", "Constant time.")
    assert (
        json.loads(files["index.json"])["by_path"] == json.loads(files["paths.json"]) == {"lib/auth.py": short(LOGIN)}
    )
    assert [line.split()[1:3] for line in files["history.log"].splitlines()] == [
        ["NEW", "auth.py"],
        ["MOVED", "auth.py"],
    ]


def test_nothing_private_or_edited_away_is_written(small, out):
    small.commit({"secret.py": "x = 1\n"})
    small.annotate("secret.py", "A secret.", "--private")
    small.text("annotate", "auth.py", "--summary", "A secret.", "--private")
    small.text("edit", small.annotate("login", "A secret."), "-m", "Harmless.")
    small.text("rm", small.annotate("login", "A secret."))
    small.text("export", str(out), "--private")
    assert "Left out 2 private notes" in small.text("export", str(out))
    assert "secret" not in str(contents(out))


def test_a_private_export_stays_out_of_git(small):
    small.annotate("login", "A secret.", "--private")
    small.text("export", "mine", "--private")
    assert small.git("status", "--porcelain") == ""
    assert {path.stat().st_mode & 0o077 for path in (small.path / "mine/db").iterdir()} == {0}
    small.text("export", ".tdocs")
    small.commit()
    assert "would publish the private notes" in small.error("export", ".tdocs", "--private")
    assert small.git("status", "--porcelain") == ""


def test_edits_in_the_folder_are_imported_once_and_not_overwritten(small, out):
    small.text("export", str(out))
    meta, notes = (out / f"db/{short(LOGIN)}.{kind}" for kind in ("meta", "notes"))
    meta.write_text(meta.read_text().replace("lifecycle: W", "lifecycle: stable"))
    notes.write_text(notes.read_text().replace("Constant time.", "Slow.") + "  - lines: 2\n    note: New.\n")
    assert "was edited since it was exported" in small.error("export", str(out))
    done = small.json("import", str(out))
    assert (done["added"], done["updated"]) == (1, 2)
    assert (small.texts(), small.json("check")["notes"]) == (["New.", "Slow."], [])
    assert len(small.notes("--lifecycle", "S")) == 1
    assert small.json("import", str(out))["notes"] == []
    small.text("export", str(out), "--force")


def test_a_folder_saved_on_windows_or_without_its_records(small, out, tmp_path):
    small.text("export", str(out))
    for name, text in contents(out).items():
        (out / name).write_text("\ufeff" + text, newline="\r\n")
    other = small.clone(tmp_path / "other")
    other.text("import", str(out))
    assert comparable(other) == comparable(small)
    small.text("export", str(out))
    next(out.glob("db/*.records")).unlink()
    assert small.json("import", str(out))["notes"] == []
    third = small.clone(tmp_path / "third")
    third.text("import", str(out))
    assert {it["id"]: it["place"]["target"] for it in third.notes()} == {
        it["id"]: it["place"]["target"] for it in small.notes()
    }


def test_an_old_export_does_not_undo_later_work(small, out):
    small.text("export", str(out))
    card, note = sorted(small.notes(), key=lambda note: note["text"] or "")
    small.text("edit", note["id"], "-m", "Newer.")
    small.text("rm", card["id"])
    assert small.json("import", str(out))["notes"] == []
    assert [note["text"] for note in small.notes()] == ["Newer."]


def test_stale_files_go_and_foreign_ones_stay(small, out):
    small.text("export", str(out))
    (out / "db/ffffffffffff.meta").write_text("mine")
    small.commit({"auth.py": LOGIN + LOGOUT})
    assert small.json("export", str(out))["removed"] == 4
    assert {path.stem for path in (out / "db").iterdir()} == {"ffffffffffff", short(LOGIN + LOGOUT)}


@pytest.mark.parametrize("name", ["config.json", "index.json", f"db/{short(LOGIN)}.meta"])
def test_a_foreign_file_is_never_overwritten(small, out, name):
    (out / "db").mkdir(parents=True)
    (out / name).write_text("{}")
    assert "not written by an export" in small.error("export", str(out), "--force")
    assert contents(out) == {name: "{}"}


def test_neither_the_list_of_files_nor_a_link_leads_out_of_the_folder(small, out, tmp_path):
    small.text("export", str(out))
    (tmp_path / "outside").write_text("mine")
    config = json.loads((out / "config.json").read_text())
    (out / "config.json").write_text(json.dumps(config | {"files": config["files"] | {"../outside": ""}}))
    small.text("export", str(out), "--force")
    assert (tmp_path / "outside").read_text() == "mine"
    shutil.rmtree(out / "db")
    (out / "db").symlink_to(tmp_path)
    assert "is no folder" in small.error("export", str(out), "--force")


def test_no_notes(repo, out):
    repo.text("export", str(out))
    (out / "db").rmdir()
    assert repo.text("import", str(out)) == f"Nothing new in {out}.\n"
