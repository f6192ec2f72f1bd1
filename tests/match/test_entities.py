"""The matcher pairs the entities of two versions of some files."""

from random import Random
from textwrap import indent

import pytest

from gitdocs.match.entities import match
from gitdocs.model.address import address
from tests.match.parsed import LOGIN, PRICE, REPORT, function, invented_body, module, parsed

EDITED_PRICE = PRICE.replace("100, 2", "100, 3")


def matched(old, new):
    paths = sorted(old.keys() | new.keys())
    return match([tuple(parsed(path, side[path]) if path in side else None for side in (old, new)) for path in paths])


def target(item):
    return address(item.version, item.entity)


def pairs(old, new):
    return {target(before): target(after) for before, after in matched(old, new).forward.items()}


@pytest.mark.parametrize("body", [PRICE, EDITED_PRICE], ids=["intact", "edited"])
@pytest.mark.parametrize(("path", "name"), [("a.py", "price"), ("a.py", "cost"), ("b.py", "price"), ("b.py", "cost")])
def test_a_function_is_followed_through_a_rename_and_a_move(path, name, body):
    old = {"a.py": module(PRICE, REPORT), "b.py": LOGIN}
    new = {"a.py": REPORT, "b.py": LOGIN}
    new[path] = module(new[path], body.replace("def price", f"def {name}"))
    assert pairs(old, new) == {
        "a.py::price": f"{path}::{name}",
        "a.py::report": "a.py::report",
        "b.py::login": "b.py::login",
    }


def test_a_rewritten_function_keeps_its_name_as_its_identity():
    assert pairs({"a.py": PRICE}, {"a.py": LOGIN.replace("login", "price")}) == {"a.py::price": "a.py::price"}


def test_an_unrelated_function_in_the_same_place_is_no_successor():
    assert pairs({"a.py": PRICE}, {"a.py": LOGIN}) == {}


def test_functions_that_swap_names_follow_their_bodies():
    swapped = module(PRICE.replace("def price", "def report"), REPORT.replace("def report", "def price"))
    assert pairs({"a.py": module(PRICE, REPORT)}, {"a.py": swapped}) == {
        "a.py::price": "a.py::report",
        "a.py::report": "a.py::price",
    }


def test_a_copy_does_not_displace_an_original_that_was_lightly_edited():
    assert pairs({"a.py": PRICE}, {"a.py": EDITED_PRICE, "b.py": PRICE}) == {"a.py::price": "a.py::price"}


def test_two_equal_successors_are_a_tie():
    matching = matched({"a.py": PRICE}, {"b.py": PRICE, "c.py": PRICE})
    assert matching.forward == {}
    assert [[target(new) for new in news] for news in matching.tied.values()] == [["b.py::price", "c.py::price"]]


def test_a_trivial_body_is_not_followed_to_another_name_and_file():
    assert pairs({"a.py": "def start():\n    pass\n"}, {"b.py": "def stop():\n    pass\n"}) == {}


def test_a_renamed_class_takes_even_its_trivial_methods_along():
    body = indent(module(PRICE, REPORT, "def close(self):\n    pass\n"), "    ")
    assert pairs({"a.py": f"class Shop:\n{body}"}, {"a.py": f"class Store:\n{body}"}) == {
        f"a.py::Shop{member}": f"a.py::Store{member}" for member in ("", ".price", ".report", ".close")
    }


def test_overloads_are_told_apart_by_signature_when_they_are_reordered_and_edited():
    old = "class A {\n  int f(int x) { return x + 1; }\n  int f(String s) { return s.length(); }\n}\n"
    new = "class A {\n  int f(String s) { return count(s); }\n  int f(int x) { return twice(x); }\n}\n"
    assert pairs({"A.java": old}, {"A.java": new}) == {
        "A.java::A": "A.java::A",
        "A.java::A.f": "A.java::A.f~2",
        "A.java::A.f~2": "A.java::A.f",
    }


def test_equal_methods_that_are_pulled_up_both_lead_to_the_base_class():
    method = indent(PRICE, "    ")
    old = f"class Base:\n    pass\n\nclass Book(Base):\n{method}\nclass Toy(Base):\n{method}"
    new = f"class Base:\n{method}\nclass Book(Base):\n    pass\n\nclass Toy(Base):\n    pass\n"
    matching = matched({"a.py": old}, {"a.py": new})
    successors = {target(before): target(after) for before, after in (matching.forward | matching.merged).items()}
    assert successors["a.py::Book.price"] == successors["a.py::Toy.price"] == "a.py::Base.price"
    assert len(matching.merged) == 1


@pytest.mark.parametrize("seed", range(40))
def test_distinct_functions_are_followed_through_any_mix_of_changes(seed):
    random, paths = Random(seed), ["a.py", "b.py", "c.py"]
    old, new, expected = {path: [] for path in paths}, {path: [] for path in paths}, {}
    for number in range(10):
        path, name, body = random.choice(paths), f"old{number}", invented_body(random)
        old[path].append(function(name, body))
        if random.random() < 0.2:
            new[path].append(function(f"unrelated{number}", invented_body(random)))
            continue
        new_path, new_name = random.choice([path, *paths]), random.choice([name, f"new{number}"])
        if random.random() < 0.5:
            body[random.randrange(len(body))] = invented_body(random)[0]
        new[new_path].insert(random.randint(0, len(new[new_path])), function(new_name, body))
        expected[f"{path}::{name}"] = f"{new_path}::{new_name}"
    before, after = ({path: module(*functions) for path, functions in side.items()} for side in (old, new))

    assert pairs(before, after) == expected
    assert pairs(after, before) == {new: old for old, new in expected.items()}
