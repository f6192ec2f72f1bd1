"""Loading grammars and compiling queries, each on first use."""

import os
import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from tree_sitter import Language, Query

from gitdocs.syntax.registry import LANGUAGES, specs

_CAPSULE_NAME = b"tree_sitter.Language"  # A capsule does not copy its name, so the name must outlive it.


@cache
def load_grammar(language: str) -> Language:
    """Return a language's grammar. Raises ImportError if its package is not installed."""
    package, _, function = specs()[language].grammar.partition(":")
    if ":" in function:
        grammar: object = _from_library(package, *function.split(":"))
    else:
        grammar = getattr(import_module(package), function or "language")()
    return Language(_capsule(grammar) if isinstance(grammar, int) else grammar)


@cache
def load_query(language: str, name: str) -> Query | None:
    """Return the compiled `<name>.scm` of a language's folder, or None if it has none.

    A line `; include folder/file.scm` stands for that file, which must belong to a language of the same family.
    """
    path = f"{language}/{name}.scm"
    if not os.path.exists(os.path.join(LANGUAGES, path)):
        return None
    return Query(load_grammar(language), _query_text(path))


def _from_library(package: str, library: str, symbol: str) -> int:
    """Return the address of a grammar in a package's shared library. The package's own API needs an old tree-sitter."""
    import ctypes

    module = find_spec(package)
    if not module or not module.origin:
        raise ModuleNotFoundError(package, name=package)
    grammar = ctypes.CDLL(os.path.join(os.path.dirname(module.origin), library))[symbol]
    grammar.restype = ctypes.c_void_p
    return int(grammar())


def _capsule(address: int) -> object:
    import ctypes

    capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return capsule(("PyCapsule_New", ctypes.pythonapi))(address, _CAPSULE_NAME, None)


def _query_text(path: str) -> str:
    with open(os.path.join(LANGUAGES, path), encoding="utf-8") as file:
        return re.sub(r"(?m)^; include (\S+)$", lambda line: _query_text(line[1]), file.read())
