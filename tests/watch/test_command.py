import os
import pty
import select
import shutil
import subprocess
import termios

import pytest

from tests.watch.running import PATIENCE, changed, eventually, running

LIVE = "refs/tdocs/live/main"
AUTH = "def check(user):\n    return user.ok\n\n\ndef login(user):\n    return check(user)\n"


@pytest.fixture
def project(repo):
    repo.commit({"auth.py": AUTH, ".gitignore": "built/\n*.log\n", "kept.lock": "1\n"})
    return repo


def test_a_save_gives_changes_edges_notes_and_blast_radius_and_reaches_the_live_ref(project):
    note = project.annotate("auth.py::check")
    with running(project, "watch", "--json") as watch:
        first = watch.event()
        assert (first["event"], first["changes"], [each["id"] for each in first["notes"]]) == ("snapshot", [], [note])
        project.write({"new": AUTH.replace("user.ok", "secret_word(user)") + "\n\ndef secret_word(user):\n    pass\n"})
        os.replace(project.path / "new", project.path / "auth.py")
        event = watch.completed(lambda event: "auth.py::check" in changed(event))
        assert event["changes"] == project.json("diff")["changes"]
        assert [(e["from"], e["to"]) for e in event["edges_added"]] == [("auth.py::check", "auth.py::secret_word")]
        assert [(each["id"], each["state"]) for each in event["notes"]] == [(note, "stale")]
        assert (event["edges_removed"], event["blast_radius_count"]) == ([], 1)
        assert event["duration_ms"] > 0
        blob = project.git("hash-object", "auth.py")
        eventually(lambda: project.git("grep", "0" * 40 + "\tauth.py", LIVE, "--", check=False))
        assert not project.git("grep", "secret_word", LIVE, check=False)
        assert project.git("cat-file", "-t", blob, check=False) == ""
    assert watch.process.returncode == 0
    assert project.git("status", "--porcelain", "--ignored") == "M auth.py"


def test_reads_noise_ignored_files_and_unchanged_saves_give_no_event(project):
    with running(project, "watch", "--json", "--debounce", "300") as watch:
        watch.event()
        (project.path / "auth.py").read_text()
        noise = ["built/a.py", "a.log", "target/a.py", "node_modules/x/a.js", "b.lock", "c.db/a.py", "d/.DS_Store"]
        project.write(dict.fromkeys(noise, "x = 1\n") | {"auth.py": AUTH})
        project.write({"kept.lock": "2\n"})
        assert watch.event() == {"event": "diff_started", "files_changed": ["kept.lock"]}
        assert list(changed(watch.event())) == ["kept.lock"]


def test_it_follows_commits_branches_and_pulled_notes(team):
    first, second = team
    with running(first, "watch", "--json") as watch:
        watch.event()
        first.git("switch", "-qc", "topic/one")
        watch.completed(lambda event: event["branch"] == "topic/one")
        first.write({"more.py": "x = 1\n"})
        watch.completed(lambda event: event["changes"])
        commit = first.commit()
        watch.completed(lambda event: event["commit"] == commit and not event["changes"])
        first.git("reset", "-q", "--soft", "HEAD~1")
        watch.completed(lambda event: "more.py::x" in changed(event))
        note = second.annotate("auth.py::login")
        second.text("push")
        first.git("fetch", "-q", "origin", "+refs/notes/tdocs*:refs/tdocs/remotes/origin/tdocs*")
        assert watch.completed(lambda event: event["notes"])["notes"][0]["id"] == note


def test_it_survives_a_checkout_of_thousands_of_files(project):
    project.git("switch", "-qc", "large")
    commit = project.commit({f"d{n % 200}/e/f{n}.dat": f"{n}\n" for n in range(3000)})
    project.git("switch", "-q", "main")
    with running(project, "watch", "--json") as watch:
        watch.event()
        project.git("switch", "-q", "large")
        watch.completed(lambda event: event["commit"] == commit and not event["changes"])
        project.write({"d199/e/f199.dat": "edited\n"})
        assert list(changed(watch.completed(lambda event: event["changes"]))) == ["d199/e/f199.dat"]


def test_before_the_first_commit(repo):
    with running(repo, "watch", "--json") as watch:
        assert watch.event()["commit"] is None
        repo.write({"a.py": "def a():\n    pass\n"})
        watch.completed(lambda event: changed(event) == {"a.py::a": ["added"]})


def test_piped_text_is_a_log_and_ends_with_its_reader(project):
    note = project.annotate("auth.py::check", "Mind \x1b[2J this")
    with subprocess.Popen(["git-tdocs", "watch"], cwd=project.path, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("Watching main")
        project.write({"auth.py": AUTH.replace("ok", "fine")})
        assert f"{note[:8]} stale  Mind \\x1b[2J this" in next(line for line in process.stdout if " stale " in line)
        process.stdout.close()
        project.write({"auth.py": AUTH})
        assert process.wait(PATIENCE) == 0


def test_a_terminal_gets_a_screen_that_fits_and_is_put_back(project):
    project.annotate("auth.py::check")
    project.write({"many.py": "".join(f"def f{n}():\n    pass\n" for n in range(40))})
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (15, 100))
    shown = b""

    def has(text):
        nonlocal shown
        shown += os.read(screen, 1 << 16) if select.select([screen], [], [], 0.05)[0] else b""
        return text in shown

    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(["git-tdocs", "watch"], cwd=project.path, stdout=terminal, env=env) as process:
        try:
            eventually(lambda: has(b"more lines"))
            project.write({"auth.py": AUTH.replace("ok", "fine")})
            eventually(lambda: has(b"stale"))
        finally:
            process.terminate()
        eventually(lambda: has(b"\x1b[?1049l"))
    os.close(screen)
    os.close(terminal)
    assert max(frame.count(b"\n") for frame in shown.split(b"\x1b[H")) < 15


def test_it_ends_with_an_error_when_the_working_tree_goes(project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    with running(type(project)(tmp_path / "linked"), "watch", "--json", stderr=subprocess.PIPE) as watch:
        watch.event()
        shutil.rmtree(tmp_path / "linked")
        assert watch.process.wait(PATIENCE) == 2
        assert watch.process.stderr.read().endswith("error: the working tree was removed\n")


def test_a_bare_repository_is_refused(project, tmp_path):
    with running(project.clone(tmp_path / "bare", "--bare"), "watch", stderr=subprocess.PIPE) as watch:
        assert (watch.process.wait(PATIENCE), "is bare" in watch.process.stderr.read()) == (2, True)
