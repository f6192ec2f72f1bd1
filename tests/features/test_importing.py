import hashlib
import json

import pytest

API = """\
# API Design

## Authentication Changes

Tokens replace cookies for every client.
Each token expires after one hour.

## Rate Limiting

Sixty requests a minute are allowed.
Bursts wait in a queue.
"""
FLOW = "# Flow\n\nThe client asks, and the server answers with a token.\n"


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def meta(text, path, more="", time="2025-01-15T10:30:00Z", lifecycle="W"):
    return (
        f"hash: {sha(text)[:12]}\ncontent_hash: {sha(text)}\nfm_hash: \ncurrent_path: {path}\ntype: spec\n"
        f"lifecycle: {lifecycle}\ntags: api, v2\ncreated: {time}\nupdated: {time}\nsize: 1\nlines: 1\n"
        f"paths:\n  - path: {path}\n    seen: {time}\n{more}"
    )


NOTES = f"""\
hash: {sha(API)[:12]}

# What people said
summary: |
  The second version.
  It breaks sign-in.

todo:
  - Ask: security
  - Close #12

related:
  - {sha(FLOW)[:12]}: FLOW.md (depends on this)
  - def789: GONE.md (needs update)

links:
  - https://example.com/issues/1#top

sections:
  - heading: "Authentication Changes"
    note: "CRITICAL: old clients break"
    lines: [3, 6]

  - lines: [10, 11]
    note: Per user?
"""
NAME = f"db/{sha(API)[:12]}"


@pytest.fixture
def folder(tmp_path):
    """Writes files into a folder outside the repository, and gives its path."""

    def write(files):
        for name, text in files.items():
            path = tmp_path / "folder" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return str(tmp_path / "folder")

    return write


@pytest.fixture
def full(folder):
    return folder({f"{NAME}.meta": meta(API, "./API.md"), f"{NAME}.notes": NOTES, f"{NAME}.tags": "api\nauth\n"})


def places(repo):
    return {note["text"]: (note["state"], note["place"] and note["place"]["target"]) for note in repo.notes()}


def card(repo):
    (found,) = [note for note in repo.notes() if note["text"] is None]
    return found


def test_every_field_arrives(repo, full):
    repo.commit({"API.md": API, "FLOW.md": FLOW})
    assert repo.text("import", full) == f"Imported 3 notes from {full}.\n"
    assert places(repo) == {
        None: ("fresh", "API.md"),
        "CRITICAL: old clients break": ("fresh", "API.md#Authentication Changes"),
        "Per user?": ("fresh", "API.md:10-11"),
    }
    repo.commit({"FLOW.md": None, "docs/FLOW.md": FLOW})
    expected = {
        "type": "spec",
        "lifecycle": "W",
        "tags": ["api", "v2", "auth"],
        "summary": "The second version.\nIt breaks sign-in.",
        "todo": ["Ask: security", "Close #12"],
        "links": ["https://example.com/issues/1#top"],
        "related": ["docs/FLOW.md", "GONE.md"],
        "remarks": [["docs/FLOW.md", "depends on this"], ["GONE.md", "needs update"]],
        "created": "2025-01-15T10:30:00Z",
    }
    assert expected.items() <= card(repo).items()


def test_an_old_version_is_followed_past_a_copy_and_a_newcomer_at_its_path(repo, full):
    repo.commit({"API.md": API})
    repo.commit({"API.md": None, "docs/v2.md": API})
    repo.commit({"docs/v2.md": "Preface.\n\n" + API.replace("one hour", "a day")})
    repo.commit({"API.md": "# Other\n", "backup.md": API})
    repo.text("import", full)
    assert places(repo) == {
        None: ("fresh", "docs/v2.md"),
        "CRITICAL: old clients break": ("stale", "docs/v2.md#Authentication Changes"),
        "Per user?": ("fresh", "docs/v2.md:12-13"),
    }


@pytest.mark.parametrize("moved", [False, True])
def test_by_path_notes_are_stale_and_lines_are_not_trusted(repo, full, moved):
    repo.commit({"API.md": "Preface.\n\n" + API})
    if moved:
        repo.commit({"API.md": None, "v2.md": "Preface.\n\n" + API})
    repo.text("import", full)
    path = "v2.md" if moved else "API.md"
    assert places(repo) == {
        None: ("fresh", path),
        "CRITICAL: old clients break": ("stale", f"{path}#Authentication Changes"),
        "Per user?": ("orphaned", None),
    }


def test_other_line_endings_are_the_same_content(repo, full):
    repo.commit({"API.md": API.replace("\n", "\r\n")})
    repo.text("import", full)
    assert {state for state, _ in places(repo).values()} == {"fresh"}


def test_equal_copies_are_told_apart_by_path_or_else_ambiguous(repo, folder):
    repo.commit({"a.md": API, "b.md": API, "c.md": FLOW, "d.md": FLOW})
    repo.text("import", folder({"db/1.meta": meta(API, "b.md"), "db/2.meta": meta(FLOW, "e.md")}))
    found = {
        (note["state"], *(place["path"] for place in note["candidates"] or [note["place"]])) for note in repo.notes()
    }
    assert found == {("fresh", "b.md"), ("ambiguous", "c.md", "d.md")}


def test_what_cannot_be_placed_is_orphaned_in_every_clone_until_its_file_comes(team, full):
    first, second = team
    assert "3 orphaned" in first.text("import", full)
    first.text("push")
    second.text("pull")
    second.commit({"other.md": "# Other\n"})
    assert set(places(first).values()) == set(places(second).values()) == {("orphaned", None)}
    first.text("check", status=1)
    second.text("resolve", card(second)["id"], "--to", "other.md")
    assert places(second)[None] == ("fresh", "other.md")
    first.commit({"docs/API.md": API})
    assert first.json("import", full)["updated"] == 3
    assert places(first)["Per user?"] == ("fresh", "docs/API.md:10-11")


def test_a_second_import_adds_nothing_even_after_edits_removals_and_a_push(team, full):
    repo, _ = team
    repo.commit({"API.md": API})
    ids = {note["text"]: note["id"] for note in repo.json("import", full)["notes"]}
    repo.text("edit", ids["Per user?"], "-m", "Per team.")
    repo.text("rm", ids["CRITICAL: old clients break"])
    repo.text("annotate", "API.md", "--lifecycle", "S")
    for step in (["status"], ["push"], ["rm", "--purge", ids["Per user?"]]):
        repo.text(*step)
        before = repo.git("rev-parse", "refs/notes/tdocs")
        assert repo.text("import", full) == f"Nothing new in {full}; 3 imported before.\n"
        assert repo.git("rev-parse", "refs/notes/tdocs") == before


def test_two_clones_import_one_folder_and_then_sync(team, full):
    first, second = team
    first.commit({"API.md": API, "FLOW.md": FLOW})
    first.git("push", "-q")
    second.git("pull", "-q")
    second.commit({"more.txt": "more\n"})
    ids = {note["text"]: note["id"] for note in first.json("import", full)["notes"]}
    first.text("edit", ids["Per user?"], "-m", "Per team.")
    second.text("import", full)
    for clone, command in ((first, "push"), (second, "push"), (first, "pull")):
        clone.text(command)
    assert first.texts() == second.texts() == ["CRITICAL: old clients break", "Per team."]
    assert first.json("check")["notes"] == second.json("check")["notes"] == []
    assert card(first)["related"] == ["FLOW.md", "GONE.md"]


def test_a_changed_folder_adds_its_change_and_replaces_nothing(repo, full, folder):
    repo.commit({"API.md": API})
    repo.text("import", full)
    folder({f"{NAME}.meta": meta(API, "API.md", lifecycle="stable")})
    assert repo.json("import", full)["updated"] == 1
    assert {card(repo)["lifecycle"], card(repo)["conflicts"][0]["value"]} == {"W", "S"}


def test_the_latest_version_of_a_file_gives_its_lifecycle(repo, folder):
    repo.commit({"API.md": API})
    repo.commit({"API.md": API + "More.\n"})
    old = meta(API, "API.md", "summary: From the first.\n")
    new = meta(API + "More.\n", "./API.md", time="2025-02-01", lifecycle="C")
    repo.text("import", folder({"db/1.meta": old, "db/2.meta": new}))
    assert (card(repo)["lifecycle"], card(repo)["summary"], card(repo)["conflicts"]) == ("C", "From the first.", [])


def test_paths_start_beside_the_folder(repo):
    repo.commit({"README.md": "# Top\n", "lib/README.md": "# Lib\n", "lib/.tdocs/db/1.meta": meta("x", "./README.md")})
    repo.text("import", "lib")
    assert card(repo)["place"]["path"] == "lib/README.md"


def test_notes_without_a_meta_take_their_path_from_the_index(repo, folder):
    repo.commit({"API.md": API})
    index = json.dumps({"by_hash": {"1234567e8901": {"path": "./API.md"}}})
    repo.text("import", folder({"db/1234567e8901.notes": "summary: no\n", "index.json": index}), "--private")
    assert (card(repo)["summary"], card(repo)["place"]["path"], card(repo)["private"]) == ("no", "API.md", True)


@pytest.mark.parametrize("path", ["../outside.md", "{tmp}/outside.md", "link/outside.md", "..\\outside.md", "..", "/"])
def test_no_path_leads_outside_the_repository(repo, folder, tmp_path, path):
    (tmp_path / "outside.md").write_text(API)
    (repo.path / "link").symlink_to(tmp_path)
    repo.commit({"outside.md": FLOW})
    repo.text("import", folder({"db/1.meta": meta(API, path.format(tmp=tmp_path))}))
    assert card(repo)["state"] == "orphaned"
    assert ".." not in card(repo)["origin"]["target"]


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("db/z.meta", meta(FLOW, "FLOW.md", lifecycle="Q"), "z.meta, line 6: unknown lifecycle 'Q'"),
        ("db/z.meta", meta(FLOW, "FLOW.md", time="01/02/2025"), "z.meta, line 8: '01/02/2025' in 'created' could"),
        ("db/z.meta", "hash: xyz\n", "z.meta, line 1: 'xyz' is no hash"),
        ("db/z.meta", b"type: spec\nnote: caf\xe9\n", "z.meta, line 2: the text is not UTF-8"),
        ("db/z.meta", "", "z.meta, line 1: the file is empty"),
        ("db/z.meta", "type: spec", "z.meta, line 1: there is neither a hash nor a path"),
        ("db/ffffff.notes", "todo: []\nsummary: 'open\n\n", "ffffff.notes, line 2: found unexpected end"),
        ("db/ffffff.notes", "sections:\n- note: x\n  lines: [9, 2]\n", "ffffff.notes, line 3: '9-2' is no range"),
        ("db/ffffff.notes", "note: " + "x" * (2 << 20), "ffffff.notes, line 1: the note's text has"),
        ("index.json", '{\n"by_hash": ,}', "index.json, line 2: not JSON"),
        ("index.json", '{"version": "2.0"}', "index.json: the format has version 2.0"),
    ],
    ids=range(11),
)
def test_one_bad_file_is_named_and_nothing_is_imported(repo, full, folder, name, content, error):
    assert error in repo.error("import", folder({name: content}))
    assert repo.notes() == []


def test_links_and_other_folders_are_refused(repo, full, tmp_path):
    (tmp_path / "secret").write_text("hash: 123456\npassword: x\n")
    (tmp_path / "folder/db/z.meta").symlink_to(tmp_path / "secret")
    assert "z.meta is a link" in repo.error("import", full)
    assert "it has no db/" in repo.error("import", ".")
    assert "no folder 'missing'" in repo.error("import", "missing")
