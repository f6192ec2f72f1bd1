import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest

from gitdocs.cli import reference
from gitdocs.cli.main import cli, groups

COMMANDS = {ctx.command_path: ctx.command for names in groups().values() for ctx in reference.commands(names)}
LEAVES = [path for path, command in COMMANDS.items() if not isinstance(command, click.Group)]


def test_the_reference_is_current():
    page = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    assert page == reference.markdown(), "run: git tdocs reference markdown > docs/commands.md"


@pytest.mark.parametrize("path", LEAVES)
def test_a_command_has_json_and_an_example(path):
    command = COMMANDS[path]
    assert any("--json" in param.opts for param in command.params)
    assert command.name in command.help.partition("Example")[2]


@pytest.mark.parametrize("path", COMMANDS)
def test_examples_use_options_that_exist(path):
    for line in COMMANDS[path].help.partition("Example")[2].splitlines():
        if line.strip().startswith("git tdocs "):
            words = shlex.shlex(line, posix=True, punctuation_chars=True)
            words.whitespace_split = True
            command, rest = cli, list(words)[2:]
            while isinstance(command, click.Group):
                command = command.get_command(None, rest.pop(0))
            end = next((at for at, word in enumerate(rest) if word in ("|", "&&", ";", "--")), len(rest))
            flags = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
            assert {word.partition("=")[0] for word in rest[:end] if word.startswith("--")} <= flags, line


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_the_man_page_is_sound_and_has_every_command():
    typeset = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n"]
    done = subprocess.run(typeset, input=reference.man_page(), capture_output=True, text=True)
    assert done.stderr == ""
    assert [path for path in COMMANDS if f"{path} [OPTIONS]" not in done.stdout] == []
