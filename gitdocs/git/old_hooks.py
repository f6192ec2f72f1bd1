"""Taking out the hooks that version 0.1.0 installed under a git before 2.54, which are in other tools' way.

That version either added a line to scripts in `.git/hooks`, or pointed `core.hooksPath` at a folder of stand-ins that
ran the user's hooks. Tools that were installed afterwards put their own hooks among the stand-ins.
"""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from gitdocs.git import hooks
from gitdocs.git.hooks import read, write
from gitdocs.git.repo import Repo

_ADDED_LINE = re.compile(rb"^.* # added by git tdocs\n", re.MULTILINE)
_EMPTY_SCRIPT = b"#!/bin/sh\n# Made by 'git tdocs init'. Add your own commands below.\n"
_STAND_IN = b"#!/bin/sh\n# git tdocs: "


def are_present(repo: Repo) -> bool:
    return _hooks_path_setting(repo).exists() or bool(_edited_scripts(repo))


def retire(repo: Repo) -> None:
    """Have git run the user's and other tools' hooks directly again.

    The stand-ins stay, because a git command that is already running still looks for its hooks among them.
    """
    edited, setting = _edited_scripts(repo), _hooks_path_setting(repo)
    was_in_lfs_way = setting.exists() or any(path.name == "pre-push" for path in edited)
    for path in edited:
        script = _ADDED_LINE.sub(b"", read(path))
        if script == _EMPTY_SCRIPT:
            path.unlink()
        else:
            write(path, script)
    for path in _other_tools_hooks(repo):
        if _can_give_back(repo, path):
            _give_back(repo, path)
    if setting.exists():
        hooks.stop_including(repo)
        setting.unlink()
    if was_in_lfs_way and Path(repo.common_dir, "lfs", "objects").is_dir():
        # Git LFS installs its hooks whenever it stores a file, and gave up silently on finding ours. It would not try
        # again before the next push. This command overwrites no hook.
        repo.user_git.attempt("lfs", "update")


def remove_stand_ins(repo: Repo) -> None:
    """Delete the stand-ins once they are retired."""
    for path in _stand_ins(repo):
        path.unlink()
    (hooks.folder(repo) / "forward.folder").unlink(missing_ok=True)
    with suppress(OSError):
        _stand_in_folder(repo).rmdir()


def stranded(repo: Repo) -> list[Path]:
    """Return the hooks that other tools put among the stand-ins, and that cannot be moved to the user's folder.

    The usual cause is that the user has a hook of the same name.
    """
    return [path for path in _other_tools_hooks(repo) if not _can_give_back(repo, path)]


def _hooks_path_setting(repo: Repo) -> Path:
    return hooks.folder(repo) / "forward.config"


def _stand_in_folder(repo: Repo) -> Path:
    return hooks.folder(repo) / "forward"


def _edited_scripts(repo: Repo) -> list[Path]:
    return [path for path in hooks.hook_files(repo) if _ADDED_LINE.search(read(path))]


def _stand_ins(repo: Repo) -> list[Path]:
    return [path for path in _stand_in_folder(repo).glob("*") if read(path).startswith(_STAND_IN)]


def _other_tools_hooks(repo: Repo) -> list[Path]:
    return sorted({path for path in _stand_in_folder(repo).glob("*") if path.is_file()} - {*_stand_ins(repo)})


def _can_give_back(repo: Repo, hook: Path) -> bool:
    """Return whether the hook's name in the user's folder is free, holds the same script, or can be vacated."""
    target = hooks.users_folder(repo) / hook.name
    if not os.path.lexists(target):
        return os.access(next(folder for folder in target.parents if folder.exists()), os.W_OK)
    # A folder other than the repository's own may be tracked, or shared with other repositories.
    is_private = target.parent == hooks.default_folder(repo) and not target.parent.is_symlink()
    return read(target) == read(hook) or (is_private and not os.path.lexists(f"{target}.old"))


def _give_back(repo: Repo, hook: Path) -> None:
    target = hooks.users_folder(repo) / hook.name
    if read(target) != read(hook):
        if os.path.lexists(target):
            # The tool's hook has been running in place of this one. Lefthook sets a hook aside under the same name.
            target.rename(f"{target}.old")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(hook, target)
    if stand_ins := _stand_ins(repo):
        write(hook, read(stand_ins[0]), 0o755)
    else:
        hook.unlink()
