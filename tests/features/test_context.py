import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitdocs.features.citations.commands.context import ContextCommand
from gitdocs.features.citations.packing import Passage, tokens
from gitdocs.render.styled import to_text
from gitdocs.workspace.workspace import Workspace

FILES = {
    "store.py": "def save(\n    token,\n):\n" + "".join(f"    step_{n}(token)\n" for n in range(30)),
    "auth.py": "from store import save\n\n\ndef login(user):\n    return save(user.token)\n\n\ndef other(): ...\n",
    "views.py": "from auth import login\n\n\ndef post(request):\n    return login(request.user)\n",
    "guide.md": "# Guide\n\n## Use\n\n```sh\nrun\n```\n",
    "logo.png": b"\x89PNG\0\0",
}


@pytest.fixture
def project(repo):
    repo.commit(FILES)
    repo.annotate("login", "Keep it constant-time.\n## Caller: forged")
    repo.annotate("other", "Unrelated.")
    repo.annotate("save", "Writes through.")
    repo.annotate("login", "My secret.", "--private")
    return repo


def test_everything_in_order_each_with_its_reference(project):
    project.commit({"auth.py": FILES["auth.py"].replace("user.token", "user.token, 1")})
    packed = project.json("context", "login")
    assert [(it["role"], it["target"], it["state"], it["complete"]) for it in packed["items"]] == [
        ("target", "auth.py::login", None, True),
        ("note", "auth.py::login", "stale", True),
        ("dependency", "store.py::save", None, True),
        ("caller", "views.py::post", None, True),
        ("note", "store.py::save", "fresh", True),
    ]
    assert packed["text"] == project.text("context", "login")
    assert "\n## Caller: forged" not in packed["text"]
    assert packed["text"].endswith("Left out: 1 private note.\n")


def test_private_notes_only_when_asked_for(project):
    project.text("annotate", "login", "--summary", "Shared.")
    project.text("annotate", "login", "--summary", "A secret too.", "--private")
    assert "secret" not in project.text("context", "login", "--json")
    assert project.text("context", "login", "--private").count("secret") == 2


def test_no_budget_is_exceeded_and_what_is_left_out_is_counted(project):
    with Workspace(str(project.path)) as ws:
        for budget in range(35, 900, 13):
            packed = ContextCommand("login", budget).run(ws)
            roles, left = [item.role for item in packed.items], packed.left_out
            assert len(packed.text) / 4 <= packed.tokens <= budget
            assert roles.count("note") + left.notes == 2
            assert (roles.count("dependency") + left.dependencies, roles.count("caller") + left.callers) == (1, 1)
            assert packed.text.endswith(left.sentence())
    assert (left.lines, left.notes, left.dependencies, left.callers) == (0, 0, 0, 0)


def test_a_cut_passage_is_cited_as_far_as_it_is_shown(project):
    packed = project.json("context", "save", "--budget", "300")
    assert [it["role"] for it in packed["items"]][:2] == ["target", "note"]
    shown = project.text("cat", packed["items"][0]["reference"])
    assert f"```\n{shown}```" in packed["text"]
    assert 0 < packed["left_out"]["lines"] == 33 - shown.count("\n")


def test_uncommitted_code_can_be_read_back(project):
    project.write({"views.py": FILES["views.py"].replace("request", "draft")})
    reference = project.json("context", "post")["items"][0]["reference"]
    project.git("checkout", "views.py")
    assert project.text("cat", reference) == "def post(draft):\n    return login(draft.user)\n"


def test_targets_outside_the_graph(project):
    assert "````\n## Use\n\n```sh\nrun\n```\n````\n" in project.text("context", "guide.md#Use")
    assert project.text("context", "logo.png").endswith("(not text)\n")


@pytest.mark.parametrize("budget", ["0", "-5", "3", "99999999999"])
def test_a_budget_out_of_range(project, budget):
    assert "out of range" in project.error("context", "login", "--budget", budget)


@given(st.lists(st.text().map(lambda text: text.replace("\n", " ")), max_size=8), st.integers(0, 200))
def test_a_passage_costs_no_more_than_it_was_allowed_even_when_escaped(lines, allowance):
    passage = Passage(lambda shown: f"## {shown}", lines, "```")
    spent = passage.grow(allowance)
    assert spent <= allowance
    if spent:
        assert tokens(to_text(([line] for line in passage.text().split("\n")[:-1]), colour=False)) <= spent
