"""Deleted files are paired with added ones by their content, and by their paths where the content repeats."""

from random import Random

import pytest

from gitdocs.match.files import pair_files


def renames(deleted, added):
    return pair_files(deleted, added, lambda *_: {}, lambda blob: blob == "empty")


def test_only_files_without_an_equal_are_compared_for_similarity():
    asked = []

    def similar(deleted, added):
        asked.append((deleted, added))
        return {"b": "y"}

    assert pair_files({"a": "1", "b": "2"}, {"x": "1", "y": "3"}, similar, lambda _: False) == (
        {"a": "x", "b": "y"},
        {},
    )
    assert asked == [({"b": "2"}, {"y": "3"})]


def test_a_file_with_two_copies_is_a_tie():
    assert renames({"a": "1"}, {"y": "1", "x": "1"}) == ({}, {"a": ["x", "y"]})


def test_the_copy_that_went_with_the_rest_of_its_folder_wins():
    deleted = {"src/a.py": "1", "src/b.py": "2"}
    added = {"backup/a.py": "1", "lib/a.py": "1", "lib/b.py": "2"}
    assert renames(deleted, added) == ({"src/a.py": "lib/a.py", "src/b.py": "lib/b.py"}, {})


def test_equal_files_are_told_apart_by_the_ends_of_their_paths():
    deleted = {"old/en/index.md": "1", "old/fr/index.md": "1"}
    added = {"a/fr/index.md": "1", "b/en/index.md": "1"}
    assert renames(deleted, added).pairs == {"old/en/index.md": "b/en/index.md", "old/fr/index.md": "a/fr/index.md"}


def test_an_empty_file_of_a_deleted_folder_did_not_move_to_a_new_one():
    deleted = {"old/__init__.py": "empty", "old/a.py": "1"}
    assert renames(deleted, {"new/__init__.py": "empty", "new/b.py": "2"}) == ({}, {})


def test_an_empty_file_that_is_the_only_change_moved():
    assert renames({"a": "empty"}, {"b": "empty"}) == ({"a": "b"}, {})


@pytest.mark.parametrize("seed", range(20))
def test_a_moved_folder_keeps_every_file_however_many_are_equal(seed):
    random = Random(seed)
    files = {"/".join(random.choices("abc", k=3)) + ".py": random.choice(["empty", "1", "2"]) for _ in range(12)}
    files["main.py"] = "unique"
    deleted, added = ({f"{folder}/{path}": blob for path, blob in files.items()} for folder in ("src", "lib/core"))
    assert renames(deleted, added) == ({f"src/{path}": f"lib/core/{path}" for path in files}, {})
