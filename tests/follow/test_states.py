"""What users do about the five states."""

import os
import pty
import subprocess

import pytest

LOGIN = 'def login(user):\n    token = issue(user.name, user.password)\n    audit("login", token)\n    return token\n'
EDITED = LOGIN.replace("audit(", "record(")
LOGOUT = "def logout(session):\n    session.revoke_all_tokens(cache)\n"


@pytest.fixture
def noted(repo):
    repo.commit({"auth.py": LOGIN + LOGOUT})
    return repo.annotate("auth.py::login", "Audits every attempt.")


def test_check_passes_until_a_note_needs_attention(repo, noted):
    assert repo.json("check") == {"notes": []}
    repo.write({"auth.py": EDITED + LOGOUT})
    assert [note["id"] for note in repo.json("check", status=1)["notes"]] == [noted]
    assert f"git tdocs confirm {noted[:8]}" in repo.text("check", status=1)
    repo.text("confirm", noted[:6])
    assert repo.text("check") == "No note needs attention.\n"


def test_check_passes_for_a_note_of_another_branch(repo, noted):
    repo.git("switch", "-c", "topic")
    repo.commit({"new.py": "def only_here(a):\n    return a.compute(b, c)\n"})
    note = repo.annotate("new.py::only_here")
    repo.git("switch", "main")
    assert repo.where(note) == ("elsewhere", None)
    assert repo.json("check") == {"notes": []}


def test_check_since_reports_only_what_the_branch_caused(repo, noted):
    other = repo.annotate("auth.py::logout")
    repo.commit({"auth.py": EDITED + LOGOUT})
    repo.git("switch", "-c", "topic")
    repo.commit({"auth.py": "import os\n" + EDITED + LOGOUT})
    assert repo.json("check", "--since", "main") == {"notes": []}
    repo.commit({"auth.py": EDITED})
    assert [note["id"] for note in repo.json("check", "--since", "main", status=1)["notes"]] == [other]
    repo.commit({"auth.py": EDITED.replace("issue", "mint")})
    assert len(repo.json("check", "--since", "main", status=1)["notes"]) == 2


def test_check_annotates_for_github_actions(repo, monkeypatch):
    repo.commit({"a,b.py": LOGIN})
    note = repo.annotate("a,b.py::login", "100% sure\n::stop-commands::x")
    repo.commit({"a,b.py": EDITED})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    (line,) = repo.text("check", status=1).splitlines()
    assert line.startswith(
        f"::error file=a%2Cb.py,line=1,endLine=4,title=Stale note {note[:8]}::a,b.py::login: 100%25 sure"
    )


def test_show_says_what_changed_under_a_stale_note(repo, noted):
    repo.commit({"auth.py": LOGOUT, "account.py": EDITED})
    shown = repo.text("show", noted[:8])
    assert '-    audit("login", token)' in shown
    assert '+    record("login", token)' in shown
    assert "became account.py::login at" in shown


def test_an_orphan_offers_ranked_candidates_and_takes_one(repo, noted):
    rewritten = "def login(request):\n    return backend.authenticate(request.headers)\n"
    repo.commit({"auth.py": LOGOUT, "web.py": rewritten})
    note = repo.note(noted)
    assert (note["state"], [place["target"] for place in note["candidates"]]) == ("orphaned", ["web.py::login"])
    assert "1) web.py::login" in repo.text("resolve")
    assert [lost["id"] for lost in repo.json("show", "auth.py")["lost"]] == [noted]
    assert "orphaned" in repo.error("confirm", noted)
    assert "no number 2" in repo.error("resolve", noted, "--pick", "2")
    repo.text("resolve", noted, "--pick", "1")
    assert repo.where(noted) == ("fresh", "web.py::login")


def test_resolving_on_a_branch_leaves_main_alone_until_the_merge(repo, noted):
    repo.git("switch", "-c", "topic")
    repo.commit({"other.txt": "x\n"})
    repo.text("resolve", noted, "--to", "auth.py::logout")
    repo.git("switch", "main")
    assert repo.where(noted) == ("fresh", "auth.py::login")
    repo.git("merge", "topic")
    assert repo.where(noted) == ("fresh", "auth.py::logout")


def test_resolve_walks_a_person_through_each_note(repo, noted):
    gone = repo.annotate("auth.py::logout")
    repo.commit({"auth.py": EDITED})
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"?\nr\nn\nc\nno/such.py\nauth.py:2-3\n")
    done = subprocess.run(
        ["git", "tdocs", "resolve"], cwd=repo.path, stdin=terminal, capture_output=True, text=True, timeout=60
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0, done.stderr
    assert "no file 'no/such.py'" in done.stdout
    assert "leave it for later" in done.stdout
    assert done.stdout.endswith("No note needs attention.\n")
    assert (repo.where(noted), repo.where(gone)) == (("fresh", "auth.py::login"), ("fresh", "auth.py:2-3"))


def test_a_note_whose_commit_was_amended_without_its_target_is_orphaned(repo, noted):
    repo.commit({"new.py": "def only_here(a):\n    return a.compute(b, c)\n"})
    note = repo.annotate("new.py::only_here")
    repo.commit({"new.py": None}, "again", "--amend")
    assert repo.where(note) == ("orphaned", None)


def test_a_shallow_clone_places_notes_by_their_sketches(repo, noted, tmp_path):
    lines = repo.annotate("auth.py:2-3")
    whole = repo.annotate("auth.py")
    repo.commit({"auth.py": "import os\n" + EDITED + LOGOUT})
    repo.commit({"other.txt": "x\n"})
    shallow = repo.clone(tmp_path / "shallow", "--depth", "1")
    shallow.text("pull")
    assert [shallow.where(note) for note in (noted, lines, whole)] == [
        ("stale", "auth.py::login"),
        ("stale", "auth.py:3-4"),
        ("fresh", "auth.py"),
    ]


def test_a_shallow_clone_finds_a_target_that_moved_before_its_first_commit(repo, noted, tmp_path):
    whole = repo.annotate("auth.py")
    repo.commit({"auth.py": None, "src/auth.py": EDITED + LOGOUT})
    shallow = repo.clone(tmp_path / "shallow", "--depth", "1")
    shallow.text("pull")
    assert (shallow.where(noted), shallow.where(whole)) == (("stale", "src/auth.py::login"), ("fresh", "src/auth.py"))


def test_a_squash_merge_by_a_teammate_without_the_tool(team, tmp_path):
    author, maintainer = team
    author.git("switch", "-c", "topic")
    author.commit({"account.py": LOGIN})
    note = author.annotate("account.py::login")
    author.commit({"account.py": EDITED.replace("def login", "def sign_in")})
    author.git("push", "origin", "topic")
    author.text("push")
    maintainer.git("fetch")
    maintainer.git("merge", "--squash", "origin/topic")
    maintainer.commit()
    maintainer.git("push", "origin", "main", ":topic")
    remote = type(author)(tmp_path / "remote.git")
    remote.git("gc", "--prune=now")
    fresh = remote.clone(tmp_path / "fresh")
    fresh.text("pull")
    assert fresh.where(note) == ("stale", "account.py::sign_in")
    assert remote.where(note, "--at", "main") == ("stale", "account.py::sign_in")


def test_a_file_that_cannot_be_parsed_orphans_nothing(repo, noted):
    repo.commit({"auth.py": LOGIN + "\0"})
    assert repo.where(noted) == ("elsewhere", None)
    assert "binary" in repo.note(noted)["evidence"][-1]
    repo.commit({"auth.py": EDITED})
    assert repo.where(noted) == ("stale", "auth.py::login")


def test_a_note_on_uncommitted_content_gains_an_anchor_on_the_commit(repo):
    repo.commit({"auth.py": LOGOUT})
    repo.write({"auth.py": LOGOUT + LOGIN})
    note = repo.annotate("auth.py::login")
    repo.commit({"auth.py": LOGIN + LOGOUT})
    repo.text("scan")
    assert note in repo.git("notes", "--ref", "tdocs", "show", "HEAD:auth.py")
    tip = repo.git("rev-parse", "refs/notes/tdocs")
    repo.commit({"other.txt": "x\n"})
    repo.text("scan")
    assert repo.git("rev-parse", "refs/notes/tdocs") == tip


def test_lines_of_another_branch_are_not_taken_for_their_likes_in_a_sibling(repo):
    body = "(a):\n    total = compute(a)\n    for item in a.{}_items:\n        total += item.weight\n    return total\n"
    first, second = (f"def {name}{body.format(name)}\n\n" for name in ("light", "heavy"))
    repo.commit({"a.py": first})
    repo.git("switch", "-c", "topic")
    repo.commit({"a.py": first + second})
    notes = [repo.annotate(f"a.py:{lines}") for lines in ("9-11", "11-12", "11")]
    repo.git("switch", "main")
    assert [repo.where(note) for note in notes] == [("elsewhere", None)] * 3
    repo.commit({"a.py": "import os\n" + first + second})
    assert [repo.where(note) for note in notes] == [("fresh", f"a.py:{lines}") for lines in ("10-12", "12-13", "12")]


def test_a_note_on_another_branchs_copy_stays_off_the_original(repo):
    def worker(name):
        return f"class {name}:\n" + "".join(f"    {line}\n" for line in LOGIN.splitlines())

    repo.commit({"auth.py": LOGIN + LOGOUT, "jobs.py": worker("A")})
    repo.git("switch", "-c", "topic")
    repo.commit({"copy.py": LOGIN + LOGOUT, "jobs.py": worker("A") + worker("B")})
    targets = ("copy.py", "copy.py::login", "jobs.py:8-9")
    notes = [repo.annotate(target) for target in targets]
    repo.git("switch", "main")
    assert [repo.where(note) for note in notes] == [("elsewhere", None)] * 3
    repo.git("merge", "--squash", "topic")
    repo.commit()
    assert [repo.where(note) for note in notes] == [("fresh", target) for target in targets]


def test_a_short_line_follows_a_rebase_over_a_move_of_its_file(repo, tmp_path):
    repo.commit({"auth.py": LOGIN + LOGOUT})
    repo.git("switch", "-c", "topic")
    repo.commit({"auth.py": LOGIN.replace("    return", "    notify(user)\n    return") + LOGOUT})
    note = repo.annotate("auth.py:4")
    repo.git("switch", "main")
    repo.commit({"auth.py": None, "account.py": LOGIN + LOGOUT})
    repo.git("rebase", "main", "topic")
    fresh = repo.clone(tmp_path / "fresh")
    fresh.text("pull")
    assert repo.where(note) == fresh.where(note) == ("fresh", "account.py:4")
