import json
import random
import threading
from contextlib import closing, contextmanager

import pytest

from gitdocs.features.changes.commands.diff import DiffCommand
from gitdocs.features.impact.blast_radius import blast_radius
from gitdocs.features.impact.edges import edge_changes
from gitdocs.features.live.events import Opening
from gitdocs.render.json import to_json
from gitdocs.watch.feed import Feed
from gitdocs.watch.shared_workspace import SharedWorkspace
from gitdocs.watch.subscriber_queue import SubscriberQueue
from gitdocs.workspace.workspace import Workspace
from tests.watch.running import PATIENCE

FILES = ("a", "b", "c", "d")


@contextmanager
def feeding(repo, quiet_ms=10):
    with closing(SharedWorkspace(str(repo.path), quiet_ms)) as shared, closing(Feed(shared)) as feed:
        yield feed


def flush(feed):
    """Whoever joins is brought up to date, and so is everyone else."""
    joined = []
    feed.join(joined.append)
    feed.leave(joined.append)
    return joined[0]


def body(chance):
    words = [f"w{chance.randrange(999)}" for _ in range(4)]
    return "    {0} = {1}.{2}(value)\n    return {0}.{3} + {call}(value)\n".format(
        *words, call=f"f{chance.randrange(12)}"
    )


def texts(modules):
    def text(name):
        imports = "".join(f"from {other} import *\n" for other in FILES if other != name)
        return imports + "".join(f"\n\ndef {function}(value):\n{code}" for function, code in modules[name].items())

    return {f"{name}.py": text(name) for name in FILES}


def refactor(modules, chance, step):
    here, there = (modules[name] for name in chance.sample(FILES, 2))
    name, other = chance.choice([*here] or [None]), chance.choice([*there] or [None])
    match chance.choice(["edit", "edit", "add", "delete", "rename", "move", "swap"]) if name and other else "add":
        case "edit":
            here[name] = f"    value += {step}\n" + here[name]
        case "add":
            here[f"g{step}"] = body(chance)
        case "delete":
            del here[name]
        case "rename":
            here[f"r{step}"] = here.pop(name)
        case "move":
            there[name] = here.pop(name) + chance.choice(["", "    done(value)\n"])
        case "swap":
            here[name], there[other] = there[other], here[name]


def plain(value):
    return json.loads(to_json(value))


@pytest.mark.parametrize("seed", range(3))
def test_events_add_up_to_what_a_new_process_finds(repo, seed):
    chance = random.Random(seed)
    modules = {name: {f"f{3 * at + n}": body(chance) for n in range(3)} for at, name in enumerate(FILES)}
    repo.commit(texts(modules))
    batch = [json.dumps({"target": f"{name}.py::{f}", "text": f}) for name in FILES for f in modules[name]]
    repo.text("annotate", "--batch", stdin="\n".join(batch))
    events = []
    with feeding(repo, quiet_ms=60_000) as feed:
        feed.join(events.append)
        notes = {note.id: note for note in events[0].notes}
        for step in range(14):
            refactor(modules, chance, step)
            repo.write(texts(modules))
            if step == 8:
                repo.commit()
            if step == 5:
                repo.text("rm", next(iter(notes)))
            events.clear()
            flush(feed)
            _, event = events
            notes |= {note.id: note for note in event.notes}
            notes = {key: note for key, note in notes.items() if key not in event.notes_removed}
            with Workspace(str(repo.path)) as ws:
                expected, edges = DiffCommand().run(ws), edge_changes(ws)
                assert (event.changes, event.broken) == (expected.changes, expected.broken)
                assert (event.edges_added, event.edges_removed) == (edges.edges_added, edges.edges_removed)
                assert event.blast_radius_count == blast_radius(ws, expected.changes, expected.broken)
            standing = {note["id"]: (note["state"], note["place"]) for note in repo.notes()}
            assert {key: (note.state, plain(note.place)) for key, note in notes.items()} == standing


def test_only_the_notes_whose_state_or_place_changed_are_sent(repo):
    repo.commit({"a.py": "def a():\n    return 1\n\n\ndef b():\n    return 2\n"})
    repo.annotate("a.py::a")
    second, events = repo.annotate("a.py::b"), []
    with feeding(repo, quiet_ms=60_000) as feed:
        feed.join(events.append)
        for value, expected in [(3, [(second, "stale")]), (4, []), (2, [(second, "fresh")])]:
            repo.write({"a.py": f"def a():\n    return 1\n\n\ndef b():\n    return {value}\n"})
            flush(feed)
            assert [(note.id, note.state) for note in events[-1].notes] == expected


def test_a_reader_that_falls_behind_holds_few_events_and_gets_a_snapshot(repo):
    repo.commit({"a.txt": ""})
    with feeding(repo, quiet_ms=60_000) as feed, closing(SubscriberQueue(feed, lambda: None)) as queue:
        queue.catch_up()
        for number in range(20):
            repo.write({f"{number}.txt": "text\n"})
            flush(feed)
        assert (queue.is_behind, queue.take()) == (True, [])
        queue.catch_up()
        (event,) = queue.take()
        assert (type(event), len(event.changes)) == (Opening, 20)


def test_a_burst_that_never_pauses_still_gives_events(repo):
    repo.commit({"a.txt": ""})
    heard = threading.Event()
    with feeding(repo, quiet_ms=400) as feed:
        feed.listen(lambda event: heard.set())
        for number in range(PATIENCE * 100):
            repo.write({"a.txt": f"{number}\n"})
            if heard.wait(0.01):
                break
        assert heard.is_set()


def test_broken_references_follow_edits_to_the_files_that_hold_them(repo):
    user = "from lib import gone\n\n\ndef use():\n{}    return 1\n"
    repo.commit({"lib.py": "def gone():\n    return 1\n\n\nkept = 1\n", "user.py": user.format("")})
    repo.write({"lib.py": "kept = 1\n"})
    with feeding(repo, quiet_ms=60_000) as feed:
        for body, lines in [("", [1]), ("    gone()\n", [1, 5]), ("\n    gone()\n", [1, 6]), ("    use()\n", [1])]:
            repo.write({"user.py": user.format(body)})
            assert sorted(site.line for it in flush(feed).broken for site in it.sites) == lines


def test_the_outlines_of_replaced_drafts_leave_the_cache(repo, monkeypatch):
    monkeypatch.setattr("gitdocs.index.outlines._SPARE_SAVES", 2)
    repo.commit({"a.py": "def a():\n    return 0\n"})
    with feeding(repo, quiet_ms=60_000) as feed:
        for value in range(1, 21):
            repo.write({"a.py": f"def a():\n    return {value}\n"})
            assert [change.place.name for change in flush(feed).changes] == ["a"]
    with Workspace(str(repo.path)) as ws:
        assert ws.index.cache.execute("SELECT count(*) FROM outlines").fetchone()[0] < 12
