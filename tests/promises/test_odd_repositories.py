"""Each kind of repository gives the answers that a plain one does, with the oldest git and with the newest."""

import os
import shutil
import subprocess

import pytest

from tests.clone import Clone
from tests.promises.probes import LOGIN, NOTES, assert_sound, remote_of

LOGOUT = "def logout(session):\n    session.store.forget(session.token, everywhere=True)\n"
SOURCE = LOGIN + "\n\n" + LOGOUT
RENAMED = "import os\n\n\n" + SOURCE.replace("login", "sign_in")
AUTH = "src/auth.py"


@pytest.fixture(params=["installed", "newest"])
def either_git(request):
    if request.param == "newest":
        request.getfixturevalue("newest_git")


@pytest.fixture
def newest_git(monkeypatch):
    if not os.environ.get("TEST_NEW_GIT"):
        pytest.skip("TEST_NEW_GIT names no recent git")
    monkeypatch.setenv("PATH", os.path.dirname(os.environ["TEST_NEW_GIT"]) + os.pathsep + os.environ["PATH"])


def served(folder, *options, attributes=""):
    """A remote with two commits, and the plain clone that made them."""
    remote = Clone.init(folder / "remote.git", "--bare", *options)
    remote.git("config", "uploadpack.allowFilter", "true")
    author = Clone.init(folder / "author", *options)
    author.git("remote", "add", "origin", remote.path.as_uri())
    author.commit({AUTH: LOGIN, "docs/guide.md": "# Guide\n\nRead this.\n", ".gitattributes": attributes})
    author.commit({AUTH: SOURCE})
    author.git("push", "-qu", "origin", "main")
    return remote, author


def changes(clone, *args):
    found = clone.json("diff", *args)["changes"]
    return sorted((*it["what"], it["after" if it["after"] else "before"]["target"]) for it in found)


def work_in(clone, author, save=str.encode):
    """The four main uses. `save` gives the bytes that the working tree holds for a text."""
    assert clone.git("status", "--porcelain") == ""
    assert changes(clone) == []
    theirs = author.annotate(f"{AUTH}::logout", "theirs")
    author.text("push")
    note, private = clone.annotate(f"{AUTH}::login", "mine"), clone.annotate(f"{AUTH}:2", "private", "--private")
    clone.text("scan")

    clone.write({AUTH: save(RENAMED)})
    assert changes(clone) == [("modified", AUTH), ("renamed", f"{AUTH}::sign_in")]
    assert clone.json("scan")["files"] == [{"status": "changed", "before": AUTH, "after": AUTH}]
    early = clone.annotate(f"{AUTH}::sign_in", "early")
    clone.commit()
    assert clone.note(early)["origin"]["blob"] == clone.git("rev-parse", f"HEAD:{AUTH}")
    assert clone.where(private) == ("fresh", f"{AUTH}:5")
    assert clone.json("log", f"{AUTH}::sign_in")["history"][0]["what"] == ["renamed"]

    clone.git("push", "-q", "origin", "HEAD:main")
    clone.text("push")
    author.git("pull", "-q")
    author.text("pull")
    for each in (clone, author):
        assert [each.where(it) for it in (note, early)] == [("fresh", f"{AUTH}::sign_in")] * 2
        assert each.where(theirs) == ("fresh", f"{AUTH}::logout")
    assert author.texts() == ["early", "mine", "theirs"]
    assert clone.json("doctor")["problems"] == []
    assert clone.git("status", "--porcelain") == ""
    assert_sound(clone)


KINDS = {
    "shallow": (["--depth=1"], []),
    "blobless": (["--filter=blob:none"], []),
    "treeless": (["--filter=tree:0"], []),
    "sparse": ([], ["sparse-checkout", "set", "src"]),
    "sparse index": (["--filter=blob:none", "--sparse"], ["sparse-checkout", "set", "--sparse-index", "src"]),
    "split index": (["--config=core.splitIndex=true"], ["update-index", "--split-index"]),
    "detached": (
        ["--config=index.outlines.version=4", "--config=status.showUntrackedFiles=no"],
        ["checkout", "--detach"],
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_ways_to_clone(tmp_path, either_git, kind):
    remote, author = served(tmp_path)
    options, command = KINDS[kind]
    clone = remote.clone(tmp_path / "clone", *options)
    clone.git(*command or ["status"])
    work_in(clone, author)


def test_a_note_from_before_a_shallow_clones_cut_is_placed(tmp_path):
    remote, author = served(tmp_path)
    note = author.annotate(f"{AUTH}::logout")
    author.commit({AUTH: RENAMED})
    author.git("push", "-q")
    author.text("push")
    clone = remote.clone(tmp_path / "clone", "--depth=1")
    clone.text("pull")
    assert clone.where(note) == ("fresh", f"{AUTH}::logout")
    assert "this clone is shallow" in clone.error("diff", "HEAD~")


def test_sha256(tmp_path, either_git):
    remote, author = served(tmp_path, "--object-format=sha256")
    work_in(remote.clone(tmp_path / "clone"), author)


def test_reftable(tmp_path, newest_git):
    remote, author = served(tmp_path, "--ref-format=reftable")
    clone = remote.clone(tmp_path / "clone", "--ref-format=reftable")
    work_in(clone, author)
    clone.git("notes", "--ref", "tdocs", "remove", f"HEAD:{AUTH}")
    clone.text("doctor", "--fix")
    assert "early" in clone.texts()
    clone.write({".git/reftable/tables.list.lock": ""})
    os.utime(clone.path / ".git/reftable/tables.list.lock", (0, 0))
    assert "tables.list.lock" in clone.error("annotate", AUTH, "-m", "locked out")
    clone.text("doctor", "--fix")
    clone.annotate(AUTH)


def test_a_linked_worktree_shares_the_notes_and_outlives_gc_elsewhere(tmp_path, either_git):
    remote, author = served(tmp_path)
    main = remote.clone(tmp_path / "clone")
    main.git("worktree", "add", "-q", "-b", "topic", str(tmp_path / "main"))
    linked = Clone(tmp_path / "main")
    work_in(linked, author)
    main.text("scan")
    main.git("gc", "-q", "--prune=now")
    assert_sound(main)
    assert len(main.git("for-each-ref", "refs/tdocs/live").splitlines()) == 2
    assert {"mine", "private"} <= set(main.texts())
    assert main.git("for-each-ref", "--format=%(objecttype)", "refs/tdocs/live").split() == ["tree", "tree"]


def test_inside_a_submodule_and_around_it(tmp_path, either_git):
    remote, author = served(tmp_path)
    outer = Clone.init(tmp_path / "outer")
    outer.commit({"main.py": LOGIN})
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", remote.path.as_uri(), "lib")
    assert ("added", "lib") in changes(outer, "--staged")
    outer.commit()
    inner = Clone(outer.path / "lib")
    work_in(inner, author)
    assert changes(outer) == [("modified", "lib")]
    assert changes(outer, "--staged") == []
    assert f"+Subproject commit {inner.git('rev-parse', 'HEAD')}" in outer.text("diff", "--patch")
    outer.commit()
    inner.write({"untracked.py": LOGIN})
    assert (changes(outer), changes(outer, "HEAD~", "HEAD")) == ([], [("modified", "lib")])
    assert [it["target"] for it in outer.json("entities")["entities"]] == ["main.py::login"]
    assert outer.notes() == []
    assert "submodule" in outer.error("annotate", f"lib/{AUTH}", "-m", "x")
    outer.git("rm", "-qf", "lib")
    assert ("deleted", "lib") in changes(outer)
    for command in (["impact", "--since", "HEAD~2"], ["diff", "HEAD~2", "--format", "markdown"], ["scan"]):
        outer.text(*command)


def test_autocrlf(tmp_path, either_git):
    remote, author = served(tmp_path)
    clone = remote.clone(tmp_path / "clone", "--config=core.autocrlf=true")
    work_in(clone, author, lambda text: text.replace("\n", "\r\n").encode())


def test_a_file_committed_with_crlf_keeps_it_under_autocrlf(repo, either_git):
    repo.commit({AUTH: SOURCE.replace("\n", "\r\n")})
    repo.git("config", "core.autocrlf", "true")
    repo.write({AUTH: RENAMED.replace("\n", "\r\n")})
    note = repo.annotate(AUTH)
    repo.commit()
    assert repo.note(note)["origin"]["blob"] == repo.git("rev-parse", f"HEAD:{AUTH}")


def test_a_clean_filter(tmp_path, either_git):
    remote, author = served(tmp_path, attributes="*.py filter=shout\n")
    filters = ("--config=filter.shout.smudge=tr a-z A-Z", "--config=filter.shout.clean=tr A-Z a-z | sed s/true/True/")
    work_in(remote.clone(tmp_path / "clone", *filters), author, lambda text: text.upper().encode())


def test_a_working_tree_encoding(repo, either_git):
    repo.commit({".gitattributes": "*.py working-tree-encoding=UTF-16\n", AUTH: SOURCE.encode("utf-16")})
    note = repo.annotate(f"{AUTH}::login")
    repo.write({AUTH: RENAMED.encode("utf-16")})
    assert repo.where(note) == ("fresh", f"{AUTH}::sign_in")


def test_a_bare_repository(tmp_path, either_git):
    remote, author = served(tmp_path)
    bare = remote.clone(tmp_path / "bare.git", "--bare")
    note = bare.annotate(f"{AUTH}::login", "from afar", "--at", "HEAD~")
    assert bare.where(note) == bare.where(note, "--at", "main") == ("fresh", f"{AUTH}::login")
    assert changes(bare, "HEAD~", "HEAD") == [("added", f"{AUTH}::logout")]
    assert [it["what"] for it in bare.json("log", f"{AUTH}::login")["history"]] == [["added"]]
    assert "is bare" in bare.error("diff")
    for command in ("scan", "status", "doctor", "push"):
        bare.text(command)
    author.text("pull")
    assert author.texts() == remote.texts() == ["from afar"]


def test_before_the_first_commit(repo, either_git):
    for command in ("list", "diff", "scan", "status", "log", "check", "doctor"):
        repo.text(command)
    repo.write({AUTH: LOGIN})
    note = repo.annotate(f"{AUTH}::login")
    assert changes(repo) == [("added", f"{AUTH}::login")]
    repo.commit({AUTH: RENAMED})
    assert repo.where(note)[1] == f"{AUTH}::sign_in"


def test_in_the_middle_of_a_rebase_with_conflicts(repo, either_git):
    repo.commit({AUTH: SOURCE})
    inside, outside = repo.annotate(f"{AUTH}::login"), repo.annotate(f"{AUTH}::logout")
    repo.git("checkout", "-qb", "topic")
    repo.commit({AUTH: SOURCE.replace("user.name", "user.email")})
    repo.git("checkout", "-q", "main")
    repo.commit({AUTH: SOURCE.replace("user.name", "user.id")})
    repo.git("rebase", "main", "topic", check=False)
    index = repo.git("ls-files", "--stage")
    assert repo.git("status", "--porcelain") == f"UU {AUTH}"
    assert repo.where(inside) == ("stale", f"{AUTH}::login")
    assert repo.where(outside) == ("fresh", f"{AUTH}::logout")
    assert ("modified", f"{AUTH}::login") in changes(repo)
    during = repo.annotate(f"{AUTH}::logout")
    for command in (["scan"], ["log", f"{AUTH}::logout"], ["diff", "--staged"]):
        repo.text(*command)
    assert repo.git("ls-files", "--stage") == index
    repo.git("rebase", "--abort")
    assert repo.where(during) == ("fresh", f"{AUTH}::logout")


def test_notes_outside_a_sparse_checkout_are_elsewhere(tmp_path, either_git):
    remote, author = served(tmp_path)
    note = author.annotate("docs/guide.md#Guide")
    author.text("push")
    clone = remote.clone(tmp_path / "clone", "--sparse")
    clone.text("pull")
    assert clone.where(note) == ("elsewhere", None)
    assert clone.where(note, "--at", "HEAD") == ("fresh", "docs/guide.md#Guide")
    assert "sparse checkout" in clone.text("show", note)
    for command in (["check"], ["show", "docs/guide.md"], ["diff", "--exit-code"]):
        clone.text(*command)
    clone.git("sparse-checkout", "add", "docs")
    assert clone.where(note) == ("fresh", "docs/guide.md#Guide")


@pytest.fixture
def connections(tmp_path, monkeypatch):
    """Counts the fetches since it was last called."""
    log = tmp_path / "trace"
    monkeypatch.setenv("GIT_TRACE", str(log))

    def count():
        lines = log.read_text(errors="replace").splitlines()
        log.unlink()
        return sum("built-in: git upload-pack" in line for line in lines)

    return count


def test_a_partial_clone_fetches_only_what_it_needs_and_in_batches(tmp_path, either_git, connections):
    remote, author = served(tmp_path)
    for version in range(4):
        author.commit({f"src/m{n}.py": f"def f{n}(x):\n    return scale{n}(x, {version})\n" for n in range(10)})
    author.git("push", "-q")
    author.git("checkout", "-qb", "unpushed")
    author.commit(
        {"src/new.py": LOGOUT.replace("logout", "expire").replace("forget", "drop_all").replace("session", "s")}
    )
    author.annotate("src/new.py", "on a commit that the remote lacks")
    author.text("push")
    clone = remote.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "src")
    clone.git("fetch", "-q", "origin", f"{NOTES}:{NOTES}")
    connections()
    assert [it["state"] for it in clone.notes()] == ["elsewhere"]
    assert connections() <= 3  # For the note's body, and for the commit that might have added its file.
    clone.text("scan")
    assert connections() == 0
    assert clone.text("diff", "HEAD~2", "HEAD").count("modified") == 11
    assert connections() == 1
    assert len(clone.text("log", "src/m1.py::f1").splitlines()) >= 4
    assert connections() <= 2


def test_a_partial_clone_without_its_remote_works_or_says_why_not(tmp_path, either_git):
    remote, _ = served(tmp_path)
    clone = remote.clone(tmp_path / "clone", "--filter=blob:none")
    shutil.move(remote.path, tmp_path / "away")
    clone.write({AUTH: RENAMED})
    assert clone.where(clone.annotate(f"{AUTH}::sign_in")) == ("fresh", f"{AUTH}::sign_in")
    clone.text("scan")
    assert "cannot fetch them from 'origin'" in clone.error("diff", "HEAD~", "HEAD")
    shutil.move(tmp_path / "away", remote.path)
    assert changes(clone, "HEAD~", "HEAD") == [("added", f"{AUTH}::logout")]


def test_a_change_of_mode_is_reported(repo):
    repo.commit({AUTH: SOURCE, "run.sh": "true\n"})
    for name in (AUTH, "run.sh"):
        (repo.path / name).chmod(0o755)
    repo.write({"run.sh": "false\n"})
    assert changes(repo, "--staged") == []
    assert [it for it in changes(repo) if it[1] == AUTH] == [("modified", AUTH)]
    assert "+mode 100755" in repo.text("diff", "--patch", "--", "src")
    repo.commit()
    assert changes(repo, "HEAD~", "--", AUTH) == [("modified", AUTH)]
    (repo.path / AUTH).chmod(0o644)
    assert changes(repo, "HEAD~", "--", AUTH) == []


def test_a_symbolic_link_is_a_file_that_is_never_followed_or_parsed(repo, tmp_path):
    (tmp_path / "outside.py").write_text("def confidential():\n    pass\n")
    repo.commit({AUTH: SOURCE, "lib/old.py": LOGOUT})
    note = repo.annotate(f"{AUTH}::login")
    (repo.path / AUTH).unlink()
    (repo.path / AUTH).symlink_to("../../outside.py")
    (repo.path / "heading.md").symlink_to("# Heading")
    (repo.path / "loop.py").symlink_to("loop.py")
    shutil.rmtree(repo.path / "lib")
    (repo.path / "lib").symlink_to("..")
    (tmp_path / "old.py").write_text(LOGOUT)
    for _ in ("uncommitted", "committed"):
        assert repo.json("entities")["entities"] == []
        assert repo.where(note) == ("orphaned", None)
        assert "confidential" not in repo.text("show", AUTH)
        repo.commit()
    assert repo.where(repo.annotate("loop.py")) == ("fresh", "loop.py")
    assert ("added", "heading.md") in changes(repo, "HEAD~2")


def test_binary_files_and_lfs_pointers_are_followed_whole(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n".format
    repo.commit({"data.yml": pointer("a" * 64), "blob.py": b"def f():\0\n" * 9, "logo.png": bytes(range(256))})
    data, logo = repo.annotate("data.yml"), repo.annotate("logo.png")
    assert repo.json("entities")["entities"] == []
    assert {it["path"]: it["reason"] for it in repo.json("status")["skipped"]} == {
        "blob.py": "it is binary",
        "data.yml": "it is stored in Git LFS",
    }
    repo.commit({"data.yml": pointer("b" * 64), "logo.png": None, "img/logo.png": bytes(range(256))})
    assert changes(repo, "HEAD~") == [("modified", "data.yml"), ("moved", "img/logo.png")]
    assert (repo.where(data)[1], repo.where(logo)) == ("data.yml", ("fresh", "img/logo.png"))
    assert "\0" not in repo.text("show", "img/logo.png") + repo.text("diff", "HEAD~", "--patch")


NAMES = ["文档/登录.py", "a b#c:d.py", "-dash.py", "caf\udce9.py", "line\nbreak.py", ":(glob)*.py", 'q"uo\\te.py']


def test_any_file_name_is_indexed_addressable_and_shared(team, either_git):
    first, second = team
    sources = {name: f"# caf\xe9\ndef f{n}(x):\n    return x + {n}\n".encode("latin-1") for n, name in enumerate(NAMES)}
    first.write(sources)
    first.text("scan")
    notes = [first.annotate(f"./{name}::f{n}") for n, name in enumerate(NAMES)]
    first.commit()
    first.commit({name: b"import os\n" + source for name, source in sources.items()})
    first.git("push", "-q")
    first.text("push")
    second.git("pull", "-q")
    second.text("pull")
    places = {note["id"]: note["place"] for note in second.notes()}
    assert [(places[note]["path"], places[note]["lines"][1]) for note in notes] == [(name, 4) for name in NAMES]
    for note in notes:
        assert len(second.json("log", "--", places[note]["target"])["history"]) >= 1
    assert {path for _, path in changes(second, "HEAD~")} == set(NAMES)


def test_a_repository_in_an_odd_folder_and_an_odd_environment(tmp_path, monkeypatch):
    clone = Clone.init(tmp_path / 'a: "b" caf\udce9')
    clone.commit({AUTH: SOURCE})
    clone.write({AUTH: RENAMED})
    monkeypatch.setenv("GIT_ICASE_PATHSPECS", "1")
    for setting in ("color.ui=always", "diff.noprefix=true", "log.decorate=full", "grep.lineNumber=true"):
        clone.git("config", *setting.split("="))
    note = clone.json("annotate", "auth.py::sign_in", "-m", "x", cwd="src")["notes"][0]["id"]
    assert clone.where(note, "src") == ("fresh", f"{AUTH}::sign_in")
    assert len(clone.json("log", f"{AUTH}::sign_in")["history"]) == 2


def test_a_store_copied_without_its_empty_folders_still_works(team):
    clone, _ = team
    clone.text("list")
    subprocess.run(["find", clone.path / ".git/tdocs", "-type", "d", "-empty", "-delete"], check=True)
    clone.annotate("auth.py", "private", "--private")
    clone.text("push")
    assert remote_of(clone).git("for-each-ref", "refs/notes") == ""
