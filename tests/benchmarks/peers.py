"""The other tools: how each is installed, and its words for each kind of work."""

import os
import shutil
import subprocess
import sys
from functools import cache

PACKAGES = {
    "codegraph": "@colbymchenry/codegraph@1.6.1",
    "code-review-graph": "code-review-graph==2.3.9",
    "graphify": "graphifyy[watch]==0.9.113",
}
NAMES = tuple(PACKAGES)

QUIET = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}

WORK = {
    "git-tdocs": {
        "index": ("scan",),
        "update": ("scan",),
        "callers": ("impact", "django/utils/text.py::slugify", "--depth", "1"),
        "diff": ("diff", "HEAD~5"),
        "folder": ".git/tdocs",
    },
    "codegraph": {
        "index": ("init", "-y", "."),
        "update": ("sync", "."),
        "callers": ("callers", "slugify"),
        "folder": ".codegraph",
    },
    "code-review-graph": {
        "index": ("build",),
        "update": ("update",),
        "callers": ("query", "callers_of", "django/utils/text.py::slugify"),
        "diff": ("detect-changes", "--base", "HEAD~5"),
        "folder": ".code-review-graph",
    },
    "graphify": {
        "index": ("update", "."),
        "update": ("update", "."),
        "callers": ("affected", "django_utils_text_slugify", "--depth", "1"),
        "folder": "graphify-out",
    },
}


def command(name, given, downloads):
    """The words that start a peer, without a network where the system can arrange that."""
    program = given or _install(name, downloads / name)
    if not os.access(program, os.X_OK):
        raise FileNotFoundError(f"cannot run {program}")
    return [*_without_network(), str(program)]


def _install(name, folder):
    from_npm = PACKAGES[name].startswith("@")
    program = folder / ("node_modules/.bin" if from_npm else "bin") / name
    if not program.exists():
        print(f"Installing {PACKAGES[name]}", file=sys.stderr)
        steps = (
            [["npm", "install", "--silent", "--prefix", folder, "--ignore-scripts", PACKAGES[name]]]
            if from_npm
            else [[sys.executable, "-m", "venv", folder], [folder / "bin/pip", "install", "-qq", PACKAGES[name]]]
        )
        for step in steps:
            subprocess.run(step, check=True, stdout=sys.stderr)
    return program


@cache
def _without_network():
    words = ["unshare", "--map-root-user", "--net"]
    return (
        words
        if shutil.which("unshare") and not subprocess.run([*words, "true"], capture_output=True).returncode
        else []
    )
