"""Which files take part in the graph, and what is read from each."""

import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import translate
from functools import cache

from msgspec import Raw, Struct, msgpack

from gitdocs.graph.world import Source
from gitdocs.index.index import Index
from gitdocs.model.references import VARIABLE, References, Site, Symbol, Symbols
from gitdocs.syntax import registry
from gitdocs.syntax.references.extract import has_rules, linking

_decode_symbols = msgpack.Decoder(Symbols).decode
_decode_sites = msgpack.Decoder(list[Site]).decode


class Packed(Struct, frozen=True, array_like=True):
    """`References`, with each part left encoded."""

    symbols: Raw
    sites: Raw
    lines: Raw

    def source(self, language: str) -> Source:
        return Source(language, _decode_symbols(self.symbols))

    def unpack_sites(self) -> list[Site]:
        return _decode_sites(self.sites)


class Encoded(Mapping[str, Source | None]):
    """Sources that are decoded each time they are read, as decoded ones take ten times the memory."""

    def __init__(self, files: Mapping[str, tuple[str, bytes] | None]) -> None:
        """Each path has its language and symbols."""
        self._files = files

    def __getitem__(self, path: str) -> Source | None:
        file = self._files[path]
        return Source(file[0], _decode_symbols(file[1])) if file else None

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@cache
def _manifests() -> re.Pattern[str]:
    """With a group for each language."""
    listed = {language: spec.manifests for language, spec in registry.specs().items() if spec.manifests}
    return re.compile("|".join(f"(?P<{name}>{'|'.join(map(translate, its))})" for name, its in listed.items()))


def _configures(path: str) -> str | None:
    found = _manifests().match(path, path.rfind("/") + 1)
    return found.lastgroup if found else None


def languages(index: Index, paths: Collection[str]) -> dict[str, str]:
    """Of those paths that take part."""
    found = {path: language for path in paths if (language := _configures(path))}
    for path, language in index.scope.languages(index.scope.indexed(paths)).items():
        if language and has_rules(language):
            found.setdefault(path, language)
    return found


def parse(index: Index, blobs: Mapping[str, str]) -> None:
    """Do the slow part of reading them."""
    index.outlines.parse_all([file for file in blobs.items() if not _configures(file[0])])


def read(index: Index, blobs: Mapping[str, str]) -> dict[str, Packed]:
    """By path. A file that could not be parsed is there, and empty."""
    code = [path for path in blobs if not _configures(path)]
    found = dict(zip(code, index.outlines.references((path, blobs[path]) for path in code), strict=True))
    for path, blob in blobs.items():
        if (language := _configures(path)) and (read_manifest := linking(language).read_manifest):
            settings = read_manifest(index.blobs.read(blob).decode("utf-8-sig", "replace"))
            symbols: Symbols = {key: (Symbol(VARIABLE, "", (tuple(values),)),) for key, values in settings.items()}
            found[path] = msgpack.encode(References(symbols))
    empty = msgpack.encode(References())
    return {path: msgpack.decode(found.get(path) or empty, type=Packed) for path in blobs}
