"""Cached placements are kept for as long as nothing changes that could move a note."""

import os
import sqlite3
import subprocess
from contextlib import closing

from tests.match.parsed import PRICE

COUNT_WRITES = """
CREATE TABLE writes (note TEXT);
CREATE TRIGGER count_writes AFTER INSERT ON placed BEGIN INSERT INTO writes VALUES (new.note); END;
"""


def test_installing_an_unrelated_package_keeps_the_placements(repo, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    os.utime(packages, (0, 0))
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    repo.commit({"shop.py": PRICE})
    repo.annotate("price")
    repo.commit({"shop.py": PRICE.replace("def price", "def cost")})

    def listed():
        # This needs a new process, because each one looks at the installed packages only once.
        return subprocess.check_output(["git-tdocs", "list", "--json"], cwd=repo.path)

    def stored(query):
        with closing(sqlite3.connect(database)) as db:
            return db.execute(query).fetchall()

    before = listed()
    (database,) = (repo.path / ".git/tdocs/cache").rglob("*.db")
    with closing(sqlite3.connect(database)) as db:
        db.executescript(COUNT_WRITES)
    installation = stored("SELECT value FROM meta WHERE name = 'grammars'")

    (packages / "unrelated.py").touch()
    assert listed() == before
    assert stored("SELECT value FROM meta WHERE name = 'grammars'") != installation, "the package went unnoticed"
    assert stored("SELECT * FROM writes") == []

    repo.git("config", "tdocs.exclude", "vendor")
    assert listed() == before
    assert stored("SELECT * FROM writes"), "a setting that can move notes must have them placed again"
