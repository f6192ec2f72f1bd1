"""What a file watcher needs to know from git: which files are tracked, and where settings come from."""

import os

from gitdocs.git.repo import Repo, user_file
from gitdocs.model.text import to_os


def tracked(repo: Repo) -> list[str]:
    return repo.git.fields("ls-files", "-z")


def setting_files(repo: Repo) -> list[str]:
    """Return the files outside the working tree that hold config, ignore rules and attributes, or would if created."""
    named = [*repo.settings("core.excludesfile"), *repo.settings("core.attributesfile")]
    return sorted(
        {
            *(os.path.join(repo.root, os.path.expanduser(to_os(name))) for name in named if name),
            *repo.config_files(),
            *map(user_file, ("ignore", "attributes")),
            *(
                os.path.join(repo.common_dir, name)
                for name in ("info/exclude", "info/attributes", "shallow", "refs/replace")
            ),
            os.path.join(repo.git_dir, "config.worktree"),
        }
    )
