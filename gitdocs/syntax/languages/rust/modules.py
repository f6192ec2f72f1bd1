"""Locating the file in which a Rust path starts: `crate`, `super`, a `mod`, or another crate of the workspace."""

import posixpath
import tomllib
from collections.abc import Iterable, Iterator

from gitdocs.model.references import Files, Space, Symbols

_ROOTS = ("lib.rs", "main.rs")


def read_manifest(text: str) -> dict[str, list[str]]:
    try:
        top = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}
    package, library = (table if isinstance(table := top.get(key), dict) else {} for key in ("package", "lib"))
    name = library.get("name") or package.get("name")
    return {"<crate>": [str(name).replace("-", "_"), str(library.get("path", "src/lib.rs"))]} if name else {}


def index_entries(path: str, symbols: Symbols) -> Iterable[tuple[str, str]]:
    for symbol in symbols.get("<crate>", ()):
        name, root = symbol.values[0]
        yield f"crate:{name}", posixpath.normpath(posixpath.join(posixpath.dirname(path), root))


def locate(files: Files, path: str, spec: str) -> Iterable[Space]:
    return [(file, "")] if (file := next(filter(files.exists, _candidates(files, path, spec)), None)) else []


def _candidates(files: Files, path: str, spec: str) -> Iterator[str]:
    folder, name = posixpath.split(path)
    if spec.startswith("mod "):
        # A file that is not its folder's own keeps its modules in a folder of its name, unless it is a crate's root.
        for home in [folder] if name in ("mod.rs", *_ROOTS) else [path.removesuffix(".rs"), folder]:
            yield from (posixpath.join(home, spec[4:] + ending) for ending in (".rs", "/mod.rs"))
    elif spec == "self" or (spec == "crate" and name in _ROOTS):
        yield path
    elif spec == "crate":
        while True:
            yield from (posixpath.join(folder, root) for root in _ROOTS)
            if not folder or files.exists(posixpath.join(folder, "Cargo.toml")):
                break
            if posixpath.basename(folder) == "bin":
                break
            folder = posixpath.dirname(folder)
        yield path
    elif spec.startswith("super"):
        for _ in range(spec.count("super") - (name != "mod.rs")):
            folder = posixpath.dirname(folder)
        yield from (
            posixpath.join(folder, "mod.rs"),
            f"{folder}.rs",
            *(posixpath.join(folder, root) for root in _ROOTS),
        )
    elif len(roots := files.find(f"crate:{spec}")) == 1:
        yield roots[0]
