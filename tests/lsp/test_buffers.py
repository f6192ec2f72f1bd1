"""Whatever was typed before, buffers give the places that a new process finds once they are saved."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from gitdocs.features.notes import buffers
from gitdocs.features.notes.buffers import Buffer
from gitdocs.features.notes.commands.list import ListCommand
from gitdocs.workspace.workspace import Workspace
from tests.promises.probes import holds

BODIES = {
    "pay": "    token = vault.fetch(card.number)\n    return gateway.charge(token, amount)\n",
    "ship": "    label = printer.render(order.address)\n    courier.collect(label, order.weight)\n",
    "mail": "    body = template.fill(user.name)\n    smtp.send(user.email, body)\n",
}
FUNCTIONS = {name: f"def {name}():\n{body}" for name, body in BODIES.items()}
FORMS = [
    *FUNCTIONS.values(),
    *(f"def {name}():\n{body}    audit.log()\n" for name, body in BODIES.items()),
    *(f"def {name}_now():\n{body}" for name, body in BODIES.items()),
    *(f"def {name}():\n    raise Gone\n" for name in BODIES),
    "def half(\n",
]
START = {"a.py": FUNCTIONS["pay"] + FUNCTIONS["ship"], "b.py": FUNCTIONS["mail"]}
edits = st.tuples(st.sampled_from(list(START)), st.lists(st.sampled_from(FORMS), max_size=3).map("".join))


def places(ws):
    return {note.id: (note.state, note.place, note.candidates) for note in ListCommand().run(ws).notes}


def test_typing_leaves_no_trace_in_the_answers(repo):
    repo.commit(START)
    targets = [*FUNCTIONS, *START, "a.py:2-3", "b.py:3"]
    repo.json("annotate", "--batch", stdin="\n".join(json.dumps({"target": it, "text": it}) for it in targets))

    @settings(max_examples=20)
    @given(st.lists(edits, min_size=2, max_size=5))
    def run(steps):
        repo.write(START)
        texts = dict(START)
        with Workspace(str(repo.path)) as ws:
            for path, text in steps:
                texts[path] = text
                with buffers.editing(ws, Buffer(path, text), [Buffer(*item) for item in texts.items()]):
                    typed = places(ws)
        repo.write(texts)
        with Workspace(str(repo.path), with_details=False) as ws:
            assert typed == places(ws)

    run()


def test_unsaved_text_is_never_written_to_the_disk(repo):
    repo.commit(START)
    with Workspace(str(repo.path)) as ws, buffers.editing(ws, Buffer("a.py", "typed = 'hush'\n")):
        assert ws.index.blobs.read(ws.snapshot().overlay["a.py"]) == b"typed = 'hush'\n"
        places(ws)
    assert not holds(repo, b"hush")
