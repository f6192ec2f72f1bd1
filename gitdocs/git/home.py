"""Making `<common git dir>/tdocs`, which holds the cache and the private store."""

import os

from gitdocs import disk
from gitdocs.git.process import quoted


def make_home(common_dir: str, algorithm: str) -> str:
    """Create the folder if need be, and return its path. In a read-only repository it is a temporary folder."""
    home = os.path.join(common_dir, "tdocs")
    if not os.access(home if os.path.isdir(home) else common_dir, os.W_OK):
        home = _temporary_home(os.path.join(home, "local.git"))
    local = os.path.join(home, "local.git")
    # Some backup and sync programs leave empty folders out.
    if not all(os.path.exists(os.path.join(local, name)) for name in ("HEAD", "config", "objects", "refs", "drafts")):
        os.makedirs(local, mode=0o700, exist_ok=True)
        for folder in ("objects", "refs", "drafts"):
            os.makedirs(os.path.join(local, folder), exist_ok=True)
        # The files are written here because `git init` fails when several commands run it at once. HEAD comes last.
        config = "[core]\n\trepositoryformatversion = 1\n\tbare = true\n\tlogAllRefUpdates = true\n"
        config += f"[extensions]\n\tpreciousObjects = true\n\tobjectFormat = {algorithm}\n"
        for name, text in (("config", config), ("HEAD", "ref: refs/heads/main\n")):
            with disk.replacing(os.path.join(local, name), durable=True) as file:
                file.write(text.encode())
    return home


def _temporary_home(private_store: str) -> str:
    """Return a temporary folder, with what can be read of the private store in it."""
    import atexit
    import shutil
    import tempfile

    home = tempfile.mkdtemp(prefix="tdocs-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    local = os.path.join(home, "local.git")
    os.makedirs(os.path.join(local, "drafts", "info"))
    for name in os.listdir(private_store) if os.access(private_store, os.R_OK) else ():
        original = os.path.join(private_store, name)
        if name in ("objects", "refs", "packed-refs", "logs"):
            os.symlink(original, os.path.join(local, name))
        elif name in ("state.db", "state.db-wal"):
            shutil.copyfile(original, os.path.join(local, name))
        elif name == "drafts":
            with open(os.path.join(local, name, "info", "alternates"), "wb") as file:
                file.write(os.fsencode(quoted(original) + "\n"))
    return home
