"""Telling tests from other code, by the conventions of the common test runners."""

import re

from gitdocs.model.outline import Entity

_FOLDER = re.compile(r"(^|/)(tests?|specs?|__tests__|\w*\.?Tests)/", re.IGNORECASE)
_FILE = re.compile(r"(^|/)(test[_-][^/]*|tests?|[^/]*([._-](test|spec)s?|Tests?|Spec|IT))\.\w+$")
_CASE = re.compile(r"test([A-Z_0-9]|$)|(Test|Benchmark|Example|Fuzz)([A-Z_0-9]|$)")
_SUITE = re.compile(r"(^|\.)(tests?|Test\w*|\w+(Tests?|Spec))\.[^.]+$")
_SETUP = re.compile(r"_|set_?up|tear_?down", re.IGNORECASE)


def is_test_file(path: str) -> bool:
    """Return whether a file is named as a file of tests."""
    return bool(_FILE.search(path))


def is_test_code(path: str) -> bool:
    """Return whether a file is named as a file of tests, or lies in a folder of tests."""
    return bool(_FILE.search(path) or _FOLDER.search(path))


def _among_tests(path: str, entity: Entity) -> bool:
    return entity.kind in ("function", "method") and is_test_code(path)


def is_named_as_test(path: str, entity: Entity) -> bool:
    """Return whether an entity is a test block, or a function that a test runner finds by its name."""
    return entity.kind == "test" or (_among_tests(path, entity) and bool(_CASE.match(entity.short)))


def is_test(path: str, entity: Entity) -> bool:
    """Return whether an entity counts as a test.

    Some languages mark tests by annotations, which are not read. So every function of a test suite counts, helpers
    included, unless its name shows that it is private or sets up or tears down.
    """
    if _among_tests(path, entity) and _SUITE.search(entity.name):
        return not _SETUP.match(entity.short)
    return is_named_as_test(path, entity) or (entity.kind == "function" and entity.name.startswith("tests."))
