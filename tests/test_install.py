"""The wheel and install.sh, with real pip and a local folder of wheels. No registry is asked."""

import json
import os
import shutil
import socketserver
import subprocess
import sys
import tarfile
import threading
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from gitdocs import __version__
from tests import wheels

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    return Path(built)


def test_the_wheel_has_the_hooks_and_every_data_file(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    sources = {str(path.relative_to(ROOT)) for path in (ROOT / "gitdocs").rglob("*.*") if path.suffix != ".pyc"}
    hooks = {f"gitdocs/hooks/{path.name}" for path in (ROOT / "hooks").iterdir()}
    assert {"gitdocs/hooks/run", "gitdocs/syntax/languages/python/entities.scm"} <= sources | hooks <= names


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    return wheels.pack(tmp_path_factory.mktemp("packed"), "git-tdocs[lsp]", "tree-sitter-lua", "hatchling")


@pytest.fixture
def offline(packed, monkeypatch, tmp_path):
    """The folder that pip installs from. It has wheels for the default install, the `lsp` extra and the Lua grammar."""
    folder = shutil.copytree(packed, tmp_path / "wheels", copy_function=os.link)
    wheels.use_only(folder, monkeypatch)
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")) + os.pathsep + os.defpath)
    monkeypatch.delenv("MANPATH", raising=False)
    return folder


def leave_only_source(folder, name):
    """Replace a package's wheel by a source archive. Building it writes the returned file, and then fails."""
    (wheel,) = folder.glob(f"{name}-*.whl")
    wheel.unlink()
    source = folder.parent / "-".join(wheel.name.split("-")[:2])
    source.mkdir()
    (source / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="build"\nbackend-path=["."]\n')
    built = folder.parent / f"{name}.built"
    (source / "build.py").write_text(f"open({str(built)!r}, 'w').close()\nraise SystemExit('no compiler here')\n")
    with tarfile.open(folder / f"{source.name}.tar.gz", "w:gz") as archive:
        archive.add(source, source.name)
    return built


def run(*command, status=0, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def left_in(home):
    return [path.name for path in home.rglob("*") if not path.is_dir() and ".cache" not in path.parts]


@pytest.mark.skipif(not shutil.which("man"), reason="man is not installed")
def test_install_use_upgrade_and_uninstall(wheel, offline, home, repo, monkeypatch, tmp_path):
    own = home / ".local/share/git-tdocs"
    assert "export PATH=" in run(ROOT / "install.sh", "--extras", "lsp", wheel)
    assert list(own.glob("env/lib/*/site-packages/gitdocs/cli/__pycache__/main.*.pyc"))
    monkeypatch.setenv("PATH", f"{home}/.local/bin{os.pathsep}{os.environ['PATH']}")
    assert "git tdocs annotate" in repo.git("tdocs", "--help")
    repo.commit({"a.py": "def a(): return 1\n"})
    assert "1 file parsed" in repo.git("tdocs", "init")

    broken = tmp_path / wheel.name
    broken.write_text("not a wheel")
    assert "pip could not install" in run(ROOT / "install.sh", broken, status=2)
    assert repo.git("tdocs", "--version") == f"git-tdocs {__version__}"
    upgraded = run(own / "install.sh", "--extras", "")
    assert f"from {wheel}" in upgraded
    assert "Left out" not in upgraded
    assert os.access((repo.path / ".git/tdocs/hooks/tool").read_text().strip(), os.X_OK)

    run(own / "install.sh", "--uninstall")
    assert left_in(home) == [".gitconfig"]


def test_what_cannot_work_is_refused_before_anything_is_written(wheel, offline, home, monkeypatch):
    assert "there is no 'nowhere'" in run(ROOT / "install.sh", "nowhere", status=2)
    assert "there is no extra 'webb'" in run(ROOT / "install.sh", "--extras", "lsp,webb", wheel, status=2)
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/git-tdocs").write_text("by pipx")
    assert "installed in another way" in run(ROOT / "install.sh", wheel, status=2)
    run(ROOT / "install.sh", "--uninstall")
    monkeypatch.setenv("PYTHON", "false")
    assert "no Python 3.11 or newer" in run(ROOT / "install.sh", wheel, status=2)
    assert left_in(home) == [".gitconfig", "git-tdocs"]


def test_what_has_no_wheel_is_left_out_and_named_and_the_rest_works(offline, home, repo):
    built = [leave_only_source(offline, name) for name in ("tree_sitter_swift", "tree_sitter_yaml")]
    said = run(ROOT / "install.sh")
    left_out = {line.strip() for line in said.splitlines() if line.startswith("  the ")}
    assert {f"the grammar tree-sitter-{name}" for name in ("swift", "yaml", "zig")} < left_out
    assert {line for line in left_out if "extra" in line} == {f"the '{x}' extra" for x in ("web", "capture", "mcp")}
    assert not left_out & {"the grammar tree-sitter-python", "the grammar tree-sitter-lua"}
    assert not any(path.exists() for path in built)

    def tdocs(*arguments, status=0):
        return run(home / ".local/bin/git-tdocs", *arguments, status=status, cwd=repo.path)

    repo.commit({"a.py": "def a(): return 1\n", "b.lua": "function b() end\n", "c.swift": "func c() {}\n"})
    for target in ("a.py::a", "b.lua::b", "c.swift", "c.swift:1"):
        tdocs("annotate", target, "-m", "a note")
    assert [note["state"] for note in json.loads(tdocs("list", "--json"))["notes"]] == ["fresh"] * 4
    assert "the Swift grammar is not installed" in tdocs("annotate", "c.swift::c", "-m", "a note", status=2)
    assert "the Swift grammar is not installed" in tdocs("status")
    repo.write({"c.swift": "func c() { d() }\n"})
    assert "c.swift" in tdocs("diff")
    tdocs("impact", "a.py::a")
    assert "needs the 'web' extra" in tdocs("serve", status=2)
    assert "needs the 'mcp' extra" in tdocs("mcp", status=2)


def test_the_core_is_built_only_when_no_python_has_its_wheels(wheel, offline, home):
    built = leave_only_source(offline, "msgspec")
    said = run(ROOT / "install.sh", wheel, status=2)
    assert "has no wheel:\nERROR: No matching distribution found for msgspec" in said
    assert "install a C compiler, or name another Python" in said
    assert built.exists()
    assert left_in(home) == [".gitconfig"]


@pytest.mark.skipif("TEST_NEW_PYTHON" not in os.environ, reason="TEST_NEW_PYTHON names no other version of Python")
def test_a_python_without_wheels_for_the_core_gives_way_to_one_with_them(wheel, offline, home, monkeypatch):
    name = "python3.15"  # The wheels are for the tests' own Python, which goes by this name here.
    programs = home / "programs"
    programs.mkdir()
    (programs / "python3").symlink_to(os.environ["TEST_NEW_PYTHON"])
    (programs / name).symlink_to(os.path.realpath(sys.executable))
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PYTHON")
    said = run(ROOT / "install.sh", "--extras", "", wheel)
    assert f"With {programs / 'python3'}, a package that git tdocs needs has no wheel" in said
    assert "Left out" not in said
    assert (home / ".local/share/git-tdocs/env/bin" / name).readlink() == programs / name


def test_a_lost_connection_does_not_pass_for_a_missing_wheel(wheel, offline, home, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), socketserver.BaseRequestHandler) as hangs_up:
        threading.Thread(target=hangs_up.serve_forever).start()
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{hangs_up.server_address[1]}")
        monkeypatch.setenv("PIP_RETRIES", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            said = run(ROOT / "install.sh", "--extras", "mcp", wheel, status=2)
        finally:
            hangs_up.shutdown()
    assert "pip could not install" in said
    assert "no wheel" not in said
    assert left_in(home) == [".gitconfig"]
