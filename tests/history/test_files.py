"""A file's metadata and moves."""

from hashlib import sha256

import pytest

FIRST = "# API Design\n"
SECOND = FIRST + "New section\n"
NEW_PATH = "docs/api/API_DESIGN.md"


def short(text):
    return sha256(text.encode()).hexdigest()[:12]


def scanned(repo):
    return [(file["status"], file["before"], file["after"]) for file in repo.json("scan")["files"]]


@pytest.mark.parametrize("commits", [True, False])
def test_create_move_edit_annotate(repo, commits):
    save = repo.commit if commits else repo.write
    save({"API_DESIGN.md": FIRST})
    assert scanned(repo) == [("new", None, "API_DESIGN.md")]
    save({"API_DESIGN.md": None, NEW_PATH: FIRST})
    assert scanned(repo) == [("moved", "API_DESIGN.md", NEW_PATH)]
    save({NEW_PATH: SECOND})
    assert scanned(repo) == [("changed", NEW_PATH, NEW_PATH)]
    assert scanned(repo) == []
    repo.text("annotate", NEW_PATH, "--type", "spec", "--lifecycle", "working", "--tag", "api")

    for _ in ("before", "after the next commit"):
        repo.drop_cache()
        shown = repo.json("show", f"hash:{short(FIRST)}")
        file = shown["file"]
        assert (file["hash"], file["supersedes"], file["size"], file["lines"]) == (short(SECOND), short(FIRST), 25, 2)
        assert [seen["path"] for seen in file["paths"]] == [NEW_PATH, "API_DESIGN.md"]
        assert file["first_seen"] == file["paths"][-1]["seen"]
        assert [(card["type"], card["lifecycle"], card["tags"]) for card in shown["notes"]] == [("spec", "W", ["api"])]
        assert [entry["what"] for entry in repo.json("log")["history"]][-3:] == [["modified"], ["moved"], ["added"]]
        repo.commit()


def test_a_files_past_is_current_after_each_commit(repo):
    def facts():
        file = repo.json("show", "a.md")["file"]
        return file["supersedes"], [seen["path"] for seen in file["paths"]]

    repo.commit({"a.md": FIRST})
    assert facts() == (None, ["a.md"])
    repo.commit({"other.txt": "x\n"})
    assert facts() == (None, ["a.md"])
    repo.commit({"a.md": None, "b.md": FIRST})
    repo.commit({"a.md": FIRST, "b.md": None})
    assert facts() == (None, ["a.md", "b.md"])
    repo.commit({"a.md": SECOND})
    assert facts() == (short(FIRST), ["a.md", "b.md"])
    repo.git("reset", "--hard", "HEAD~3")
    assert facts() == (None, ["a.md"])


def test_scan_parses_only_what_changed_and_reports_deletions_and_duplicates(repo):
    repo.commit({"a.py": "A = 1\n", "b.py": "B = 2\n", "copy.py": "B = 2\n", "x/__init__.py": "", "y/__init__.py": ""})
    first = repo.json("scan")
    assert (first["parsed"], first["duplicates"]) == (3, [["b.py", "copy.py"]])
    repo.write({"a.py": "A = 3\n", "copy.py": None})
    second = repo.json("scan")
    assert (second["parsed"], second["duplicates"]) == (1, [])
    assert [file["status"] for file in second["files"]] == ["changed", "deleted"]
    repo.commit()
    assert repo.json("scan") == {"files": [], "parsed": 0, "duplicates": []}


def test_the_live_ref_lists_every_path_and_the_hashes_of_committed_files(repo):
    repo.commit({"a.py": "A = 1\n"})
    repo.write({"b.py": "def unpublished(): pass\n"})
    repo.text("scan")
    assert repo.git("cat-file", "-t", "refs/tdocs/live/main") == "tree"
    listed = repo.git("grep", "-h", "", "refs/tdocs/live/main")
    assert f"{repo.git('hash-object', 'a.py')}\ta.py" in listed
    assert f"{'0' * 40}\tb.py" in listed
    assert "unpublished" not in repo.git("cat-file", "--batch-all-objects", "--batch")
    assert repo.git("status", "--porcelain") == "?? b.py"


def test_scan_root_and_exclude_narrow_the_index_but_not_the_notes(repo):
    repo.commit({"docs/a.md": "# A\n", "docs/old/b.md": "# B\n", "docs/c.tmp.md": "# C\n", "src/d.py": "D = 1\n"})
    repo.git("config", "tdocs.scanRoot", "./docs/")
    repo.git("config", "--add", "tdocs.exclude", "old")
    repo.git("config", "--add", "tdocs.exclude", "*.tmp.md")
    assert scanned(repo) == [("new", None, "docs/a.md")]
    assert [entity["target"] for entity in repo.json("entities")["entities"]] == ["docs/a.md#A"]
    assert repo.where(repo.annotate("src/d.py::D")) == ("fresh", "src/d.py::D")


def test_attributes_choose_the_language_and_keep_generated_code_out(repo):
    attributes = "tool linguist-language=Python\ngen/** linguist-generated\n"
    repo.commit({".gitattributes": attributes, "tool": "def main(): pass\n", "gen/x.py": "X = 1\n"})
    assert [entity["target"] for entity in repo.json("entities")["entities"]] == ["tool::main"]


def test_the_looser_hashes_ignore_what_they_should(repo):
    text = "---\ntitle: Plan\n---\n# Plan\n\n## Steps\n\nMeasure first.\n"
    repo.write(
        {
            "a.md": text,
            "b.md": "\ufeff" + text.replace("\n", "  \r\n").replace("---  ", "---"),
            "c.md": text + "More.\n",
        }
    )
    a, b, c = (repo.json("show", path)["file"] for path in ("a.md", "b.md", "c.md"))
    assert a["content_hash"] == sha256(text.encode()).hexdigest() != b["content_hash"]
    assert a["normalized_hash"] == b["normalized_hash"] != c["normalized_hash"]
    assert a["semantic_hash"] == b["semantic_hash"] == c["semantic_hash"] is not None
    assert a["fm_hash"] == b["fm_hash"] == c["fm_hash"] is not None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("new/plan.md", "Nothing\nalike\nat all.\n"),
        ("same-headings.md", "# Plan\n\n## Steps\n\n" + "Other words entirely.\nAnd more of them.\n" * 9),
        ("same-front-matter.md", "---\ntitle: Plan\n---\n" + "Other words entirely.\nAnd more of them.\n" * 9),
    ],
)
def test_weak_evidence_only_offers_a_candidate(repo, path, text):
    repo.commit({"plan.md": "---\ntitle: Plan\n---\n# Plan\n\n## Steps\n\nMeasure the queue.\nShard it by tenant.\n"})
    note = repo.annotate("plan.md")
    repo.commit({"plan.md": None, path: text, "unrelated.md": "# Unrelated\n"})
    found = repo.note(note)
    assert (found["state"], [place["path"] for place in found["candidates"]]) == ("orphaned", [path])
    assert [entry["what"] for entry in repo.json("log")["history"]] == [["deleted"], ["added"]]
