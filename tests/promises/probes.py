"""Looking behind the command line: at every stored byte, and at the notes ref as plain git sees it."""

import json
import os
import subprocess
import sys

NOTES = "refs/notes/tdocs"
REFSPEC = "+refs/notes/tdocs*:refs/tdocs/remotes/origin/tdocs*"
LOGIN = "def login(user):\n    return check(user.name, user.password)\n"
COMMAND = (sys.executable, "-m", "gitdocs")


def remote_of(clone):
    return type(clone)(clone.git("remote", "get-url", "origin").removeprefix("file://"))


def every_object(clone):
    """The contents of all objects, reachable or not."""
    args = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(args, cwd=clone.path, capture_output=True, check=True).stdout


def stored_lines(clone):
    blobs = [line.split()[0] for line in clone.git("notes", "--ref", "tdocs", "list").splitlines()]
    return sorted(line for blob in blobs for line in clone.git("cat-file", "blob", blob).split("\n") if line)


def stored_records(clone):
    return [json.loads(line) for line in stored_lines(clone)]


def add_lines(clone, lines, blob="HEAD:auth.py"):
    """As another program, or a later version, might."""
    had = clone.git("notes", "--ref", "tdocs", "show", blob, check=False)
    body = clone.git("hash-object", "-w", "--stdin", input="\n".join([had, *lines, ""]))
    clone.git("notes", "--ref", "tdocs", "add", "-f", "-C", body, blob)


def sync(*clones):
    for clone in clones:
        clone.text("push")
    for clone in clones[:-1]:
        clone.text("pull")


def start(clone, *args, **options):
    """The command line in a process of its own."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *args], cwd=clone.path, **pipes | options)


def assert_sound(clone):
    clone.git("fsck", "--strict", "--no-dangling")
    private = clone.path / clone.git("rev-parse", "--git-common-dir") / "tdocs" / "local.git"
    if private.exists():
        clone.git("--git-dir", str(private), "fsck", "--strict", "--no-dangling")


def unprivileged(clone, *args):
    """The command line as a user whom permissions bind, which they do not root."""
    bound = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override") if os.geteuid() == 0 else ()
    return subprocess.run([*bound, *COMMAND, *args], cwd=clone.path, capture_output=True, text=True)


def holds(clone, text):
    """Whether anything under .git has these bytes: a plain file, or an object of any of the three stores."""
    git_dir = clone.path / ".git"
    private = git_dir / "tdocs/local.git"
    if any(text in path.read_bytes() for path in git_dir.rglob("*") if path.is_file()):
        return True
    stores = [folder for folder in (git_dir / "objects", private / "objects", private / "drafts") if folder.exists()]
    listing = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return any(
        text in subprocess.check_output(listing, cwd=clone.path, env=os.environ | {"GIT_OBJECT_DIRECTORY": str(folder)})
        for folder in stores
    )
