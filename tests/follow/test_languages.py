"""In each main language, a note survives a rename, and then a move to a file that is no renamed form of its own."""

import re
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent.parent / "syntax" / "samples"
LANGUAGES = "c cpp csharp go java javascript kotlin php python ruby rust swift typescript"


def can_be_renamed(entity):
    *owners, short = entity["name"].split(".")
    return short.isidentifier() and short not in ("init", "constructor", "__construct", *owners)


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_a_note_survives_a_rename_and_a_move(repo, language):
    (sample,) = SAMPLES.glob(f"{language}.*.txt")
    path, text = sample.stem, sample.read_text()
    repo.commit({path: text})
    entities = repo.json("entities", path)["entities"]
    functions = [entity for entity in entities if entity["kind"] in ("function", "method") and can_be_renamed(entity)]
    chosen = max(functions, key=lambda entity: entity["lines"][1] - entity["lines"][0])
    note = repo.annotate(chosen["target"])
    owner, dot, short = chosen["name"].rpartition(".")
    first, last = chosen["lines"]
    lines = text.splitlines(keepends=True)
    own = re.sub(rf"\b{short}\b", "renamed", "".join(lines[first - 1 : last]))
    renamed = "".join([*lines[: first - 1], own, *lines[last:]])

    repo.commit({path: renamed})
    assert repo.note(note)["place"]["name"] == f"{owner}{dot}renamed"

    repo.commit({path: renamed.replace(own, ""), f"moved/{path}": renamed})
    repo.drop_cache()
    place = repo.note(note)["place"]
    assert (place["path"], place["name"]) == (f"moved/{path}", f"{owner}{dot}renamed")
