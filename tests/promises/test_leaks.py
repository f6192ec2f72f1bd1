"""Nothing private leaves the machine, by any way that git has of copying a repository."""

import json
import stat

import pytest

from tests.clone import Clone
from tests.promises.probes import LOGIN, every_object, remote_of, stored_records

DRAFT = (
    'def unreleased(order):\n    """hush_docstring"""\n    return hush_call(order, "hush_literal")  # hush_comment\n'
)


@pytest.fixture
def clone(team):
    """Whatever must stay here has `hush` in it."""
    clone, _ = team
    clone.text("init")
    clone.write({"auth.py": LOGIN + "\n\n" + DRAFT, "new.py": DRAFT + "def hush_name():\n    pass\n"})
    clone.write({".git/info/exclude": "hush.env\n", "hush.env": "hush_password\n"})
    clone.text("annotate", "new.py::hush_name", "-m", "hush_note", "--tag", "hush_tag", "--private")
    clone.text("annotate", "auth.py", "--summary", "hush_summary", "--related", "new.py::hush_name", "--private")
    clone.text("annotate", "auth.py", "--tag", "open", "--related", "auth.py::unreleased")
    for target in ("auth.py::unreleased", "new.py:2-3", "new.py", "auth.py::login"):
        clone.annotate(target, "open")
    for command in (["scan"], ["diff", "--patch"], ["cite", "new.py"], ["impact", "--since", "HEAD"]):
        clone.text(*command)
    clone.write({"new.py": None, "moved.py": DRAFT})
    clone.text("scan")
    return clone


def test_no_push_clone_or_bundle_carries_private_notes_or_uncommitted_source(clone, tmp_path):
    clone.text("push")
    copies = [remote_of(clone)]
    for number, how in enumerate([["--mirror"], ["--all"], ["refs/*:refs/*"]]):
        copies.append(Clone.init(tmp_path / f"pushed{number}.git", "--bare"))
        clone.git("push", str(copies[-1].path), *how)
    clone.git("bundle", "create", "-q", str(tmp_path / "all.bundle"), "--all", "--reflog")
    for number, source in enumerate([str(clone.path), clone.path.as_uri(), str(tmp_path / "all.bundle")]):
        clone.git("clone", "-q", "--mirror", source, str(tmp_path / f"copy{number}.git"))
        copies.append(Clone(tmp_path / f"copy{number}.git"))
    for copy in (*copies, clone):
        assert b"hush" not in every_object(copy)
    assert not any((copy.path / "tdocs").exists() for copy in copies)
    assert b'"open"' in every_object(copies[0])
    assert b"hush_note" in every_object(Clone(clone.path / ".git/tdocs/local.git"))


def test_what_is_shared_holds_only_names_paths_and_hashes(clone):
    clone.commit({"new.py": DRAFT + "def hush_name():\n    pass\n"})
    clone.text("scan")
    anchors = [record["value"] for record in stored_records(clone) if record["field"] == "anchor"]
    hashes = {"blob", "sha256", "commit", "fingerprint", "shape", "front_matter", "sketch", "context"}
    hashes |= {"tally", "ancestors"}
    words = {value for anchor in anchors for key, value in anchor.items() if key not in hashes and type(value) is str}
    targets = {"auth.py", "auth.py::unreleased", "new.py", "new.py:2-3", "auth.py::login"}
    assert words == targets | {"main", "unreleased", "login", "file", "function", "range"}
    assert not any(b"hush" in bytes.fromhex(anchor.get(key, "")) for anchor in anchors for key in hashes)

    live = clone.git("archive", "refs/tdocs/live/main")
    assert ("moved.py" in live, "unreleased" in live) == (True, False)


def test_settling_and_editing_never_move_a_private_value_into_a_shared_card(clone):
    card = next(note for note in clone.notes() if note["summary"])
    assert (card["summary"], card["tags"]) == ("hush_summary", ["open"])
    clone.text("edit", card["id"], "--tag", "more")
    clone.text("annotate", "auth.py", "--todo", "later", "--related", "auth.py::login")
    clone.text("confirm", card["id"])
    clone.text("uninstall")
    clone.commit()
    clone.text("push")
    assert "hush" not in json.dumps(stored_records(remote_of(clone)))


def test_other_users_of_the_machine_cannot_read_the_private_store_or_the_cache(clone):
    for folder in ("local.git", "cache"):
        assert stat.S_IMODE((clone.path / ".git/tdocs" / folder).stat().st_mode) == 0o700


def test_the_inbox_stays_here(team, home, tmp_path):
    clone, _ = team
    turns = [("user", "why does login in auth.py fail? hush_question"), ("assistant", "hush_answer, in auth.py")]
    lines = [
        {"type": role, "sessionId": "s", "uuid": role, "cwd": str(clone.path), "timestamp": "2026-01-01T00:00:00Z"}
        | {"message": {"role": role, "content": [{"type": "text", "text": text}]}}
        for role, text in turns
    ]
    Clone(home).write({".claude/projects/made-up/s.jsonl": "".join(json.dumps(line) + "\n" for line in lines)})
    run = clone.json("capture", "--since", "2025-01-01", "--all-projects")
    assert "hush_answer" in (clone.path / run["path"]).read_text()
    clone.commit()
    clone.text("scan")
    clone.git("clone", "-q", "--mirror", str(clone.path), str(tmp_path / "copy.git"))
    assert b"hush" not in every_object(clone) + every_object(Clone(tmp_path / "copy.git"))
