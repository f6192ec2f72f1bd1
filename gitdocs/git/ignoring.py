"""Matching paths against ignore rules. Git does it, so every rule means what it does in `.gitignore`."""

import os
from collections.abc import Collection, Iterable

from gitdocs.git.process import Git
from gitdocs.git.repo import Repo
from gitdocs.model.text import decode, encode


def ignored(repo: Repo, paths: Collection[str]) -> set[str]:
    """Return the paths that the repository's ignore rules match, tracked or not."""
    return _check_ignore(repo.git, paths)


def matching(repo: Repo, patterns: Iterable[str], paths: Collection[str]) -> set[str]:
    """Return the paths that `patterns` would match as the only lines of a `.gitignore` at the root."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="tdocs-") as empty:
        with open(os.path.join(empty, ".gitignore"), "wb") as file:
            # Git would match nothing with `./build`, and people type that for a folder at the root.
            file.writelines(
                encode(pattern[1:] if pattern.startswith("./") else pattern) + b"\n" for pattern in patterns
            )
        return _check_ignore(Git(empty, {**repo.private.git.env, "GIT_WORK_TREE": empty}), paths, "core.excludesFile=")


def _check_ignore(git: Git, paths: Collection[str], *settings: str) -> set[str]:
    if not paths:
        return set()
    # This command refuses literal pathspecs; a leading `./` keeps a colon from being read as magic.
    listed = encode("".join(f"./{path}\0" for path in paths))
    options = (word for setting in settings for word in ("-c", setting))
    done = git.having(GIT_LITERAL_PATHSPECS="0", GIT_FLUSH="0").attempt(
        *options, "check-ignore", "--no-index", "-z", "--stdin", input=listed
    )
    return {path[2:] for path in decode(done.out).split("\0")[:-1]}
