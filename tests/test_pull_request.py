"""The jobs in docs/ci.md, their steps taken from the page, on checkouts made as GitHub and GitLab make them."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from tests import wheels
from tests.clone import Clone
from tests.manual import code_blocks
from tests.promises.probes import remote_of

ROOT = Path(__file__).parents[1]
WORKFLOW, PIPELINE = map(yaml.safe_load, code_blocks("ci.md", "yaml"))
GITHUB, GITLAB = WORKFLOW["jobs"]["notes"], PIPELINE["notes"]
FETCH_DEPTH = GITHUB["steps"][0]["with"]["fetch-depth"]
CODE = """\
def charge(card, amount):
    return gateway.post("charge", card.token, amount)


def refund(payment):
    ledger.reverse(payment.id, reason="refund")


def receipt(order):
    return render("receipt.html", order=order, total=order.total)
"""
GH = '#!/bin/sh\necho "$@" > "$RUNNER_TEMP/gh"\n'


class Job(NamedTuple):
    status: int
    log: str
    comment: str


@pytest.fixture
def author(team):
    """A clone on a topic branch. The notes are several commits old, and one was stale before the branch began."""
    clone = team[0]
    clone.commit({"pay.py": CODE})
    for target in ("charge", "refund", "receipt"):
        clone.annotate(target, f"About {target} @everyone")
    clone.commit({"pay.py": CODE.replace("receipt.html", "bill.html")})
    clone.git("mv", "pay.py", "billing.py")
    for number in range(3):
        clone.commit({"log.txt": str(number)})
    clone.git("push")
    clone.json("push")
    clone.git("switch", "-c", "topic")
    return clone


def change(clone, old, new):
    clone.commit({"billing.py": (clone.path / "billing.py").read_text().replace(old, new)})


def fork_of(author, folder):
    """A fork has the project's branches and none of its notes. The author's clone knows it as `fork`.

    Its address leads to it only while no shell reads that as code.
    """
    fork = remote_of(author).clone(folder / 'a "fork" of $(echo shop).git', "--bare")
    author.git("remote", "add", "fork", str(fork.path))


def address_of(author, folder, fork):
    """Where the pull request's branch is. The job finds nothing at the address of a fork that is `private`."""
    if fork == "private":
        return str(folder / "unreadable.git")
    return author.git("remote", "get-url", "fork" if fork else "origin")


def check_out(author, folder, remote, merged, depth):
    """Publish the topic, or its merge into main, under a ref of the host's own, and check that out as a runner does."""
    author.git("switch", "--detach", "main" if merged else "topic")
    author.git("merge", "--no-ff", "-m", "merge", "topic")
    author.git("push", "--force", remote, "HEAD:refs/request/1")
    author.git("switch", "topic")

    checkout = Clone.init(folder / "checkout")
    checkout.git("remote", "add", "origin", author.git("remote", "get-url", remote))
    checkout.git("fetch", "--no-tags", *[f"--depth={depth}"] * bool(depth), "origin", "+refs/request/1:refs/request/1")
    checkout.git("checkout", "refs/request/1")
    assert checkout.git("rev-parse", "--is-shallow-repository") == ("true" if depth else "false")
    return checkout


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    return wheels.pack(tmp_path_factory.mktemp("packed"), "git-tdocs[languages]", "hatchling", "python-gitlab")


@pytest.fixture
def source(packed, monkeypatch, tmp_path):
    """The address of a clone of this project, on a machine that has Python and git but no git tdocs."""
    clone = Clone.init(tmp_path / "git-tdocs")
    for name in ("gitdocs", "hooks"):
        shutil.copytree(ROOT / name, clone.path / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    clone.commit({name: (ROOT / name).read_bytes() for name in ("pyproject.toml", "README.md")})
    wheels.use_only(packed, monkeypatch)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "python"], check=True)
    monkeypatch.setenv("PATH", f"{tmp_path / 'python/bin'}:{os.path.dirname(shutil.which('git'))}:{os.defpath}")
    return f"git+file://localhost{clone.path}"


def run_job(author, folder, depth=2, fork=False, source=None):
    """Run the GitHub job. Without `source` it installs nothing, and uses the git tdocs of the tests."""
    checkout = check_out(author, folder, "origin", merged=True, depth=depth)
    (folder / "bin").mkdir()
    (folder / "bin/gh").write_text(GH)
    (folder / "bin/gh").chmod(0o755)
    (folder / "path").write_text(f"{folder / 'bin'}\n")
    # Only what a fork's job is given too: no `vars` and no `secrets`.
    context = {
        "github.token": "token",
        "github.event.number": "1",
        "github.repository": "team/shop",
        "github.event.pull_request.head.repo.full_name": "guest/shop" if fork else "team/shop",
        "github.event.pull_request.head.repo.clone_url": address_of(author, folder, fork),
    }

    def expanded(variables):
        return {
            name: re.sub(r"\$\{\{ (.*?) }}", lambda part: context[part[1]], text) for name, text in variables.items()
        }

    def is_due(step):
        left, equals, right = step.get("if", "").partition(" == ")
        return not equals or context[left] == context[right]

    # A runner has no git identity.
    env = os.environ | {"HOME": str(folder), "GITHUB_ACTIONS": "true", "RUNNER_TEMP": str(folder)}
    env |= {"GITHUB_PATH": str(folder / "path"), "GITHUB_STEP_SUMMARY": str(folder / "summary")}
    env |= expanded(GITHUB["env"]) | {"TDOCS_SOURCE": source or "", "GITHUB_ENV": str(folder / "env")}
    (folder / "env").touch()
    runs = []
    for step in GITHUB["steps"]:
        if "run" in step and is_due(step) and (source or step["name"] != "Install"):
            env |= dict(line.split("=", 1) for line in (folder / "env").read_text().splitlines())
            path = ":".join([*reversed((folder / "path").read_text().splitlines()), env["PATH"]])
            runs.append(bash(step["run"], checkout, env | expanded(step.get("env", {})) | {"PATH": path}))
    assert {(run.returncode, run.stderr) for run in runs[:-1]} == {(0, "")}
    comment = (folder / "summary").read_text()
    if fork:
        assert not (folder / "gh").exists()
    else:
        arguments = (folder / "gh").read_text().split()
        assert arguments[:3] == ["pr", "comment", "1"]
        assert Path(arguments[arguments.index("--body-file") + 1]).read_text() == comment
    return Job(runs[-1].returncode, runs[-1].stdout + runs[-1].stderr, comment)


def bash(script, checkout, env):
    return subprocess.run(["bash", "-e", "-c", script], cwd=checkout.path, env=env, capture_output=True, text=True)


class GitLabApi(BaseHTTPRequestHandler):
    """The comments on merge request 1 of project 7, one to a page. The token `secret` belongs to user 2."""

    def answer(self):
        path, _, page = self.path.removeprefix("/api/v4").partition("?page=")
        comments, comments_path = self.server.comments, "/projects/7/merge_requests/1/notes"
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.headers["PRIVATE-TOKEN"] != "secret":
            self.send_error(401)
        elif (self.command, path) == ("GET", "/user"):
            self.reply({"id": 2, "username": "bot", "web_url": f"{self.server.url}/bot"})
        elif (self.command, path) == ("GET", comments_path):
            number = int(page or 1)
            link = f'<{self.server.url}/api/v4{path}?page={number + 1}>; rel="next"'
            self.reply(comments[number - 1 : number], link if number < len(comments) else "")
        elif (self.command, path) == ("POST", comments_path):
            comments.append({"id": len(comments), "author": {"id": 2}, "body": sent["body"]})
            self.reply(comments[-1])
        elif self.command == "PUT" and path.startswith(comments_path):
            comment = comments[int(path.rpartition("/")[2])]
            comment["body"] = sent["body"]
            self.reply(comment)
        else:
            self.send_error(404)

    do_GET = do_POST = do_PUT = answer

    def reply(self, value, link=""):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


@pytest.fixture
def gitlab():
    with HTTPServer(("127.0.0.1", 0), GitLabApi) as server:
        server.url, server.comments = f"http://127.0.0.1:{server.server_port}", []
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def run_pipeline(author, folder, gitlab, merged=False, fork=False, source=None):
    """Run the GitLab job. Without `source` it installs nothing. A fork's job runs in the fork, and has no token."""
    checkout = check_out(author, folder, "fork" if fork else "origin", merged, int(GITLAB["variables"]["GIT_DEPTH"]))
    # A project's address leads to its repository only if it carries the job's token.
    server, head = gitlab.url.replace("://", "://gitlab-ci-token:job-token@"), "guest/shop" if fork else "team/shop"
    checkout.git("config", f"url.{address_of(author, folder, fork=False)}.insteadOf", f"{server}/team/shop.git")
    checkout.git("config", f"url.{address_of(author, folder, fork)}.insteadOf", f"{server}/{head}.git")
    env = (
        os.environ | GITLAB["variables"] | {"HOME": str(folder), "TDOCS_SOURCE": source or "", "no_proxy": "127.0.0.1"}
    )
    env |= {} if fork else {"TDOCS_TOKEN": "secret"}
    env |= {
        "CI_JOB_TOKEN": "job-token",
        "CI_SERVER_PROTOCOL": "http",
        "CI_SERVER_URL": gitlab.url,
        "CI_MERGE_REQUEST_IID": "1",
        "CI_MERGE_REQUEST_PROJECT_ID": "7",
        "CI_MERGE_REQUEST_PROJECT_URL": f"{gitlab.url}/team/shop",
        "CI_MERGE_REQUEST_SOURCE_PROJECT_URL": f"{gitlab.url}/{head}",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": author.git("merge-base", "main", "topic"),
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": author.git("rev-parse", "main") if merged else "",
    }
    done = bash("\n".join([*(GITLAB["before_script"] if source else ()), *GITLAB["script"]]), checkout, env)
    assert done.stderr == ""
    (artifact,) = GITLAB["artifacts"]["paths"]
    return Job(done.returncode, done.stdout, (checkout.path / artifact).read_text())


@pytest.mark.parametrize("how", [{}, {"depth": FETCH_DEPTH}], ids=["shallow", "whole"])
def test_it_fails_for_the_notes_that_the_pull_request_breaks(author, tmp_path, how):
    change(author, "amount)\n", "amount, retry=True)\n")
    change(author, 'def refund(payment):\n    ledger.reverse(payment.id, reason="refund")\n', "")
    job = run_job(author, tmp_path / "job", **how)
    assert job.status == 1
    stale, orphaned = job.log.splitlines()
    assert stale.startswith("::error file=billing.py,line=1,endLine=2,title=Stale note")
    assert "Orphaned note" in orphaned
    assert "About refund" in orphaned
    assert "function `charge`: modified" in job.comment
    assert "`About charge @everyone`" in job.comment
    assert "receipt" not in job.comment


def test_it_fails_for_a_note_whose_target_has_long_left_its_anchor_behind(author, tmp_path):
    author.git("switch", "main")
    change(author, "def charge(", "def debit(")
    change(author, 'gateway.post("charge", card.token, amount)', "bank.submit(Transfer(card.iban, cents=amount * 100))")
    change(author, "debit(card, amount)", "debit(card, amount, currency)")
    author.git("push")
    author.git("switch", "-C", "topic")
    change(author, "* 100", "* 1000")
    job = run_job(author, tmp_path / "job", FETCH_DEPTH)
    assert (job.status, "About charge" in job.log) == (1, True)


def test_it_passes_once_the_note_is_confirmed_on_the_branch(author, tmp_path):
    change(author, "amount)\n", "amount, retry=True)\n")
    (note,) = author.json("check", "--since", "origin/main", status=1)["notes"]
    author.json("confirm", note["id"])
    author.json("push")
    author.commit({"billing.py": "import gateway\n" + (author.path / "billing.py").read_text()})
    author.commit({"log.txt": "later"})
    job = run_job(author, tmp_path / "job")
    assert (job.status, job.log) == (0, "No note needs attention.\n")


def test_a_long_comment_is_cut_and_a_remote_without_notes_passes(team, tmp_path):
    team[0].git("switch", "-c", "topic")
    team[0].commit({"many.py": "".join(f"def {'long_' * 20}{number}():\n    pass\n" for number in range(600))})
    job = run_job(team[0], tmp_path / "job")
    assert job.status == 0
    assert len(job.comment) < 65_536
    assert job.comment.endswith(": added\n\nThe rest is left out.\n")


@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_a_job_for_a_fork_installs_the_program_and_checks_the_notes_of_the_project(
    author, source, gitlab, tmp_path, host
):
    author.git("switch", "main")
    author.commit({"tax.lua": "function tax(price)\n  return price * 0.2\nend\n"})
    author.annotate("tax.lua::tax", "About tax")
    author.git("push")
    author.json("push")
    author.git("switch", "-C", "topic")
    author.commit({"tax.lua": "function tax(price)\n  return price * 0.25\nend\n"})
    fork_of(author, tmp_path)
    if host == "github":
        job = run_job(author, tmp_path / "job", FETCH_DEPTH, fork=True, source=source)
    else:
        job = run_pipeline(author, tmp_path / "job", gitlab, fork=True, source=source)
    assert (job.status, "About tax" in job.log, gitlab.comments) == (1, True, [])
    assert "function `tax`: modified" in job.comment


@pytest.fixture(params=["github", "gitlab"])
def run_for_fork(request, author, gitlab, tmp_path):
    """Runs one host's job for a pull request from a fork, which changes the target of a note."""
    fork_of(author, tmp_path)
    change(author, "amount)\n", "amount, retry=True)\n")

    def run(name, fork=True):
        if request.param == "github":
            return run_job(author, tmp_path / name, FETCH_DEPTH, fork=fork)
        return run_pipeline(author, tmp_path / name, gitlab, fork=fork)

    return run


def stale_note(author):
    (note,) = author.json("check", "--since", "origin/main", status=1)["notes"]
    return note["id"]


def test_a_note_reworded_and_confirmed_in_a_fork_counts_and_is_not_stored(author, run_for_fork, tmp_path):
    assert run_for_fork("before").status == 1
    note = stale_note(author)
    author.json("edit", note, "-m", "It retries")
    author.json("confirm", note)
    author.json("push", "fork")
    job = run_for_fork("after")
    assert (job.status, job.log) == (0, "No note needs attention.\n")
    assert "-About charge @everyone\n  +It retries" in job.comment
    assert "It retries" not in Clone(tmp_path / "after/checkout").texts()


def test_a_fork_cannot_pass_by_removing_a_note_from_every_branch(author, run_for_fork):
    author.json("rm", stale_note(author), "--everywhere")
    author.json("push", "fork")
    job = run_for_fork("job")
    assert (job.status, "About charge" in job.log) == (1, True)


def test_the_notes_of_an_unreadable_fork_count_once_a_maintainer_takes_them_in(author, team, run_for_fork, tmp_path):
    author.json("confirm", stale_note(author))
    author.json("push", "fork")
    job = run_for_fork("before", fork="private")
    assert (job.status, "About charge" in job.log) == (1, True)

    (steps,) = [block for block in code_blocks("ci.md", "sh") if "contributor" in block]
    address = Path(address_of(author, tmp_path, fork=True)).as_uri()
    done = bash(re.sub(r"https://\S+", address, steps), team[1], os.environ)
    assert done.returncode == 0, done.stderr
    assert run_for_fork("after", fork="private").status == 0


def test_no_expression_is_pasted_into_a_script():
    assert not [step["name"] for step in GITHUB["steps"] if "${{" in step.get("run", "")]


@pytest.mark.parametrize("merged", [False, True], ids=["detached", "merged results"])
def test_gitlab_reports_only_what_the_merge_request_changes(author, gitlab, tmp_path, merged):
    change(author, "amount)\n", "amount, retry=True)\n")
    author.git("switch", "main")
    change(author, "bill.html", "invoice.html")
    author.git("push")
    job = run_pipeline(author, tmp_path / "job", gitlab, merged)
    assert (job.status, "About charge" in job.log) == (1, True)
    assert "function `charge`: modified" in job.comment
    assert "receipt" not in job.log + job.comment
    assert [comment["body"] for comment in gitlab.comments] == [job.comment]


def test_gitlab_keeps_one_comment_of_its_own_up_to_date(author, gitlab, tmp_path):
    others = [(1, "## Entity changes, as a reviewer sees them"), (2, "Another job's comment")]
    gitlab.comments += [{"id": id, "author": {"id": user}, "body": body} for id, (user, body) in enumerate(others)]
    for name in ("first", "second"):
        author.commit({"new.py": f"def {name}():\n    pass\n"})
        job = run_pipeline(author, tmp_path / f"job-{name}", gitlab)
        assert (job.status, f"`{name}`" in job.comment) == (0, True)
        assert [comment["body"] for comment in gitlab.comments] == [*(body for _, body in others), job.comment]
