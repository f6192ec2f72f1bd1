"""The stored graph follows the files, and relinks little."""

import random
import re

import pytest

from gitdocs.features.impact.edges import edge_changes
from gitdocs.git.changes import changes_between
from gitdocs.graph.compare import changed_edges
from gitdocs.graph.edges import Node
from gitdocs.graph.update import current, update
from gitdocs.model.snapshot import Snapshot
from gitdocs.workspace.workspace import Workspace
from tests.graph import samples

FILES = {
    "lib.py": "def helper():\n    return 1\n\ndef other():\n    return 2\n",
    "user.py": "from lib import helper\n\ndef use():\n    return helper()\n",
    "bystander.py": "from lib import other\n\ndef watch():\n    return other()\n",
}


@pytest.fixture
def ws(repo):
    repo.commit(FILES)
    with Workspace(str(repo.path)) as ws:
        update(ws.index, ws.snapshot())
        yield ws


def relinked(repo, ws, files):
    repo.write(files)
    ws.refresh()
    return sorted(update(ws.index, ws.snapshot()))


def test_an_edit_to_a_body_relinks_that_file_alone(repo, ws):
    assert relinked(repo, ws, {"lib.py": FILES["lib.py"].replace("return 1", "other()\n    return 1")}) == ["lib.py"]


def test_a_cosmetic_edit_relinks_nothing_and_moves_the_lines(repo, ws):
    assert relinked(repo, ws, {"user.py": "# About\n\n" + FILES["user.py"].replace("helper()", "helper( )")}) == []
    assert [site["line"] for site in repo.json("impact", "helper")["entities"][0]["sites"]] == [6]


def test_a_rename_relinks_only_the_files_that_looked_up_the_name(repo, ws):
    assert relinked(repo, ws, {"lib.py": FILES["lib.py"].replace("helper", "aide")}) == ["lib.py", "user.py"]


def test_a_new_file_relinks_those_that_were_looking_for_it(repo, ws):
    relinked(repo, ws, {"early.py": "import late\n\nlate.start()\n"})
    assert relinked(repo, ws, {"late.py": "def start(): ...\n"}) == ["early.py", "late.py"]
    assert "early.py calls late.py:start" in samples.described(ws.index, ws.snapshot())


def test_settings_and_attributes_take_files_out_and_put_them_back(repo, ws):
    def callers():
        return {it["path"] for it in repo.json("impact", "lib.py")["entities"]}

    repo.git("config", "tdocs.exclude", "user.py")
    assert callers() == {"bystander.py"}
    repo.git("config", "--unset", "tdocs.exclude")
    repo.write({".gitattributes": "bystander.py linguist-generated\n"})
    assert callers() == {"user.py"}


def test_worktrees_have_graphs_of_their_own(repo, ws, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = type(repo)(tmp_path / "linked")
    linked.write({"user.py": None})
    assert linked.json("impact", "helper")["entities"] == []
    assert repo.json("impact", "helper")["entities"] != []
    repo.git("worktree", "remove", "--force", str(linked.path))
    repo.text("scan")
    assert ws.index.cache.execute("SELECT count(DISTINCT graph) FROM graph_files").fetchone() == (1,)


def test_the_graph_outlives_the_commit_that_it_was_built_for(repo, ws):
    repo.commit({"user.py": None}, "again", "--amend")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert repo.json("impact", "helper")["entities"] == []


def test_a_reader_keeps_its_view_and_can_parse_while_another_process_moves_the_graph_on(repo, ws):
    with current(ws.index, ws.snapshot()) as graph:
        repo.write({"user.py": None, "new.py": "x = 1\n"})
        repo.text("scan")
        assert {edge.source.path for edge in graph.incoming(Node("lib.py", "helper"))} == {"user.py"}
        unseen = repo.git("hash-object", "-w", "--stdin", input="def unseen(): ...\n")
        assert ws.index.outlines.version("unseen.py", unseen).entities[0].name == "unseen"


def test_edge_changes_compare_head_with_the_working_tree(repo, ws):
    relinked(repo, ws, {"lib.py": "def other():\n    return new()\n\ndef new(): ...\n"})
    changes = edge_changes(ws)
    assert [(it.source, it.target, it.type) for it in changes.edges_added] == [
        ("lib.py::other", "lib.py::new", "calls")
    ]
    assert {(it.source, it.target) for it in changes.edges_removed} == {
        ("user.py", "lib.py::helper"),
        ("user.py::use", "lib.py::helper"),
    }


def edited(chance, files, original):
    """One of the things that people do to a project, as the files to write."""
    path = chance.choice(sorted(files))
    text, lines = files[path], files[path].splitlines(keepends=True)
    names = sorted(set(re.findall(r"[A-Za-z]\w{3,}", "".join(original.values()))))
    line = chance.randrange(len(lines) or 1)
    folder, _, name = path.rpartition("/")
    back = chance.choice(sorted(original))
    return chance.choice(
        [
            {path: "".join(lines[:line] + lines[line + 1 :])},
            {path: "".join(lines[:line] + lines[line : line + 1] + lines[line:])},
            {path: "\n" + text},
            {path: text.replace(chance.choice(re.findall(r"[A-Za-z]\w{3,}", text) or ["x"]), chance.choice(names))},
            {path: None, f"{folder}/moved/{name}".lstrip("/"): text},
            {f"{folder}/copy_{name}".lstrip("/"): text},
            {path: None} if len(files) > 1 else {},
            {back: original[back]},
            {back: original[back]},
        ]
    )


@pytest.mark.parametrize("name", samples.NAMES)
def test_any_series_of_updates_equals_a_rebuild(repo, name):
    original, _ = samples.load(name)
    files, chance = dict(original), random.Random(name)
    head = Snapshot(repo.commit(files))
    with Workspace(str(repo.path)) as ws:
        index = ws.index
        before = {edge[:3] for edge in samples.stored_edges(index, ws.snapshot()) if edge[3]}
        for _ in range(20):
            change = edited(chance, files, original)
            repo.write(change)
            files = {path: text for path, text in (files | change).items() if text is not None}
            ws.refresh(change)
            updated = samples.stored_edges(index, ws.snapshot())
            rebuilt = rebuild(index, ws.snapshot())
            assert updated == rebuilt
            after = {edge[:3] for edge in rebuilt if edge[3]}
            with current(index, ws.snapshot()) as graph:
                assert changed_edges(index, graph, changes_between(index.repo, head, ws.snapshot())) == (
                    after - before,
                    before - after,
                )


def rebuild(index, snapshot):
    """As another worktree's graph, so that this one's goes on from where it is."""
    worktree, index.repo.worktree = index.repo.worktree, "rebuilt"
    try:
        index.cache.execute("DELETE FROM graphs WHERE name = 'worktree rebuilt'")
        return samples.stored_edges(index, snapshot)
    finally:
        index.repo.worktree = worktree
